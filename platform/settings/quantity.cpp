#include "platform/settings/quantity.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <span>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace rc1000::platform {
namespace {

struct Unit {
  std::string_view name;
  std::uint64_t size;
};

constexpr std::uint64_t kKilo = 1000;
constexpr std::uint64_t kMega = kKilo * kKilo;
constexpr std::uint64_t kGiga = kMega * kKilo;
constexpr std::uint64_t kTera = kGiga * kKilo;

// Each list ends with its base unit. Earlier units are preferred for printing.
constexpr Unit kCounts[] = {{"", 1}};
constexpr Unit kFrequencies[] = {{"GHz", kGiga}, {"MHz", kMega}, {"kHz", kKilo}, {"Hz", 1}};
constexpr Unit kTimes[] = {{"s", kTera}, {"ms", kGiga}, {"us", kMega}, {"ns", kKilo}, {"ps", 1}};
constexpr Unit kSizes[] = {{"TiB", 1ULL << 40}, {"TB", kTera},    {"GiB", 1 << 30},
                           {"GB", kGiga},       {"MiB", 1 << 20}, {"MB", kMega},
                           {"KiB", 1 << 10},    {"kB", kKilo},    {"B", 1}};
constexpr Unit kBandwidths[] = {{"GB/s", kGiga},    {"MB/s", kMega}, {"GiB/s", 1 << 30},
                                {"MiB/s", 1 << 20}, {"kB/s", kKilo}, {"B/s", 1}};
constexpr Unit kBitRates[] = {{"Gb/s", kGiga}, {"Mb/s", kMega}, {"kb/s", kKilo}, {"b/s", 1}};

constexpr Unit kProbabilities[] = {{"%", kGiga / 100}, {"ppm", kKilo}, {"ppb", 1}};

std::span<const Unit> units_of(Dimension dimension) {
  switch (dimension) {
    case Dimension::kFrequency:
      return kFrequencies;
    case Dimension::kTime:
      return kTimes;
    case Dimension::kSize:
      return kSizes;
    case Dimension::kBandwidth:
      return kBandwidths;
    case Dimension::kBitRate:
      return kBitRates;
    case Dimension::kProbability:
      return kProbabilities;
    default:
      return kCounts;
  }
}

// A rate in lower case, such as gb/s, could mean bits or bytes. For such text, returns the matching
// unit of this dimension. Otherwise returns null.
const Unit* ambiguous_unit(std::string_view typed, Dimension dimension) {
  if (dimension != Dimension::kBandwidth && dimension != Dimension::kBitRate) return nullptr;
  const auto units = units_of(dimension);
  const auto found = std::ranges::find_if(units, [typed](const Unit& unit) {
    return unit.name != typed && lowered(unit.name) == typed;
  });
  return found != units.end() ? &*found : nullptr;
}

// Returns the unit's standard spelling in lower case. Mb means megabits and MB megabytes, so
// neither is accepted for the other. A size is always in bytes, and may be in lower case.
std::string plain_unit(std::string_view typed, Dimension dimension) {
  if (const Unit* meant = ambiguous_unit(typed, dimension)) {
    throw bad_input("is in {}, which could be bits or bytes; give it in {}, as {}", typed,
                    dimension == Dimension::kBitRate ? "bits" : "bytes", meant->name);
  }
  std::string lower = lowered(typed);
  if (dimension != Dimension::kBitRate) {
    if (typed.find('b') != std::string_view::npos && typed != lower &&
        dimension != Dimension::kProbability) {
      throw bad_input("is in {}, which would be bits; bytes take a capital B", typed);
    }
    return lower == "\u00b5s" || lower == "\u03bcs" ? "us" : lower;
  }
  if ((lower.ends_with("b/s") || lower.ends_with("bps")) && typed[typed.size() - 3] == 'B') {
    throw bad_input("is in {}, which would be bytes; bits take a small b", typed);
  }
  for (const std::string_view spelling : {"bit/s", "bps"}) {
    if (lower.ends_with(spelling))
      lower.replace(lower.size() - spelling.size(), spelling.size(), "b/s");
  }
  return lower;
}

std::uint64_t unit_size(std::string_view typed, Dimension dimension) {
  const auto units = units_of(dimension);
  if (typed.empty() && dimension == Dimension::kSize) return 1;
  if (typed.empty() && dimension == Dimension::kProbability) return kGiga;
  const std::string lower = plain_unit(typed, dimension);
  std::vector<std::string> names;
  for (const Unit& unit : units) {
    if (lowered(unit.name) == lower) return unit.size;
    names.emplace_back(unit.name);
  }
  if (dimension == Dimension::kCount) throw bad_input("is not a whole number");
  throw bad_input("{}; use {}", typed.empty() ? "needs a unit" : "has an unknown unit",
                  alternatives(names));
}

std::uint64_t hexadecimal(std::string digits) {
  std::erase(digits, '_');
  std::uint64_t number = 0;
  const char* end = digits.data() + digits.size();
  const auto result = std::from_chars(digits.data(), end, number, 16);
  if (result.ec == std::errc() && result.ptr == end) return number;
  throw bad_input("is not a hexadecimal number of up to 64 bits, with no unit");
}

// Takes an exponent, such as e-5, off the front of the text. It is 0 if there is none.
int take_exponent(std::string_view& text) {
  if (!text.starts_with('e') && !text.starts_with('E')) return 0;
  std::int8_t exponent = 0;
  const char* start = text.data() + (text.substr(1).starts_with('+') ? 2 : 1);
  const auto result = std::from_chars(start, text.data() + text.size(), exponent);
  if (result.ec != std::errc()) return 0;
  text.remove_prefix(result.ptr - text.data());
  return exponent;
}

}  // namespace

