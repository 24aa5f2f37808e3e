// A run's trace and waveform, from the settings that shape them to their closing.
//
// A file that cannot be made is an Error with RC1000_E_SETTING. One that fails later is given up,
// with a diagnostic, and the run goes on.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "platform/kernel/interruption.h"
#include "platform/recording/recording_request.h"
#include "platform/settings/settings.h"
#include "traces/recorder/recorder.h"

namespace rc1000::platform {

class Recording {
 public:
  Recording(const Settings& settings, RecordingRequest request, Diagnostics::Listener listener);

  Recorder& recorder() { return recorder_; }
  // `rc1000`, and not a program of the user's.
  bool is_own_program() const { return !request_.arguments.empty(); }

  // Makes the files, once the models have said what they record. Until keep() or finalise(), the
  // files that they replace can be put back by discard(), or by the destructor.
  void open();
  void keep();
  void discard();

  // A key is about to cross the bus. Makes each file that will hold it private, and returns whether
  // it is to be redacted in the trace and in messages.
  bool note_secret();
  // Warns if a job of this size on the FPGA would write gigabytes.
  void foresee(std::uint64_t bytes, std::uint64_t short_runs);
  // The user's code is about to run, and might crash.
  void leave();
  // Makes the files hold all that has happened so far.
  void flush();
  // Closes the files of a run that has ended. It has failed if there is a `failure`, or a
  // diagnostic of an error. Only the first call counts.
  void finalise(const std::string& failure = {});

  // Throws an Error with RC1000_E_RECORDING if a file has been given up.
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
  void close_files(const std::string& state, const std::string& failure, bool is_cut_short);
  std::vector<NewFile*> files();
  template <typename Write>
  void attempt(Write write);

  const Settings& settings_;
  RecordingRequest request_;
  std::optional<traces::TraceWriter> trace_;
  std::optional<traces::Waveform> waveform_;
  Recorder recorder_;

  std::optional<std::string> loss_;  // the first
  bool open_ = false;
  bool is_checking_signals_ =
      false;             // so a signal handler has come in the middle of the simulation
  unsigned writes_ = 0;  // in progress. A crash in one leaves the files as they were last flushed
  bool has_secret_ = false;
  bool redacts_ = false;
  Clock::time_point next_flush_;
  Clock::time_point free_flushes_from_;
  std::size_t flushed_diagnostics_ = 0;
  bool warned_of_trace_ = false;
  bool warned_of_waveform_ = false;
  std::optional<Interruption> interruption_;  // last, because its thread uses the rest
};

}  // namespace rc1000::platform
