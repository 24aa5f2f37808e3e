// A run's trace and waveform, from opening to closing.
//
// If a file cannot be created, an Error with RC1000_E_SETTING is thrown. If a write fails later,
// that file is abandoned with a diagnostic, and the run continues.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.h"
#include "base/new_file.h"
#include "platform/kernel/interruption.h"
#include "platform/recording/recording_request.h"
#include "platform/settings/settings.h"
#include "traces/recorder/recorder.h"
#include "traces/store/trace_writer.h"
#include "traces/wave/waveform.h"

namespace rc1000::platform {

class Recording {
 public:
  Recording(const Settings& settings, RecordingRequest request, Diagnostics::Listener listener);

  Recorder& recorder() { return recorder_; }
  // Whether the running program is `rc1000`, and not a user's program.
  bool is_own_program() const { return !request_.arguments.empty(); }

  // Creates the files. Call it after the models have declared what they record. Until keep() or
  // finalise(), discard() or the destructor restores any previous files of the same names.
  void open();
  void keep();
  void discard();

  // Called before a cipher key crosses the bus. Restricts each file that will contain the key to
  // its owner, and returns whether the key must be redacted in the trace and in messages.
  bool note_secret();
  // Called before the user's code starts, which might call fork() or read the files. Waits for the
  // threads that write them.
  void before_user_code();
  // Like before_user_code(), at the return from a call. The user's code might also crash, so this
  // may flush the trace.
  void leave();
  // Writes everything that has been recorded so far to the files.
  void flush();
  // Closes the files of a run that has ended. The run has failed if `failure` is not empty, or if
  // any diagnostic is an error. Later calls do nothing.
  void finalise(const std::string& failure = {});

  // Throws an Error with RC1000_E_RECORDING if a file has been abandoned.
  void fail_if_lost() const;

  // Call this in a child of fork(). It stops writing the files, which belong to the parent.
  void abandon();

 private:
  using Clock = std::chrono::steady_clock;
  enum class Writer : std::uint8_t { kThisThread, kBackground };

  Recorder::Outputs outputs();
  // Returns an error message if wave.trigger, or a pattern in wave.scope, matches no signal.
  // Otherwise empty.
  std::string unmatched_scope() const;
  void warn_of_missed_windows();
  void tick(bool checks_signals);
  void flush_if_due();
  void flush_trace(Writer writer);
  void finish_writing();
  void close_for_signal(int signal);
  void close_files(const std::string& state, const std::string& failure, bool is_interrupted);
  std::vector<NewFile*> files();
  template <typename Write>
  void try_write(Write write);

  const Settings& settings_;
  RecordingRequest request_;
  std::optional<traces::TraceWriter> trace_;
  std::optional<traces::Waveform> waveform_;
  Recorder recorder_;

  std::optional<std::string> write_error_;  // the first error only
  bool open_ = false;
  // True while signal handlers may run in the middle of the simulation.
  bool is_checking_signals_ = false;
  // The number of writes in progress. A crash during a write leaves the files as last flushed.
  unsigned writes_ = 0;
  bool has_secret_ = false;
  bool redacts_ = false;
  Clock::time_point next_flush_;
  Clock::time_point next_token_time_;
  std::size_t flushed_diagnostics_ = 0;
  bool warned_of_trace_ = false;
  bool warned_of_waveform_ = false;
  std::optional<Interruption> interruption_;  // last, because its thread uses the rest
};

}  // namespace rc1000::platform
