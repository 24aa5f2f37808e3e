#include "platform/recording/recording.h"

#include <algorithm>
#include <filesystem>

#include "base/at_exit.h"
#include "base/error.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/quoting.h"
#include "base/signals.h"
#include "base/text.h"
#include "base/units.h"
#include "models/tlm/kernel_time.h"
#include "models/tlm/sanitizer_stack.h"

namespace rc1000::platform {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kRowsPerFlush = 4'000;
// With this many rows, the simulation waits for the previous flush.
constexpr std::size_t kMaxWaitingRows = 20'000;
constexpr auto kFlushInterval = 250ms;
// A flush takes 0.1 ms or more, so those after host calls are limited by a token bucket. A program
// that makes few calls loses none of them in a crash, and one that makes many stays fast.
constexpr auto kFlushTokenInterval = 10ms;
constexpr int kMaxFlushTokens = 1000;

constexpr std::uint64_t kLargeFileBytes = 1'000'000'000;

std::optional<traces::TraceWriter> trace_for(const Settings& settings,
                                             const std::optional<std::string>& path) {
  if (!path) return std::nullopt;
  NewFile::check("the trace", *path);
  const bool detail =
      settings.number("trace.detail") != 0 || !settings.text("trace.window").empty();
  return std::make_optional<traces::TraceWriter>(traces::TraceWriter::Options{
      *path, detail ? std::optional(settings.window("trace.window")) : std::nullopt,
      settings.number("trace.interval")});
}

std::optional<traces::Waveform> waveform_for(const Settings& settings,
                                             const std::optional<std::string>& path) {
  if (!path) return std::nullopt;
  return std::make_optional<traces::Waveform>(
      traces::Waveform::Options{*path, settings.window("wave.window"), settings.text("wave.scope"),
                                settings.text("wave.trigger"), settings.number("wave.before"),
                                settings.number("wave.after")});
}

void report(Recorder& recorder, Severity severity, const char* rule, std::string message) {
  recorder.report({severity, rule, std::move(message), now()});
}

bool is_large(const std::optional<std::string>& path) {
  std::error_code failed;
  return path && std::filesystem::file_size(*path, failed) > kLargeFileBytes && !failed;
}

}  // namespace

Recording::Recording(const Settings& settings, RecordingRequest request,
                     Diagnostics::Listener listener)
    : settings_(settings),
      request_(std::move(request)),
      trace_(trace_for(settings, request_.trace)),
      waveform_(waveform_for(settings, request_.wave)),
      recorder_(std::move(listener), outputs()) {}

Recorder::Outputs Recording::outputs() {
  if (!trace_ && !waveform_) return {};
  return {trace_ ? &*trace_ : nullptr, waveform_ ? &*waveform_ : nullptr,
          [this](bool checks_signals) { tick(checks_signals); }};
}

std::string Recording::unmatched_scope() const {
  if (!waveform_) return {};
  if (std::string problem = waveform_->trigger_problem(); !problem.empty()) return problem;
  for (const std::string_view pattern : items_of(waveform_->options().scopes)) {
    const auto matches = [&](const auto& signal) { return path_matches(pattern, signal.path); };
    if (std::ranges::any_of(waveform_->declarations(), matches)) continue;
    const std::vector<std::string> examples = {"pci", "dma0", "bank0", "lane0", "fpga", "gpu"};
    return fmt::format("wave.scope has \"{}\", which matches no signal{}", pattern,
                       suggestion_or_list(pattern, examples));
  }
  return {};
}

