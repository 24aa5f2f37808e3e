#include "platform/host_api/waits.h"

#include "models/base/kernel_time.h"
#include "platform/checker/device_state.h"
#include "platform/host_api/verdicts.h"
#include "traces/units.h"

namespace rc1000::platform {
namespace {

// A wait that comes to nothing counts as this many polls, since its report costs as much.
constexpr unsigned kPollsPerWait = 20;
// A loop that has ignored this many failed calls will not end by itself.
constexpr std::uint64_t kFailuresIgnored = 10'000;

std::string doing_of(const Caller& caller) {
  if (caller.function == nullptr) {
    return caller.is_handler && !caller.is_handling ? "waits to be called" : "runs its own code";
  }
  const std::string call =
      fmt::format("{}() at {}", name_of_call(caller.function), site_of(caller.call));
  if (caller.awaited == nullptr) return "is in " + call;
  return fmt::format("has waited since {} for {}, in {}", traces::format_instant(caller.since),
                     (*caller.awaited)(), call);
}

std::string place_of(Machine& machine, const Poll& poll) {
  const Register* found =
      poll.bar ? register_at(machine.node, poll.device->model, *poll.bar, poll.offset) : nullptr;
  if (found != nullptr) return found->name;
  return fmt::format("offset {:#x} of {}", poll.offset,
                     poll.bar ? fmt::format("BAR{}", *poll.bar) : "configuration space");
}

void flag_endless_poll(Machine& machine, const Call& call, const Poll& poll) {
  const std::string place = poll.device != nullptr ? place_of(machine, poll) : "";
  const std::string doing =
      poll.kind == Poll::Kind::kRead    ? fmt::format("reads {:#x} from {}", poll.value, place)
      : poll.kind == Poll::Kind::kWrite ? fmt::format("writes {:#x} to {}", poll.value, place)
      : poll.kind == Poll::Kind::kDelay ? "delays"
                                        : "waits in vain";
  flag_hang(
      machine, Rule::kEndlessPoll,
      fmt::format("{} {} again and again, though the machine is at rest and nothing can change",
                  call.caller.name, doing),
      place, call.cause);
}

}  // namespace

bool wait_for_it(Machine& machine, const Call& call, const Wait& wait) {
  using enum Scheduler::Ending;
  Caller& caller = call.caller;
  caller.awaited = &wait.what;
  caller.until = later_by(now(), wait.timeout);
  const auto is_cut_short = [&] { return wait.ends_at_a_finding && caller.late_failure; };
  const Scheduler::Ending ending = machine.scheduler.await(
      [&] { return is_cut_short() || wait.is_over(); }, wait.changed, wait.timeout, wait.kind);
  if (is_cut_short()) fail_for_findings(call);
  if (ending == kOver) {
    if (wait.ends_at_a_finding) machine.polls.progressed();
    return true;
  }

  // The limit on loops goes first, since no more is said of a call that has failed.
  note_poll(machine, call, {Poll::Kind::kWait, static_cast<std::uint64_t>(call.cause.line)});
  fail_for_own_finding(call);
  if (ending == kTimedOut && wait.may_time_out) return false;
  const std::string message =
      ending == kTimedOut
          ? fmt::format("{} did not come within {}", wait.what(),
                        format_quantity(wait.timeout, Dimension::kTime))
          : fmt::format("the wait for {} can never end: the whole machine is at rest", wait.what());
  flag_hang(machine, ending == kTimedOut ? Rule::kTimeout : Rule::kDeadlock, message, {},
            call.cause);
  const bool is_card = wait.device != nullptr && wait.device->is_card();
  throw Error(ending == kTimedOut ? RC1000_E_TIMEOUT : RC1000_E_DEADLOCK, "{}{}", message,
              is_card ? "; " + machine.node.board.fpga.describe() : "");
}

void flag_hang(Machine& machine, Rule rule, const std::string& message, const std::string& place,
               const Cause& cause) {
  if (!machine.recorder.checks(rule)) return;
  std::vector<std::string> state = state_of_threads(machine);
  std::ranges::move(state_of_devices(machine.node), std::back_inserter(state));
  flag(machine.recorder, {rule, message, place, cause, {}, std::move(state)});
}

std::vector<std::string> state_of_threads(const Machine& machine) {
  std::vector<std::string> lines;
  for (const auto& [thread, caller] : machine.callers) {
    lines.push_back(fmt::format("{} {}", caller.name, doing_of(caller)));
  }
  return lines;
}

void note_poll(Machine& machine, const Call& call, const Poll& poll) {
  std::uint64_t key = static_cast<std::uint64_t>(poll.kind) + 1;
  for (const std::uint64_t part :
       {poll.value, poll.offset, std::uint64_t{poll.bar.value_or(pci::kBars)}}) {
    key = scramble(key) + part;
  }
  const std::uint64_t streak =
      machine.polls.note(key, poll.kind == Poll::Kind::kWait ? kPollsPerWait : 1);
  if (streak < machine.poll_limit) return;
  if (machine.recorder.tolerates(Rule::kEndlessPoll)) {
    machine.polls.progressed();
  } else if (streak - machine.poll_limit >= kFailuresIgnored) {
    abort_program(machine, fmt::format("the loop at {} ignores the failure of its calls, and would "
                                       "never end",
                                       site_of(call.cause)));
  }
  // Of a loop's calls, the read says the most.
  if (poll.kind == Poll::Kind::kRead || streak - machine.poll_limit >= 2 * kPollsPerWait ||
      poll.kind == Poll::Kind::kWait || machine.recorder.tolerates(Rule::kEndlessPoll)) {
    flag_endless_poll(machine, call, poll);
  }
}

bool may_change(Machine& machine) {
  const board::Board& board = machine.node.board;
  const Machine::Look look{now(), board.plx.dma_engine().starts(), board.fpga.last_exchange()};
  const Machine::Look last = std::exchange(machine.last_look, look);
  // A thread that has slept all this while is no part of the loop, and will wake.
  const auto sleeps = [&last](const auto& entry) {
    const Caller& caller = entry.second;
    return caller.function != nullptr && caller.until != kForever && caller.since < last.time;
  };
  return look.dma_starts != last.dma_starts || look.last_exchange != last.last_exchange ||
         is_at_work(machine.node) || std::ranges::any_of(machine.callers, sleeps);
}

}  // namespace rc1000::platform
