// Detects loops that may never end. That cannot be proved from outside, so there are two rules.
//
// In an endless poll the program repeats its calls exactly, and nothing is left that could end the
// loop. In a long wait the program only repeats the same source lines while no device makes
// progress: it may be counting, reading the time, or relying on a thread.
#pragma once

#include <cstdint>
#include <optional>

#include "platform/checker/call_observer.h"
#include "platform/checker/hang_reporter.h"
#include "platform/checker/policy_actions.h"
#include "platform/checker/poll_watch.h"

namespace rc1000::platform {

// One call of what may be a polling loop.
struct Poll {
  enum class Kind { kRead, kWrite, kDelay, kWait };

  Kind kind;
  std::uint64_t value = 0;
  Device* device = nullptr;
  std::optional<unsigned> bar = {};  // none for configuration space
  std::uint64_t offset = 0;
};

class LoopCheck final : public CallObserver {
 public:
  // `limit` is the number of calls that a loop may repeat.
  LoopCheck(std::uint64_t limit, Callers& callers, const Nodes& nodes, HangReporter& hangs,
            PolicyActions& actions, Recorder& recorder);

  void note_poll(const Call& call, const Poll& poll);
  // Called after an event that the program may have been polling for.
  void note_progress() { polls_.progressed(); }
  // Called when a message starts and finishes crossing the network.
  void message_started() { ++messages_in_flight_; }
  void message_ended();

  void after_call(const Call& call, rc1000_status status) override;

 private:
  struct Sample {
    Picoseconds time = 0;
    std::uint64_t activity = 0;  // of all devices
  };

  // Whether a device is still busy, or has been active since the sample `last`. Updates `last`.
  bool makes_progress(Sample& last) const;
  bool may_end_a_poll();
  void report_endless_poll(const Call& call, const Poll& poll);

  std::uint64_t limit_;
  Callers& callers_;
  const Nodes& nodes_;
  HangReporter& hangs_;
  PolicyActions& actions_;
  Recorder& recorder_;

  PollWatch polls_{[this] { return may_end_a_poll(); }};
  PollWatch lines_{[this] { return makes_progress(sample_for_lines_); }};
  Sample sample_for_polls_;
  Sample sample_for_lines_;
  bool streak_has_a_wait_ = false;  // the repeated polls include a wait that timed out
  std::uint64_t failures_ = 0;      // failed calls among the repeated lines
  std::uint64_t messages_in_flight_ = 0;
};

}  // namespace rc1000::platform