void Recording::open() {
  if (!recorder_.active()) return;
  if (request_.trace && request_.wave && is_same_file(*request_.trace, *request_.wave)) {
    throw bad_input("the trace and the waveform are both {}; give each a file of its own",
                    *request_.wave);
  }
  // The design that a user's program will load is not known yet. So for such a program, an
  // unmatched wave.scope is only a warning at the end of the run.
  if (const std::string unmatched = unmatched_scope(); is_own_program() && !unmatched.empty()) {
    throw bad_input("{}", unmatched);
  }
  const bool records_secrets = settings_.number("trace.secrets") != 0;
  interruption_.emplace([this](int signal) { close_for_signal(signal); },
                        [this] {
                          flush_if_due();
                          finish_writing();
                        });
  if (trace_) {
    std::string arguments;
    for (const std::string& argument : request_.arguments) {
      arguments += (arguments.empty() ? "" : ",") + json_string(argument);
    }
    trace_->note("program", is_own_program() ? "rc1000" : program_invocation_name);
    if (is_own_program()) trace_->note("arguments", "[" + arguments + "]");
    if (!is_own_program()) {
      trace_->note("argument_count", std::to_string(program_command().size() - 1));
      trace_->note("machine", request_.machine);
    }
    trace_->note("version", RC1000_VERSION);
    trace_->note("state", "unclosed");
  }
  using enum NewFile::Readers;
  const bool has_key = request_.key != RecordingRequest::Key::kSeeded;
  if (trace_)
    trace_->open(setting_values(settings_), has_key && records_secrets ? kOwnerOnly : kAsBefore);
  if (waveform_) waveform_->open(has_key ? kOwnerOnly : kAsBefore);
  open_ = true;
  next_flush_ = Clock::now() + kFlushInterval;
  if (has_key) note_secret();
}

std::vector<NewFile*> Recording::files() {
  std::vector<NewFile*> all = {trace_ ? trace_->file() : nullptr,
                               waveform_ ? waveform_->file() : nullptr};
  std::erase(all, nullptr);
  return all;
}

void Recording::keep() {
  if (!open_) return;
  for (NewFile* file : files()) file->keep();
}

void Recording::discard() {
  open_ = false;
  interruption_.reset();
}

bool Recording::note_secret() {
  if (is_own_program() && request_.key == RecordingRequest::Key::kSeeded) return false;
  if (std::exchange(has_secret_, true)) return redacts_;
  redacts_ = settings_.number("trace.secrets") == 0;
  if (redacts_) recorder_.redact_data();
  if (!open_) return redacts_;
  try_write([this] {
    if (waveform_) waveform_->file()->restrict_to_owner();
    if (trace_ && !redacts_) trace_->file()->restrict_to_owner();
  });
  if (trace_) trace_->note("secrets", redacts_ ? "redacted" : "recorded");
  return redacts_;
}

template <typename Write>
void Recording::try_write(Write write) {
  ++writes_;
  const AtExit done([this] { --writes_; });
  try {
    write();
  } catch (const Error& error) {
    report(recorder_, Severity::kError, "recording-failed", error.what());
    if (!write_error_) write_error_ = error.what();
  }
}

void Recording::fail_if_lost() const {
  if (write_error_) throw Error(RC1000_E_RECORDING, "{}", *write_error_);
}

void Recording::tick(bool checks_signals) {
  if (!open_) return;
  set_sanitizer_main_stack();  // a failure or an interrupt does not return
  is_checking_signals_ = true;
  if (interruption_ && checks_signals) interruption_->check_signals();
  is_checking_signals_ = false;
  if (waveform_) try_write([this] { waveform_->settle(now()); });
  flush_if_due();
  const std::size_t rows = trace_ ? trace_->waiting_rows() : 0;
  if (rows >= kMaxWaitingRows || (rows >= kRowsPerFlush && !trace_->is_writing()))
    flush_trace(Writer::kBackground);
}

void Recording::before_user_code() {
  if (!is_own_program()) finish_writing();
}

void Recording::leave() {
  if (!open_) return;
  tick(true);
  before_user_code();
  if (is_own_program() || !trace_) return;
  const Clock::time_point time = Clock::now();
  next_token_time_ = std::max(next_token_time_, time - kMaxFlushTokens * kFlushTokenInterval);
  if (next_token_time_ > time && recorder_.diagnostics().size() == flushed_diagnostics_) return;
  next_token_time_ += kFlushTokenInterval;
  flush_trace(Writer::kThisThread);
}

void Recording::flush() {
  if (!open_) return;
  if (waveform_) try_write([this] { waveform_->catch_up(); });
  next_flush_ = {};
  flush_if_due();
  finish_writing();
}

