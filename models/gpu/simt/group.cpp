#include "models/gpu/simt/group.h"

#include <fmt/core.h>

#include <algorithm>

namespace rc1000::simt {
namespace {

// A warp that waits for another in a loop must let it run.
constexpr std::uint64_t kStepsInATurn = 4096;
constexpr unsigned kSpinningLocks = 3;
// Shared and private memory start with this byte, so that a kernel cannot rely on zeros.
constexpr std::uint8_t kUninitialisedByte = 0xCD;

void set_lane(Warp& warp, const Value& value, unsigned lane, std::uint64_t bits) {
  if (value.is_wide) {
    warp.wide[value.row][lane] = bits;
  } else {
    warp.narrow[value.row][lane] = static_cast<std::uint32_t>(bits);
  }
}

Mask true_lanes(const Row<std::uint32_t>& row) {
  Mask lanes = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane)
    lanes |= kLaneBits[lane] & -static_cast<Mask>(row[lane] != 0);
  return lanes;
}

void add_path(Warp& warp, BlockId block, Mask lanes) {
  if (lanes == 0) return;
  auto place = warp.waiting.end();
  while (place != warp.waiting.begin() && place[-1].block <= block) --place;
  if (place != warp.waiting.end() && place->block == block) {
    place->mask |= lanes;
  } else {
    warp.waiting.insert(place, {block, lanes});
  }
}

unsigned first_item(const Warp& warp, Mask lanes) {
  return warp.number * kLanes + std::countr_zero(lanes);
}

}  // namespace

Group::Group(const Grid& grid, Effects& effects)
    : grid_(grid),
      effects_(effects),
      warps_(grid.launch.group_warps()),
      states_(warps_.size()),
      shared_(grid.space.shared_bytes()),
      private_(warps_.size() * kLanes * grid.kernel.private_bytes),
      races_(grid.space.shared_bytes(), grid.kernel.shared_granule) {
  const Kernel& kernel = grid.kernel;
  for (unsigned number = 0; number < warps_.size(); ++number) {
    Warp& warp = warps_[number];
    warp.narrow.resize(kernel.rows[0]);
    warp.wide.resize(kernel.rows[1]);
    warp.group = this;
    warp.number = number;
    warp.population =
        kAllLanes >> (kLanes - std::min(kLanes, grid.launch.group_items() - number * kLanes));
    warp.private_memory = private_.data() + std::size_t{number} * kLanes * kernel.private_bytes;
    for (const ValueId id : kernel.constants) {
      for (unsigned lane = 0; lane < kLanes; ++lane)
        set_lane(warp, kernel.values[id], lane,
                 constant_value(kernel.values[id], number * kLanes + lane));
    }
  }
  for (const ValueId id : kernel.constants) {
    const Value& value = kernel.values[id];
    if (value.kind == Value::Kind::kSpecial && value.bits / 3 == kGroupId / 3)
      group_ids_.push_back(&value);
  }
}

Size Group::local_id_of(unsigned item) const {
  const Size& size = grid_.launch.group_size;
  return {item % size[0], item / size[0] % size[1], item / size[0] / size[1]};
}

std::uint64_t Group::constant_value(const Value& value, unsigned item) const {
  if (value.kind == Value::Kind::kImmediate) return value.bits;
  if (value.kind == Value::Kind::kParameter) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &grid_.space.parameters()[value.bits], value.bytes);
    const unsigned unused = 64 - 8 * value.bytes;
    return value.is_signed ? static_cast<std::int64_t>(bits << unused) >> unused : bits;
  }
  const Launch& launch = grid_.launch;
  const Size specials[] = {local_id_of(item), id_,           launch.group_size,
                           launch.groups,     launch.offset, {launch.dimensions}};
  return specials[value.bits / 3][value.bits % 3];
}

void Group::start(std::uint64_t index, const std::function<WarpObserver*(unsigned)>& observer_of) {
  const Size& groups = grid_.launch.groups;
  index_ = index;
  id_ = {static_cast<std::uint32_t>(index % groups[0]),
         static_cast<std::uint32_t>(index / groups[0] % groups[1]),
         static_cast<std::uint32_t>(index / groups[0] / groups[1])};
  std::ranges::fill(shared_, kUninitialisedByte);
  std::ranges::fill(private_, kUninitialisedByte);
  std::ranges::fill(states_, State::kRunning);
  for (Warp& warp : warps_) {
    for (const Value* value : group_ids_) warp.narrow[value->row].fill(id_[value->bits % 3]);
    for (const ValueId id : grid_.kernel.uninitialised) {
      for (unsigned lane = 0; lane < kLanes; ++lane)
        set_lane(warp, grid_.kernel.values[id], lane, 0);
    }
    warp.waiting.assign(1, {0, warp.population});
    warp.steps = warp.work = warp.failed_locks = 0;
    warp.observer = observer_of ? observer_of(warp.number) : nullptr;
  }
  races_.start_interval(grid_.limits.detects_races && warps_.size() > 1 &&
                        grid_.kernel.blocks.front().precedes_shared_store);
}

bool Group::advance() {
  for (Warp& warp : warps_) {
    const std::uint64_t before = warp.steps;
    if (states_[warp.number] == State::kRunning) states_[warp.number] = run(warp);
    effects_.steps += warp.steps - before;
    if (warp.work > effects_.long_warp && warp.observer == nullptr) {
      if (effects_.is_speculative) throw Halt{};
      warp.observer = effects_.observe_long_warp();
    }
  }
  if (std::ranges::count(states_, State::kRunning) != 0) return false;
  if (std::ranges::count(states_, State::kAtBarrier) != 0) {
    release_barrier();
    return false;
  }
  Workload::Group finished{index_};
  for (const Warp& warp : warps_) {
    if (warp.observer != nullptr) warp.observer->finish();
    finished.work += warp.work;
    finished.longest_warp = std::max(finished.longest_warp, warp.work);
  }
  effects_.workload.add(finished);
  return true;
}

