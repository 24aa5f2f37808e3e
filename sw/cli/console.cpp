#include "sw/cli/console.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>

#include "sw/cli/failure.h"

namespace rc1000::cli {
namespace {

bool bar_on_screen = false;

void erase_bar() {
  if (std::exchange(bar_on_screen, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace

void print_result(std::string_view text, std::FILE* stream) {
  if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() || std::fflush(stream) != 0) {
    throw Failure(Exit::kRunFailed, "cannot print the result: {}", std::strerror(errno));
  }
}

void print_json(const nlohmann::ordered_json& document) {
  // A file name need not be valid UTF-8.
  print_result(document.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

void print_message(std::string_view text) {
  std::string line = "rc1000: ";
  for (const unsigned char c : text) {
    line +=
        std::iscntrl(c) != 0 ? fmt::format("\\x{:02x}", c) : std::string(1, static_cast<char>(c));
  }
  erase_bar();
  std::fputs((line + "\n").c_str(), stderr);
}

std::string format_table(const Table& table, std::size_t first_right) {
  std::vector<std::size_t> widths;
  for (const auto& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : table) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      line += (i < first_right ? row[i] + padding : padding + row[i]) + "   ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string format_bytes(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} {}", bytes, bytes == 1 ? "byte" : "bytes");
  std::uint64_t unit = 1024;
  const char* prefix = "KMGTPE";
  for (; bytes / unit >= 1024; unit *= 1024) ++prefix;
  return fmt::format("{:.{}f} {}iB", static_cast<double>(bytes) / static_cast<double>(unit),
                     bytes % unit == 0 ? 0 : 2, *prefix);
}

ProgressBar::~ProgressBar() {
  erase_bar();
}

void ProgressBar::show(std::uint64_t done_bytes) {
  constexpr int kWidth = 24;
  const Clock::time_point now = Clock::now();
  if (now < next_drawing_ || done_bytes == 0 || isatty(STDERR_FILENO) == 0) return;
  next_drawing_ = now + std::chrono::milliseconds(100);

  std::string line = format_bytes(done_bytes) + " done";
  if (total_ && done_bytes <= *total_) {
    const double share = static_cast<double>(done_bytes) / static_cast<double>(*total_);
    const double elapsed = std::chrono::duration<double>(now - start_).count();
    line =
        fmt::format("[{:<{}}] {:3.0f}%  {} of {}, {:.0f} s left",
                    std::string(static_cast<std::size_t>(share * kWidth), '#'), kWidth, 100 * share,
                    format_bytes(done_bytes), format_bytes(*total_), elapsed / share - elapsed);
  }
  std::fputs(("\r" + line + "\033[K").c_str(), stderr);
  bar_on_screen = true;
}

}  // namespace rc1000::cli
