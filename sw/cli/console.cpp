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
    if (errno == EPIPE) throw ClosedPipe();
    throw Failure(Exit::kRunFailed, "cannot print the result: {}", std::strerror(errno));
  }
}

void print_json(const nlohmann::ordered_json& document) {
  nlohmann::ordered_json whole = {{"schema", kJsonSchema}};
  whole.update(document);
  // A file name need not be valid UTF-8.
  print_result(whole.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

void print_message(std::string_view text) {
  erase_bar();
  std::fputs(("rc1000: " + printable(text) + "\n").c_str(), stderr);
}

void print_message(const Diagnostic& diagnostic) {
  erase_bar();
  print_diagnostic(diagnostic);
}

std::string format_table(Table table, std::string_view alignment) {
  std::vector<std::size_t> widths;
  for (auto& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = printable(row[i]);
      widths[i] = std::max(widths[i], row[i].size());
    }
  }
  std::string text;
  for (const auto& row : table) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      const bool left = alignment[std::min(i, alignment.size() - 1)] == 'l';
      line += (left ? row[i] + padding : padding + row[i]) + "   ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string capitalised(std::string word) {
  if (!word.empty()) word[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(word[0])));
  return word;
}

ProgressBar::~ProgressBar() {
  erase_bar();
}

void ProgressBar::show(std::uint64_t done) {
  constexpr int kWidth = 24;
  const Clock::time_point now = Clock::now();
  if (now < next_drawing_ || done == 0 || isatty(STDERR_FILENO) == 0) return;
  next_drawing_ = now + std::chrono::milliseconds(100);

  std::string line = format_(done) + " done";
  if (total_ && done <= *total_) {
    const double share = static_cast<double>(done) / static_cast<double>(*total_);
    const double elapsed = std::chrono::duration<double>(now - start_).count();
    line = fmt::format("[{:<{}}] {:3.0f}%  {} of {}, {:.0f} s left",
                       std::string(static_cast<std::size_t>(share * kWidth), '#'), kWidth,
                       100 * share, format_(done), format_(*total_), elapsed / share - elapsed);
  }
  std::fputs(("\r" + line + "\033[K").c_str(), stderr);
  bar_on_screen = true;
}

}  // namespace rc1000::cli