Group::State Group::run(Warp& warp) {
  const Kernel& kernel = grid_.kernel;
  for (const std::uint64_t end = warp.steps + kStepsInATurn; !warp.waiting.empty();) {
    if (warp.steps >= end) return State::kRunning;
    auto path = warp.waiting.end() - 1;
    if (warp.failed_locks >=
        kSpinningLocks) {  // the lock's holder must run, in this warp or another
      warp.failed_locks = kSpinningLocks - 1;
      if (path == warp.waiting.begin() || kernel.blocks[path[-1].block].end == Block::End::kBarrier)
        return State::kRunning;
      --path;
    }
    warp.block = path->block;
    warp.mask = path->mask;
    warp.waiting.erase(path);
    const Block& block = kernel.blocks[warp.block];
    const bool is_observed =
        warp.observer != nullptr && warp.observer->enter(warp.block, warp.mask);
    if (is_observed) {
      run_observed(block, warp);
    } else {
      for (const Step& step : block.steps) step.run(step, warp);
    }
    warp.steps += block.steps.size() + 1;
    warp.work += block.work;

    Mask taken = 0;
    if (block.end == Block::End::kBranch) {
      taken = true_lanes(warp.narrow[kernel.values[block.condition].row]) & warp.mask;
      add_path(warp, block.taken, taken);
    }
    if (is_observed) warp.observer->leave(taken);
    if (block.end == Block::End::kTrap) {
      report(Rule::kGpuFault, block.location, [&] {
        return name_of(first_item(warp, warp.mask)) +
               " reaches a trap, or code whose behaviour the compiler found to be undefined";
      });
    } else if (block.end != Block::End::kExit) {
      add_path(warp, block.next, warp.mask & ~taken);
    }
    if (block.end == Block::End::kBarrier) {
      arrive(block, warp);
      return State::kAtBarrier;
    }
  }
  return State::kFinished;
}

void Group::run_observed(const Block& block, Warp& warp) {
  for (const Operation& operation : block.operations) {
    const Step& step = operation.step;
    if (operation.accesses_memory()) {
      Row<Address> addresses = warp.narrow[step.operands[0]];
      for (Address& address : addresses) address += step.offset;
      warp.observer->access(operation, addresses, warp.mask);
    }
    step.run(step, warp);
  }
}

void Group::arrive(const Block& block, const Warp& warp) {
  if (warp.mask == warp.population) return;
  report(Rule::kKernelDivergentBarrier, block.location, [&] {
    return fmt::format("{} reaches a barrier, and {} of the same work-group does not",
                       name_of(first_item(warp, warp.mask)),
                       name_of(first_item(warp, warp.population & ~warp.mask)));
  });
}

void Group::release_barrier() {
  const Warp& first = warps_[std::ranges::find(states_, State::kAtBarrier) - states_.begin()];
  const std::vector<Block>& blocks = grid_.kernel.blocks;
  const Location& location = blocks[first.block].location;
  bool may_write = false;
  for (const Warp& warp : warps_) {
    const bool has_finished = states_[warp.number] == State::kFinished;
    const Block& block = blocks[warp.block];
    if (has_finished || warp.block != first.block) {
      report(Rule::kKernelDivergentBarrier, location, [&] {
        return fmt::format(
            "{} reaches a barrier, and {} of the same work-group {}",
            name_of(first_item(first, first.mask)), name_of(first_item(warp, warp.mask)),
            has_finished ? "has returned"
                         : "waits at another, at " + grid_.kernel.site_of(block.location));
      });
    }
    if (has_finished) continue;
    states_[warp.number] = State::kRunning;
    may_write |= blocks[block.next].precedes_shared_store;
  }
  races_.start_interval(grid_.limits.detects_races && warps_.size() > 1 && may_write);
}

void Group::report_endless() {
  const Warp& warp = warps_[std::ranges::find(states_, State::kRunning) - states_.begin()];
  report(Rule::kKernelEndless, grid_.kernel.blocks[warp.block].location, [&] {
    return fmt::format(
        "{} is still running after {} warp instructions in which no work-group finished",
        name_of(first_item(warp, warp.mask)), grid_.limits.instructions);
  });
  throw Halt{};
}

std::string Group::name_of(unsigned item) const {
  const Launch& launch = grid_.launch;
  Size id = local_id_of(item);
  for (unsigned axis = 0; axis < 3; ++axis)
    id[axis] += id_[axis] * launch.group_size[axis] + launch.offset[axis];
  if (launch.dimensions == 1) return fmt::format("work-item {}", id[0]);
  if (launch.dimensions == 2) return fmt::format("work-item ({}, {})", id[0], id[1]);
  return fmt::format("work-item ({}, {}, {})", id[0], id[1], id[2]);
}

void Group::report(Rule rule, const Location& location,
                   const std::function<std::string()>& message) {
  if (effects_.is_speculative) throw Halt{};
  if (std::ranges::none_of(effects_.violations, [&](const KernelViolation& earlier) {
        return earlier.rule == rule && earlier.location == location;
      })) {
    effects_.violations.push_back(
        {rule, location, fmt::format("in kernel {}, {}", grid_.kernel.name, message())});
  }
  if (std::ranges::count(grid_.limits.tolerated, rule) == 0) throw Halt{};
}

}  // namespace rc1000::simt
