#include "platform/stress/preemption.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/units.h"

namespace rc1000::platform {
namespace {

// A pause that may end early does so this long after the last activity, which leaves time for an
// interrupt to arrive.
constexpr Picoseconds kQuietTime = 20 * RC1000_US;
constexpr Picoseconds kPauseStep = 5 * RC1000_US;
// Threads may only be polling for the paused one, so they extend a pause by at most this much.
constexpr Picoseconds kTimeForThreads = 500 * RC1000_US;
// The limit for a handler, which only other interrupts can delay, and for a thread that has just
// read the time and so may be about to test a deadline.
constexpr Picoseconds kShortPause = 100 * RC1000_US;
constexpr unsigned kCallsNearADeadline = 3;
constexpr std::size_t kMaxEventsShown = 3;

}  // namespace

std::string title_of_call(const Call& call) {
  const std::string_view name = name_of_call(call.caller.function);
  return fmt::format("{} at {}",
                     name == "rc1000_read"    ? "the read"
                     : name == "rc1000_write" ? "the write"
                                              : std::string(name) + "()",
                     site_of(call.cause));
}

void Preemption::before_call(const Call& call) {
  Thread& self = threads_[scheduler_.current_thread()];
  if (call.cause.file == nullptr) {  // only rc1000_now() has none
    self.calls_since_time = 0;
    return;
  }
  self.calls_since_time = std::min<unsigned>(self.calls_since_time + 1, UINT16_MAX);
  if (self.pause) {
    self.pause->to = title_of_call(call);
    explain(*self.pause);
    self.pause.reset();
  }
  maybe_preempt(perturb::kBefore, call);
  self.pause.reset();
  if (!schedule_.perturbs()) return;
  self.last_call = title_of_call(call);
  const bool signals = name_of_call(call.caller.function) == "rc1000_completion_signal";
  note(&Pause::events, thread_of(call.cause) + (signals ? " signalled a completion" : " ran"));
}

void Preemption::after_call(const Call& call) {
  if (call.cause.file != nullptr) maybe_preempt(perturb::kAfter, call);
  const Picoseconds preempted = std::exchange(threads_[scheduler_.current_thread()].preempted, 0);
  if (call.record != nullptr && preempted > 0) call.record->details.add("preempted_ps", preempted);
}

void Preemption::note_write(const Call& call, Device& device, const CpuAccess& access) {
  if (schedule_.perturbs())
    note(&Pause::writes,
         fmt::format("{} wrote {}", thread_of(call.cause), device.target_of(access)));
}

void Preemption::returned() {
  threads_.erase(scheduler_.current_thread());
}

void Preemption::note(std::vector<std::string> Pause::* list, const std::string& event) {
  for (auto& [id, thread] : threads_) {
    if (!thread.is_paused || !thread.pause) continue;
    std::vector<std::string>& events = *thread.pause.*list;
    if (std::ranges::count(events, event) > 0) continue;
    events.push_back(event);
    // The program may end before the pause does.
    explain(*thread.pause);
  }
}

void Preemption::maybe_preempt(std::string_view kind, const Call& call) {
  const auto is_wanted = [&] { return is_concurrent(call.caller); };
  if (const Perturbation* chosen = schedule_.at(kind, call.cause, is_wanted))
    preempt(*chosen, call);
}

void Preemption::preempt(const Perturbation& chosen, const Call& call) {
  Caller& caller = call.caller;
  Thread& self = threads_[scheduler_.current_thread()];
  Pause& noted =
      self.pause.emplace(Pause{chosen, thread_of(call.cause), self.last_call,
                               chosen.kind != perturb::kAfter ? title_of_call(call) : ""});
  explain(noted);

  const Node& node = *nodes_[caller.node];
  const std::uint64_t accesses = node.host.memory.accesses();
  const Picoseconds start = now();
  const bool was_active = has_active_device(caller);
  self.is_paused = true;
  pause(caller, chosen.duration, chosen.may_end_early);
  self.is_paused = false;

  noted.chosen.duration = now() - start;
  if (node.host.memory.accesses() != accesses) {
    noted.events.emplace_back(has_active_device(caller) ? "a DMA ran" : "a DMA ran to its end");
  } else if (was_active && noted.events.empty()) {
    noted.events.emplace_back("the device went on");
  }
  explain(noted);
  self.preempted += now() - start;
}

void Preemption::explain(const Pause& pause) const {
  std::vector<std::string> events = pause.writes;
  for (const std::string& event : pause.events) {
    // "thread2 ran" adds nothing to what thread2 did.
    const auto says_more = [&](const std::string& other) {
      return other != event && other.starts_with(event.substr(0, event.rfind(' ') + 1));
    };
    if (!event.ends_with(" ran") || (std::ranges::none_of(pause.writes, says_more) &&
                                     std::ranges::none_of(pause.events, says_more))) {
      events.push_back(event);
    }
  }
  events.resize(std::min(events.size(), kMaxEventsShown));
  const std::string place = pause.from.empty() ? "before " + pause.to
                            : pause.to.empty() ? "after " + pause.from
                                               : "between " + pause.from + " and " + pause.to;
  schedule_.explain(
      pause.chosen, pause.chosen.duration,
      fmt::format(
          "{} was preempted for {} {}{}", pause.thread, format_time(pause.chosen.duration), place,
          events.empty() ? "" : fmt::format(", and {} meanwhile", fmt::join(events, " and "))),
      place);
}

void Preemption::pause(Caller& caller, Picoseconds duration, bool may_end_early) {
  if (may_end_early &&
      (caller.is_handler ||
       threads_[scheduler_.current_thread()].calls_since_time <= kCallsNearADeadline)) {
    duration = std::min(duration, kShortPause);
  }
  const std::function<std::string()> what = [] { return "the end of its preemption"; };
  const Picoseconds end = now() + duration;
  caller.awaited = &what;
  caller.until = kForever;
  Picoseconds device_active = now();
  Picoseconds active = now();
  while (now() < end) {
    wait_until(may_end_early ? std::min(end, now() + kPauseStep) : end);
    if (has_active_device(caller)) device_active = active = now();
    if (now() - device_active < kTimeForThreads && has_active_thread(caller)) active = now();
    if (now() - active >= kQuietTime || is_a_timeout_near()) break;
  }
  caller.awaited = nullptr;
  scheduler_.take_turn();
}

bool Preemption::has_active_device(const Caller& caller) const {
  return std::ranges::any_of(nodes_[caller.node]->devices, [](const auto& device) {
    return device->is_busy() || device->slot().bridge->has_posted_writes();
  });
}

bool Preemption::is_concurrent(const Caller& caller) const {
  return has_active_device(caller) || has_active_thread(caller) ||
         std::ranges::any_of(nodes_[caller.node]->devices, &Device::is_streaming);
}

bool Preemption::has_active_thread(const Caller& self) const {
  const auto is_interrupting = [](const auto& device) { return device->slot().interrupt->read(); };
  return std::ranges::any_of(callers_, [&](const auto& entry) {
    const Caller& other = entry.second;
    if (&other == &self) return false;
    if (other.function != nullptr) return other.awaited == nullptr;
    return !other.is_handler || std::ranges::any_of(nodes_[other.node]->devices, is_interrupting);
  });
}

bool Preemption::is_a_timeout_near() const {
  return std::ranges::any_of(callers_, [](const auto& entry) {
    const Caller& other = entry.second;
    return other.awaited != nullptr && other.until != kForever &&
           now() - other.since > (other.until - other.since) / 2;
  });
}

}  // namespace rc1000::platform
