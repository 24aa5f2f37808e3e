#include "sw/cli/console.h"

#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/quoting.h"
#include "base/units.h"

namespace rc1000::cli {
namespace {

bool bar_on_screen = false;

void erase_bar() {
  if (std::exchange(bar_on_screen, false)) std::fputs("\r\033[K", stderr);
}

// A progress bar, which is first drawn after one second.
class ProgressBar {
 public:
  using Format = std::string (*)(std::uint64_t);

  ProgressBar(std::optional<std::uint64_t> total, Format format) : total_(total), format_(format) {}
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(std::uint64_t done);

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<std::uint64_t> total_;
  Format format_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_drawing_ = start_ + std::chrono::seconds(1);
};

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

class Console : public Observer {
 public:
  void message(const std::string& text) override { print_message(text); }

  void diagnostic(const Diagnostic& diagnostic) override {
    erase_bar();
    print_diagnostic(diagnostic);
  }

  void log(std::string_view text) override { std::fwrite(text.data(), 1, text.size(), stderr); }

  Progress start_progress(std::optional<std::uint64_t> total, Unit unit) override {
    const ProgressBar::Format count = [](std::uint64_t tasks) { return std::to_string(tasks); };
    const auto bar =
        std::make_shared<ProgressBar>(total, unit == Unit::kBytes ? format_bytes : count);
    return [bar](std::uint64_t done) { bar->show(done); };
  }
};

}  // namespace

void print_result(std::string_view text, std::FILE* stream) {
  if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() || std::fflush(stream) != 0) {
    if (errno == EPIPE) throw closed_pipe();
    throw run_failed("cannot print the result: {}", std::strerror(errno));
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

std::string capitalised(std::string word) {
  if (!word.empty()) word[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(word[0])));
  return word;
}

Observer& console() {
  static Console instance;
  return instance;
}

}  // namespace rc1000::cli