std::uint64_t parse_quantity(std::string_view text, Dimension dimension) {
  constexpr std::size_t kMaxDigits = 24;  // with any unit, still inside 128 bits
  text = trimmed(text);
  if (text.starts_with('-')) throw bad_input("is negative");
  if (text.starts_with('+')) text.remove_prefix(1);
  if ((dimension == Dimension::kCount || dimension == Dimension::kSize) &&
      (text.starts_with("0x") || text.starts_with("0X"))) {
    if (dimension == Dimension::kSize && text.ends_with('B'))
      throw bad_input("ends in B, which may be a digit or bytes; write b, or no unit");
    return hexadecimal(std::string(text.substr(2)));
  }
  const std::string_view number = text.substr(0, text.find_first_not_of("0123456789._"));
  if (number.find_first_of("0123456789") == std::string_view::npos ||
      std::ranges::count(number, '.') > 1) {
    throw bad_input("is not a number");
  }
  text.remove_prefix(number.size());
  int exponent = take_exponent(text);
  const std::string_view unit = trimmed(text);
  if (unit.starts_with(',')) {
    throw bad_input("has a comma; write a decimal point, and do not group digits");
  }
  if (number.size() > kMaxDigits) throw bad_input("has too many digits");

  __uint128_t value = 0;
  bool fraction = false;
  for (const char c : number) {
    if (c == '.') fraction = true;
    if (c == '.' || c == '_') continue;
    value = value * 10 + (c - '0');
    if (fraction) --exponent;
  }
  value *= unit_size(unit, dimension);
  for (; exponent < 0 && value % 10 == 0; ++exponent) value /= 10;
  if (exponent < 0) {
    const std::string_view base = units_of(dimension).back().name;
    throw bad_input("is not a whole number{}{}", base.empty() ? "" : " of ", base);
  }
  for (; exponent > 0 && value <= UINT64_MAX; --exponent) value *= 10;
  if (value > UINT64_MAX) throw bad_input("is too large");
  return static_cast<std::uint64_t>(value);
}

std::optional<std::string> with_exact_rate_unit(std::string_view text, Dimension dimension) {
  text = trimmed(text);
  const std::size_t start = text.find_last_not_of("kmgib/s") + 1;
  const Unit* meant = ambiguous_unit(text.substr(start), dimension);
  if (meant == nullptr) return std::nullopt;
  return std::string(text.substr(0, start)).append(meant->name);
}

std::string format_quantity(std::uint64_t value, Dimension dimension) {
  if (dimension == Dimension::kProbability) {
    const std::uint64_t percent = kProbabilities[0].size;
    std::string text = fmt::format("{}.{:07}", value / percent, value % percent);
    text.erase(text.find_last_not_of('0') + 1);
    return text.substr(0, text.size() - (text.ends_with('.') ? 1 : 0)) + "%";
  }
  const auto units = units_of(dimension);
  for (const Unit& unit : units) {
    if (value < unit.size) continue;
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no unit has a size of zero
    if (value % unit.size == 0) return fmt::format("{}{}", value / unit.size, unit.name);
    const bool decimal = dimension != Dimension::kSize && unit.size % kKilo == 0;
    if (decimal && value % (unit.size / kKilo) == 0) {
      std::string text =
          fmt::format("{}.{:03}", value / unit.size, value / (unit.size / kKilo) % kKilo);
      text.erase(text.find_last_not_of('0') + 1);
      return text.append(unit.name);
    }
  }
  return fmt::format("0{}", dimension == Dimension::kTime ? "s" : units.back().name);
}

Window parse_window(std::string_view text) {
  if (trimmed(text).empty()) return {};
  const std::size_t dots = text.find("..");
  const std::size_t split = dots != std::string_view::npos ? dots : text.find('+');
  // With three dots, 0.1ms...2ms could end at 2ms or at .2ms.
  if (split == std::string_view::npos || text.find("...") != std::string_view::npos) {
    throw bad_input("is not a window; write it as 1ms..2ms, 1ms.., ..2ms or 1ms+20us");
  }
  const auto time = [](std::string_view end, Picoseconds absent) {
    end = trimmed(end);
    try {
      return end.empty() ? absent : end == "0" ? 0 : parse_quantity(end, Dimension::kTime);
    } catch (const Error& reason) {
      throw bad_input("has \"{}\", which {}", end, reason.what());
    }
  };
  const Picoseconds from = time(text.substr(0, split), 0);
  const Picoseconds last = time(text.substr(split + (split == dots ? 2 : 1)), kForever);
  const Window window{from, split == dots ? last : later_by(from, last)};
  if (window.to < window.from) throw bad_input("ends before it begins");
  return window;
}

std::string format_window(const Window& window) {
  return fmt::format("{}..{}", format_quantity(window.from, Dimension::kTime),
                     window.to == kForever ? "" : format_quantity(window.to, Dimension::kTime));
}

}  // namespace rc1000::platform
