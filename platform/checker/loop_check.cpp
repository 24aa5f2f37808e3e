#include "platform/checker/loop_check.h"

#include <algorithm>

#include "models/tlm/kernel_time.h"

namespace rc1000::platform {
namespace {

// A wait that times out counts as this many polls, since its report costs as much.
constexpr unsigned kPollsPerWait = 20;
// A loop that has ignored this many failed calls is taken to be endless.
constexpr std::uint64_t kMaxIgnoredFailures = 10'000;

std::uint64_t hash_of(std::initializer_list<std::uint64_t> parts) {
  std::uint64_t hash = 1;
  for (const std::uint64_t part : parts) hash = scramble(hash) + part;
  return hash;
}

std::string place_of(const Poll& poll) {
  const Register* found = poll.bar ? poll.device->register_at(*poll.bar, poll.offset) : nullptr;
  if (found != nullptr) return found->name;
  return fmt::format("offset {:#x} of {}", poll.offset,
                     poll.bar ? fmt::format("BAR{}", *poll.bar) : "configuration space");
}

}  // namespace

LoopCheck::LoopCheck(std::uint64_t limit, Callers& callers, const Nodes& nodes, HangReporter& hangs,
                     PolicyActions& actions, Recorder& recorder)
    : limit_(limit),
      callers_(callers),
      nodes_(nodes),
      hangs_(hangs),
      actions_(actions),
      recorder_(recorder) {}

void LoopCheck::note_poll(const Call& call, const Poll& poll) {
  const std::uint64_t place =
      hash_of({static_cast<std::uint64_t>(poll.kind), poll.offset, poll.bar.value_or(pci::kBars)});
  call.caller.subject = place + (poll.kind == Poll::Kind::kRead ? poll.value : 0);

  const bool is_wait = poll.kind == Poll::Kind::kWait;
  const std::uint64_t streak = polls_.note(place + poll.value, is_wait ? kPollsPerWait : 1);
  streak_has_a_wait_ = streak != 0 && (streak_has_a_wait_ || is_wait);
  if (streak < limit_) return;
  const bool tolerated = recorder_.tolerates(Rule::kEndlessPoll);
  if (tolerated) {
    polls_.progressed();
    lines_.progressed();
  }
  // Of a loop's calls, a read or a wait makes the most useful report.
  if (tolerated || poll.kind == Poll::Kind::kRead || is_wait ||
      streak - limit_ >= std::uint64_t{2} * kPollsPerWait) {
    report_endless_poll(call, poll);
  }
}

void LoopCheck::message_ended() {
  --messages_in_flight_;
  polls_.progressed();
  lines_.progressed();
}

void LoopCheck::after_call(const Call& call, rc1000_status status) {
  const Cause& cause = call.cause;
  const std::uint64_t subject = std::exchange(call.caller.subject, 0);
  // Only rc1000_now() has no file. A loop that reads the time may end by itself, unless it also has
  // a wait that times out, in which case it is only measuring that wait.
  if (cause.file == nullptr) {
    if (streak_has_a_wait_) return;
    polls_.progressed();
    failures_ = 0;
    return;
  }
  const std::uint64_t streak =
      lines_.note(hash_of({reinterpret_cast<std::uintptr_t>(cause.file),
                           static_cast<std::uint64_t>(cause.line), subject}),
                  status == RC1000_E_TIMEOUT ? kPollsPerWait : 1);
  if (streak == 0) {
    failures_ = 0;
  } else if (status != RC1000_OK && status != RC1000_E_TIMEOUT) {
    if (++failures_ < kMaxIgnoredFailures) return;
    actions_.abort_program(fmt::format("the loop at {} ignores the failure of its calls, {} so far",
                                       site_of(cause), kMaxIgnoredFailures));
  } else if (streak >= 2 * limit_) {  // well after an endless poll would have been found
    lines_.progressed();
    hangs_.report(Rule::kLongWait,
                  "the program keeps repeating the same few lines, and no device makes progress",
                  {}, cause);
  }
}

bool LoopCheck::makes_progress(Sample& last) const {
  Sample sample{now()};
  for (Device* device : nodes_.devices) sample.activity += device->activity();
  const auto is_busy = [](Device* device) {
    return device->is_busy() || device->function().interrupt_line().is_late();
  };
  return std::exchange(last, sample).activity != sample.activity || messages_in_flight_ > 0 ||
         std::ranges::any_of(nodes_.devices, is_busy);
}

bool LoopCheck::may_end_a_poll() {
  // A thread that has been asleep since the last sample is not part of the loop. It will wake, and
  // may then end the loop.
  const auto sleeps = [since = sample_for_polls_.time](const auto& entry) {
    const Caller& caller = entry.second;
    return caller.function != nullptr && caller.until != kForever && caller.since < since;
  };
  return makes_progress(sample_for_polls_) ||
         std::ranges::any_of(nodes_.devices, &Device::is_streaming) ||
         std::ranges::any_of(callers_, sleeps);
}

void LoopCheck::report_endless_poll(const Call& call, const Poll& poll) {
  const std::string place = poll.device != nullptr ? place_of(poll) : "";
  const std::string value = value_text(poll.value, call.cause);
  const std::string action =
      poll.kind == Poll::Kind::kRead    ? fmt::format("reads {} from {}", value, place)
      : poll.kind == Poll::Kind::kWrite ? fmt::format("writes {} to {}", value, place)
      : poll.kind == Poll::Kind::kDelay ? "delays"
                                        : "times out";
  hangs_.report(
      Rule::kEndlessPoll,
      fmt::format("{} {} again and again, though the machine is idle and nothing can change",
                  call.caller.name, action),
      place, call.cause);
}

}  // namespace rc1000::platform
