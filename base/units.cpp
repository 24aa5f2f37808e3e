#include "base/units.h"

#include <fmt/core.h>

namespace rc1000 {

std::string format_time(Picoseconds time) {
  const auto picoseconds = static_cast<double>(time);
  if (time == 0) return "0";
  if (picoseconds < 1e6) return fmt::format("{:.2f} ns", picoseconds / 1e3);
  if (picoseconds < 1e9) return fmt::format("{:.2f} us", picoseconds / 1e6);
  if (picoseconds < 1e13) return fmt::format("{:.2f} ms", picoseconds / 1e9);
  return fmt::format("{:.2f} s", picoseconds / 1e12);
}

std::string format_instant(Picoseconds time) {
  const std::uint64_t nanoseconds = time / 1000;
  return fmt::format("{}.{:03}us", nanoseconds / 1000, nanoseconds % 1000);
}

std::string format_bytes(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} {}", bytes, bytes == 1 ? "byte" : "bytes");
  std::uint64_t unit = 1024;
  const char* prefix = "KMGTPE";
  for (; bytes / unit >= 1024; unit *= 1024) ++prefix;
  return fmt::format("{:.{}f} {}iB", static_cast<double>(bytes) / static_cast<double>(unit),
                     bytes % unit == 0 ? 0 : 2, *prefix);
}

std::string format_percent(double share) {
  return fmt::format("{:.1f}%", 100 * share);
}

double rate_of(std::uint64_t bytes, Picoseconds time) {
  if (time == 0) return 0;
  return static_cast<double>(bytes) * 8 / (1 << 20) / (static_cast<double>(time) / 1e12);
}

std::string format_rate(double mib_per_second) {
  if (mib_per_second == 0) return "-";
  return fmt::format("{:.{}f} Mib/s", mib_per_second, mib_per_second < 10 ? 3 : 1);
}

}  // namespace rc1000
