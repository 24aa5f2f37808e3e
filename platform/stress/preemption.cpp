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
constexpr std::size_t kMaxRegistersShown = 4;

// Joins them as "a, b and c".
std::string as_a_list(std::span<const std::string> items) {
  if (items.size() == 1) return items.front();
  return fmt::format("{} and {}", fmt::join(items.first(items.size() - 1), ", "), items.back());
}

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
  note(call);
}

void Preemption::after_call(const Call& call) {
  if (call.cause.file != nullptr) maybe_preempt(perturb::kAfter, call);
  const Picoseconds preempted = std::exchange(threads_[scheduler_.current_thread()].preempted, 0);
  if (call.record != nullptr && preempted > 0) call.record->details.add("preempted_ps", preempted);
}

void Preemption::note_write(const Call& call, Device& device, const CpuAccess& access) {
  if (schedule_.perturbs()) note(call, device.target_of(access));
}

void Preemption::returned() {
  threads_.erase(scheduler_.current_thread());
}

void Preemption::note(const Call& call, const std::string& written) {
  const bool signals = name_of_call(call.caller.function) == "rc1000_completion_signal";
  for (auto& [id, thread] : threads_) {
    if (!thread.is_paused || !thread.pause) continue;
    const auto [entry, is_first] = thread.pause->others.try_emplace(thread_of(call.cause));
    Activity& activity = entry->second;
    const bool is_new_register = !written.empty() &&
                                 activity.registers.size() < kMaxRegistersShown &&
                                 std::ranges::count(activity.registers, written) == 0;
    if (is_new_register) activity.registers.push_back(written);
    const bool is_first_signal = signals && !std::exchange(activity.has_signalled, true);
    // The program may end before the pause does.
    if (is_first || is_new_register || is_first_signal) explain(*thread.pause);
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
    noted.device = "a DMA accessed host memory";
  } else if (was_active && !has_active_device(caller)) {
    noted.device = "the device finished its work";
  }
  for (const auto& [id, other] : callers_) {
    if (&other != &caller && other.awaited != nullptr &&
        name_of_call(other.function) == "rc1000_lock_acquire")
      noted.others[thread_of(other.call)].waits_for_a_lock = true;
  }
  explain(noted);
  self.preempted += now() - start;
}

void Preemption::explain(const Pause& pause) const {
  std::vector<std::string> events;
  for (const auto& [thread, activity] : pause.others) {
    std::vector<std::string> actions;
    if (!activity.registers.empty()) actions.push_back("wrote " + as_a_list(activity.registers));
    if (activity.has_signalled) actions.emplace_back("signalled a completion");
    if (activity.waits_for_a_lock) actions.emplace_back("began to wait for a lock");
    if (!actions.empty()) events.push_back(thread + " " + as_a_list(actions));
  }
  if (events.empty() && pause.device != nullptr) events.emplace_back(pause.device);
  if (events.empty() && !pause.others.empty())
    events.push_back(pause.others.begin()->first + " ran");
  const std::string place = pause.from.empty() ? "before " + pause.to
                            : pause.to.empty() ? "after " + pause.from
                                               : "between " + pause.from + " and " + pause.to;
  schedule_.explain(
      pause.chosen, pause.chosen.duration,
      fmt::format("{} was preempted for {} {}{}", pause.thread, format_time(pause.chosen.duration),
                  place,
                  events.empty() ? "" : fmt::format(", and {} meanwhile", as_a_list(events))),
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
