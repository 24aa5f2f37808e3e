#include "platform/host_api/loops.h"

#include "models/tlm/kernel_time.h"
#include "platform/checker/device_state.h"
#include "platform/host_api/verdicts.h"
#include "platform/host_api/waits.h"

namespace rc1000::platform {
namespace {

// A wait that comes to nothing counts as this many polls, since its report costs as much.
constexpr unsigned kPollsPerWait = 20;
// A loop that has ignored this many failed calls is taken to go on for ever.
constexpr std::uint64_t kFailuresIgnored = 10'000;

std::uint64_t key_of(std::initializer_list<std::uint64_t> parts) {
  std::uint64_t key = 1;
  for (const std::uint64_t part : parts) key = scramble(key) + part;
  return key;
}

std::string place_of(const Poll& poll) {
  const Register* found =
      poll.bar ? register_at(poll.device->node.models, poll.device->model, *poll.bar, poll.offset)
               : nullptr;
  if (found != nullptr) return found->name;
  return fmt::format("offset {:#x} of {}", poll.offset,
                     poll.bar ? fmt::format("BAR{}", *poll.bar) : "configuration space");
}

void flag_endless_poll(Machine& machine, const Call& call, const Poll& poll) {
  const std::string place = poll.device != nullptr ? place_of(poll) : "";
  const std::string value = value_text(poll.value, call.cause);
  const std::string doing =
      poll.kind == Poll::Kind::kRead    ? fmt::format("reads {} from {}", value, place)
      : poll.kind == Poll::Kind::kWrite ? fmt::format("writes {} to {}", value, place)
      : poll.kind == Poll::Kind::kDelay ? "delays"
                                        : "waits in vain";
  flag_hang(
      machine, Rule::kEndlessPoll,
      fmt::format("{} {} again and again, though the machine is at rest and nothing can change",
                  call.caller.name, doing),
      place, call.cause);
}

bool on_any_node(const Machine& machine, bool (Node::*holds)() const) {
  return std::ranges::any_of(machine.nodes,
                             [holds](const auto& node) { return (node->models.*holds)(); });
}

// Whether a card has begun or answered anything since `last`, which becomes the present.
bool has_moved_since(Loops::Look& last, const Machine& machine) {
  Loops::Look look{now()};
  for (const auto& node : machine.nodes) {
    const board::Board& board = node->models.board;
    look.dma_starts += board.plx.dma_engine().starts();
    look.last_exchange = std::max(look.last_exchange, board.fpga.last_exchange());
  }
  const Loops::Look before = std::exchange(last, look);
  return look.dma_starts != before.dma_starts || look.last_exchange != before.last_exchange;
}

}  // namespace

void note_poll(Machine& machine, const Call& call, const Poll& poll) {
  const std::uint64_t place =
      key_of({static_cast<std::uint64_t>(poll.kind), poll.offset, poll.bar.value_or(pci::kBars)});
  call.caller.subject = place + (poll.kind == Poll::Kind::kRead ? poll.value : 0);

  Loops& loops = machine.loops;
  const std::uint64_t streak =
      loops.polls.note(place + poll.value, poll.kind == Poll::Kind::kWait ? kPollsPerWait : 1);
  loops.waits = streak != 0 && (loops.waits || poll.kind == Poll::Kind::kWait);
  if (streak < loops.limit) return;
  const bool tolerated = machine.recorder.tolerates(Rule::kEndlessPoll);
  if (tolerated) {
    loops.polls.progressed();
    loops.lines.progressed();
  }
  // Of a loop's calls, the read says the most.
  if (tolerated || poll.kind == Poll::Kind::kRead || poll.kind == Poll::Kind::kWait ||
      streak - loops.limit >= std::uint64_t{2} * kPollsPerWait) {
    flag_endless_poll(machine, call, poll);
  }
}

void note_call(Machine& machine, const Call& call, rc1000_status status) {
  Loops& loops = machine.loops;
  const Cause& cause = call.cause;
  const std::uint64_t subject = std::exchange(call.caller.subject, 0);
  // This is rc1000_now(), by which a loop may end itself. Beside a wait, it only times that wait.
  if (cause.file == nullptr) {
    if (loops.waits) return;
    loops.polls.progressed();
    loops.failures = 0;
    return;
  }
  const std::uint64_t streak =
      loops.lines.note(key_of({reinterpret_cast<std::uintptr_t>(cause.file),
                               static_cast<std::uint64_t>(cause.line), subject}),
                       status == RC1000_E_TIMEOUT ? kPollsPerWait : 1);
  if (streak == 0) {
    loops.failures = 0;
  } else if (status != RC1000_OK && status != RC1000_E_TIMEOUT) {
    if (++loops.failures < kFailuresIgnored) return;
    abort_program(machine, fmt::format("the loop at {} ignores the failure of its calls, {} so far",
                                       site_of(cause), kFailuresIgnored));
  } else if (streak >= 2 * loops.limit) {  // well after an endless poll would have been found
    loops.lines.progressed();
    flag_hang(machine, Rule::kLongWait,
              "the program goes round the same few lines again and again, and no device gets "
              "anywhere",
              {}, cause);
  }
}

bool may_end_a_poll(Machine& machine) {
  // A thread that has slept all this while is no part of the loop, and will wake.
  const auto sleeps = [since = machine.loops.last_look_at_polls.time](const auto& entry) {
    const Caller& caller = entry.second;
    return caller.function != nullptr && caller.until != kForever && caller.since < since;
  };
  return has_moved_since(machine.loops.last_look_at_polls, machine) ||
         machine.messages_under_way > 0 || on_any_node(machine, &Node::is_busy) ||
         on_any_node(machine, &Node::has_a_served_ring) ||
         std::ranges::any_of(machine.callers, sleeps);
}

bool gets_anywhere(Machine& machine) {
  return has_moved_since(machine.loops.last_look_at_lines, machine) ||
         machine.messages_under_way > 0 || on_any_node(machine, &Node::is_busy);
}

}  // namespace rc1000::platform