// The FPGA is not made to catch up here, because wall-clock time must not affect what is recorded.
void Recording::flush_if_due() {
  constexpr int kMinIntervalInFlushes = 20;  // so that flushing takes 5% of the time at most
  const Clock::time_point start = Clock::now();
  if (!open_ || start < next_flush_) return;
  if (waveform_) try_write([this] { waveform_->flush(now()); });
  next_flush_ = start + std::max<Clock::duration>(kFlushInterval,
                                                  kMinIntervalInFlushes * (Clock::now() - start));
  flush_trace(Writer::kBackground);
}

void Recording::finish_writing() {
  if (open_ && trace_) try_write([this] { trace_->finish_writing(); });
  if (open_ && waveform_) try_write([this] { waveform_->finish_writing(); });
}

void Recording::flush_trace(Writer writer) {
  if (!open_) return;
  const auto warn_if_large = [this](bool& warned, const auto& path, const char* advice) {
    if (warned || !is_large(path)) return;
    warned = true;
    report(recorder_, Severity::kWarning, "large-recording",
           fmt::format("{} has passed 1 GB; {} can narrow it", path.value_or(""), advice));
  };
  warn_if_large(warned_of_trace_, request_.trace, "the setting trace.window");
  warn_if_large(warned_of_waveform_, request_.wave, "the settings wave.window and wave.trigger");
  if (trace_) {
    try_write(
        [&] { writer == Writer::kBackground ? trace_->start_flush(now()) : trace_->flush(now()); });
  }
  flushed_diagnostics_ = recorder_.diagnostics().size();
}

void Recording::finalise(const std::string& failure) {
  const auto error = std::ranges::find_if(recorder_.diagnostics(), is_error);
  const std::string reason = error != recorder_.diagnostics().end() ? error->message : failure;
  const char* state = reason.empty() ? "finished" : "failed";
  close_files(is_checking_signals_ ? "interrupted" : state, reason, is_checking_signals_);
  if (!is_checking_signals_) interruption_.reset();
}

void Recording::abandon() {
  if (trace_) trace_->abandon();
  if (waveform_) waveform_->abandon();
  for (NewFile* file : files()) file->abandon();
  open_ = false;
}

void Recording::warn_of_missed_windows() {
  const auto warn = [this](std::string message) {
    report(recorder_, Severity::kWarning, "window-missed", std::move(message));
  };
  const auto warn_if_never_began = [&](const char* key) {
    if (settings_.window(key).from <= now()) return false;
    warn(fmt::format("the run ended at {}, before {} began", format_time(now()), key));
    return true;
  };
  if (const std::string unmatched = unmatched_scope(); !unmatched.empty()) warn(unmatched);
  if (trace_) warn_if_never_began("trace.window");
  if (!waveform_ || warn_if_never_began("wave.window") || waveform_->has_fired() ||
      !waveform_->trigger_problem().empty())
    return;
  warn(fmt::format("the trigger {} never fired, so the waveform shows only the last {} before {}",
                   waveform_->options().trigger, format_time(waveform_->options().before),
                   format_time(std::min(now(), waveform_->shown().to))));
}

void Recording::close_for_signal(int signal) {
  keep();
  if (writes_ > 0 && !is_checking_signals_) return;
  if (signal == Interruption::kExit)
    return close_files("failed", "exit() was called in the middle of the simulation", true);
  if (!is_crash(signal)) return close_files("interrupted", {}, true);
  close_files("unclosed", fmt::format("the program received SIG{}", sigabbrev_np(signal)), true);
}

void Recording::close_files(const std::string& state, const std::string& failure,
                            bool is_interrupted) {
  if (!std::exchange(open_, false)) return;
  if (waveform_ && !is_interrupted) try_write([this] { waveform_->end_of_run(now()); });
  if (!is_interrupted) warn_of_missed_windows();
  if (waveform_) try_write([&] { waveform_->close(now(), is_interrupted); });
  if (trace_) {
    const bool fails_now = write_error_ && state == "finished";
    trace_->note("state", fails_now ? "failed" : state);
    if (fails_now || !failure.empty()) trace_->note("failure", fails_now ? *write_error_ : failure);
    try_write([&] { trace_->close(now()); });
  }
}

}  // namespace rc1000::platform
