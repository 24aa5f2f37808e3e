#include "models/gpu/fermi/multiprocessors.h"

#include <utility>

namespace rc1000::fermi {
namespace {

using simt::Role, simt::Space, simt::Unit;
using End = simt::Block::End;

// Most instructions of a longer sequence, such as a division, wait for an earlier one.
constexpr unsigned kLongSequence = 5;
constexpr Cycles kLongSequenceInterval = 12;

unsigned length_of(const Instruction& instruction) {
  return instruction.cost.count + instruction.cost.extra;
}

bool can_pair(const Instruction& instruction) {
  return length_of(instruction) == 1 && instruction.cost.unit != Unit::kControl &&
         instruction.cost.unit != Unit::kDouble && !instruction.is_free();
}

}  // namespace

Multiprocessors::Multiprocessors(const Card& card, const MachineCode& code,
                                 unsigned resident_groups, unsigned group_warps)
    : card_(card),
      code_(code),
      memory_(card),
      multiprocessors_(card.multiprocessors),
      groups_(std::size_t{card.multiprocessors} * resident_groups),
      lines_(code.lines.size()) {
  for (std::uint32_t group = 0; group < groups_.size(); ++group) {
    vacant_.push_back(group);
    for (unsigned warp = 0; warp < group_warps; ++warp) {
      warps_.push_back(
          {.group = group,
           .multiprocessor = group % card.multiprocessors,
           .scheduler = (group / card.multiprocessors * group_warps + warp) % kSchedulers});
    }
  }
}

void Multiprocessors::dispatch(GroupTrace trace) {
  while (vacant_.empty()) advance();
  const std::uint32_t place = vacant_.front();
  vacant_.pop_front();
  ResidentGroup& group = groups_[place];
  group = {.trace = std::move(trace)};
  group.running = group.trace.size();
  for (std::uint32_t i = 0; i < group.trace.size(); ++i) {
    const std::uint32_t number = place * group.trace.size() + i;
    ResidentWarp& warp = warps_[number];
    warp.trace = &group.trace[i];
    warp.visit = 0;
    warp.scoreboard.assign(code_.slots, {});

    enter_block(warp);
    schedule(number, multiprocessors_[warp.multiprocessor].launcher.reserve(now_, kWarpLaunch));
  }
}

void Multiprocessors::drain() {
  while (!wakeups_.empty()) advance();
  now_ = std::max(now_, memory_.drained());
}

void Multiprocessors::advance() {
  const auto [time, number] = wakeups_.top();
  wakeups_.pop();
  now_ = time;
  if (number >= warps_.size()) {
    vacant_.push_back(number - warps_.size());
  } else if (warps_[number].next == warps_[number].last) {
    end_block(number);
  } else {
    issue(number);
  }
}

void Multiprocessors::enter_block(ResidentWarp& warp) {
  warp.next = nullptr;
  if (warp.visit == warp.trace->visits.size()) return;
  const std::vector<Instruction>& instructions =
      code_.blocks[warp.trace->visits[warp.visit].block].instructions;
  warp.next = &instructions.front();
  warp.last = &instructions.back();
}

void Multiprocessors::leave_block(ResidentWarp& warp) {
  work_ += code_.blocks[warp.trace->visits[warp.visit++].block].work;
  enter_block(warp);
}

Multiprocessors::Pending Multiprocessors::operands_of(const ResidentWarp& warp) const {
  Pending latest;
  for (unsigned i = 0; i < warp.next->source_count; ++i) {
    const Pending& source = warp.scoreboard[warp.next->sources[i]];
    if (source.ready > latest.ready) latest = source;
  }
  return latest;
}

// The result of a free instruction is ready when its operands are.
void Multiprocessors::skip_free_instructions(ResidentWarp& warp) {
  for (; warp.next != warp.last && warp.next->is_free(); ++warp.next) {
    const Pending operands = operands_of(warp);
    for (unsigned i = 0; i < warp.next->result_count; ++i)
      warp.scoreboard[warp.next->results[i]] = operands;
  }
}

void Multiprocessors::schedule(std::uint32_t number, Cycles earliest) {
  ResidentWarp& warp = warps_[number];
  for (; warp.next != nullptr; leave_block(warp)) {
    skip_free_instructions(warp);
    if (warp.next == warp.last &&
        code_.blocks[warp.trace->visits[warp.visit].block].end == End::kJump)
      continue;
    const Pending operands = operands_of(warp);
    if (operands.ready > earliest)
      lines_[operands.line].events[kStallCycles] += operands.ready - earliest;
    wakeups_.emplace(std::max(earliest, operands.ready), number);
    return;
  }
  finish_warp(warp, earliest);
}

void Multiprocessors::issue(std::uint32_t number) {
  ResidentWarp& warp = warps_[number];
  const Instruction& first = *warp.next;
  const Cycles slots = length_of(first) * kIssueSlot;
  lines_[first.line].busy[kIssue] += slots;
  const Cycles start =
      multiprocessors_[warp.multiprocessor].schedulers[warp.scheduler].reserve(now_, slots);
  Cycles entered = execute(warp, start);
  skip_free_instructions(warp);
  const Instruction& second = *warp.next;
  if (card_.issues_pairs() && can_pair(first) && can_pair(second) &&
      operands_of(warp).ready <= start &&
      (first.cost.unit != second.cost.unit || first.cost.unit == Unit::kArithmetic)) {
    entered = std::max(entered, execute(warp, start));
  }
  lines_[first.line].events[kStallCycles] += entered + kWarpIssueInterval - now_;
  schedule(number, entered + kWarpIssueInterval);
}

Cycles Multiprocessors::use_unit(const ResidentWarp& warp, Resource unit, Cycles service) {
  lines_[warp.next->line].busy[unit] += service;
  return multiprocessors_[warp.multiprocessor].units[unit].reserve(now_, service);
}

Cycles Multiprocessors::execute(ResidentWarp& warp, Cycles start) {
  const Instruction& instruction = *warp.next;
  const simt::Cost& cost = instruction.cost;
  const unsigned length = length_of(instruction);
  Counters& counters = lines_[instruction.line];
  counters.events[kInstructions] += length;
  counters.events[kLaneInstructions] +=
      length * std::popcount(warp.trace->visits[warp.visit].lanes);

  const auto use = [&](Resource unit, unsigned count, unsigned lanes) {
    if (count != 0)
      start =
          std::max(start, use_unit(warp, unit, static_cast<Cycles>(count * simt::kLanes) / lanes));
  };
  Cycles done = 0;
  if (cost.unit == Unit::kMemory) {
    start = access_memory(warp, start, done);
  } else if (cost.unit == Unit::kControl) {  // a fence
    start = std::max(start, warp.stores_done);
  } else {
    // The multiplier and the double-precision unit are groups of the ordinary lanes.
    use(kArithmeticUnits, cost.unit == Unit::kSpecial ? cost.extra : length, card_.lanes);
    if (cost.unit == Unit::kMultiplier) use(kMultiplierUnits, cost.count, kMultiplierLanes);
    if (cost.unit == Unit::kDouble) use(kDoubleUnits, cost.count, card_.double_lanes);
    if (cost.unit == Unit::kSpecial) use(kSpecialUnits, cost.count, card_.special_lanes());
    start += (length - 1) * (length < kLongSequence ? kWarpIssueInterval : kLongSequenceInterval);
    done = start + kArithmeticLatency;
  }
  for (unsigned i = 0; i < instruction.result_count; ++i)
    warp.scoreboard[instruction.results[i]] = {done, instruction.line};
  ++warp.next;
  return start;
}

Cycles Multiprocessors::access_memory(ResidentWarp& warp, Cycles start, Cycles& done) {
  const Instruction& instruction = *warp.next;
  auto& events = lines_[instruction.line].events;
  if (instruction.access == Instruction::kNoAccess) {
    ++events[kPrivateAccesses];
    return std::max(start, use_unit(warp, kLoadStoreUnit, kPass));
  }
  const WarpTrace& trace = *warp.trace;
  const WarpTrace::Access& access =
      trace.accesses[trace.visits[warp.visit].first_access + instruction.access];
  if (access.space == Space::kGlobal || access.space == Space::kPrivate)
    return access_lines(warp, access, start, done);

  const bool is_shared = access.space == Space::kShared;
  ++events[is_shared ? kSharedAccesses : kConstantAccesses];
  events[is_shared ? kBankConflicts : kConstantReplays] += access.passes - access.least_passes;
  // An atomic operation is a loop of a locking load and a store, until every lane has had its turn.
  const Cycles service = access.passes * std::max(1, 2 * access.collisions) * kPass;
  start = std::max(start, use_unit(warp, kLoadStoreUnit, service)) + service - kPass +
          access.collisions * kSharedAtomicLatency;
  done = start + kSharedLatency;
  return start;
}

Cycles Multiprocessors::access_lines(ResidentWarp& warp, const WarpTrace::Access& access,
                                     Cycles start, Cycles& done) {
  const Instruction& instruction = *warp.next;
  Counters& counters = lines_[instruction.line];
  const bool is_private = access.space == Space::kPrivate;
  ++counters.events[is_private ? kPrivateAccesses : kGlobalAccesses];
  if (!is_private) {
    counters.events[kTransactions] += access.passes;
    counters.events[kLeastTransactions] += access.least_passes;
  }
  // Each warp's private memory has its own lines, beyond those of device memory.
  const std::uint64_t base =
      is_private ? static_cast<std::uint64_t>(&warp - warps_.data() + 1) << 32 : 0;
  for (const WarpTrace::Line& line :
       std::span(warp.trace->lines).subspan(access.first_line, access.passes)) {
    start = std::max(start, use_unit(warp, kLoadStoreUnit, kPass));
    const MemorySystem::Request request{
        warp.multiprocessor, base + line.number, line.sectors, now_, start, counters};
    const MemorySystem::Reply reply = instruction.role == Role::kLoad ? memory_.load(request)
                                      : instruction.role == Role::kAtomic
                                          ? memory_.update_atomically(request, access.collisions)
                                      : is_private ? memory_.store_private(request)
                                                   : memory_.store(request);
    multiprocessors_[warp.multiprocessor].units[kLoadStoreUnit].block_until(reply.accepted);
    start = std::max(start, reply.accepted);
    done = std::max(done, reply.done);
  }
  if (instruction.role != Role::kLoad) warp.stores_done = std::max(warp.stores_done, done);
  return start;
}

void Multiprocessors::end_block(std::uint32_t number) {
  ResidentWarp& warp = warps_[number];
  const WarpTrace::Visit& visit = warp.trace->visits[warp.visit];
  const MachineBlock& block = code_.blocks[visit.block];
  Counters& counters = lines_[warp.next->line];
  const bool is_predicated = warp.next->is_free();
  const bool diverges = visit.taken != 0 && visit.taken != visit.lanes;
  // A divergent branch needs a further instruction to reconverge.
  const unsigned length =
      !is_predicated ? (diverges ? 2 : 1)
                     : (visit.taken == 0 ? block.predicated_if_taken : 0) +
                           (visit.taken == visit.lanes ? block.predicated_if_not_taken : 0);
  counters.events[kInstructions] += length;
  counters.events[kLaneInstructions] += length * std::popcount(visit.lanes);
  counters.busy[kIssue] += length * kIssueSlot;
  Queue& scheduler = multiprocessors_[warp.multiprocessor].schedulers[warp.scheduler];
  const Cycles start = length == 0 ? now_ : scheduler.reserve(now_, length * kIssueSlot);
  leave_block(warp);

  if (block.end == End::kBarrier) {
    ResidentGroup& group = groups_[warp.group];
    group.at_barrier.push_back(number);
    group.latest = std::max({group.latest, start, warp.stores_done});
    counters.events[kStallCycles] += kBarrierLatency;
    return release_if_complete(group);
  }
  const Cycles latency = length * (is_predicated ? kWarpIssueInterval : kBranchLatency);
  if (block.end == End::kBranch) {
    ++counters.events[kBranches];
    counters.events[kDivergentBranches] += diverges ? 1 : 0;
    counters.events[kStallCycles] += latency;
  }
  schedule(number, start + latency);
}

void Multiprocessors::finish_warp(ResidentWarp& warp, Cycles time) {
  ResidentGroup& group = groups_[warp.group];
  group.latest = std::max({group.latest, time, warp.stores_done});
  if (--group.running == 0) {
    wakeups_.emplace(group.latest + kGroupReplacement, warps_.size() + warp.group);
  } else {
    release_if_complete(group);
  }
}

void Multiprocessors::release_if_complete(ResidentGroup& group) {
  if (group.at_barrier.size() != group.running) return;
  const Cycles released = group.latest + kBarrierLatency;
  for (const std::uint32_t number : std::exchange(group.at_barrier, {})) schedule(number, released);
}

}  // namespace rc1000::fermi
