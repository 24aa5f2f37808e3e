// A run's trace and waveform, from opening to closing.
//
// A file that cannot be made is an Error with RC1000_E_SETTING. One that fails later is abandoned,
// with a diagnostic, and the run goes on.
#pragma once

#include <chrono>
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
  // `rc1000`, and not a program of the user's.
  bool is_own_program() const { return !request_.arguments.empty(); }

  // Makes the files, once the models have declared their tracks and signals. Until keep() or
  // finalise(), the files that they replace can be put back by discard(), or by the destructor.
  void open();
  void keep();
  void discard();

  // A key is about to cross the bus. Makes each file that will hold it private, and returns whether
  // it is to be redacted in the trace and in messages.
  bool note_secret();
  // The user's code is about to run, and might crash.
  void leave();
  // Makes the files hold all that has happened so far.
  void flush();
  // Closes the files of a run that has ended. It has failed if there is a `failure`, or a
  // diagnostic of an error. Only the first call counts.
  void finalise(const std::string& failure = {});

  // Throws an Error with RC1000_E_RECORDING if a file has been abandoned.
  void fail_if_lost() const;

  // In a child of fork(): the files are the parent's.
  void abandon();

 private:
  using Clock = std::chrono::steady_clock;

  Recorder::Outputs outputs();
  // What is wrong with wave.scope, or nothing.
  std::string unmatched_scope() const;
  void warn_of_missed_windows();
  void tick();
  void flush_if_due();
  void flush_trace();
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

  std::optional<std::string> write_error_;  // the first
  bool open_ = false;
  // True while signal handlers may run in the middle of the simulation.
  bool is_checking_signals_ = false;
  unsigned writes_ = 0;  // in progress. A crash in one leaves the files as they were last flushed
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
