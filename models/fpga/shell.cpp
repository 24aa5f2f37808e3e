// The shell's clocked behaviour. Its commands are in shell_commands.cpp.
#include "models/fpga/shell.h"

#include <algorithm>
#include <utility>

namespace rc1000::fpga {
namespace {

constexpr unsigned kResetFifoDepth = 4;
constexpr unsigned kResetAccessCycles = 1;

// While the datapath is awake, it is looked at every so many memory edges. That bounds a stretch,
// and puts the news of a failure at the same edge with and without shortcuts.
constexpr Edge kInspectionEdges = 4096;

std::vector<Lane> lanes_on(std::span<BankPort* const> banks, const Clocks& clocks,
                           std::deque<LaneProbe>& probes) {
  std::vector<Lane> lanes;
  lanes.reserve(banks.size());
  for (BankPort* bank : banks) {
    lanes.emplace_back(*bank, clocks, probes.empty() ? nullptr : &probes[lanes.size()]);
  }
  return lanes;
}

}  // namespace

Shell::Shell(const Design& design, std::span<BankPort* const> banks, const Clocks& clocks,
             Picoseconds now, bool shortcuts, Probes& probes)
    : clocks_(clocks),
      shortcuts_(shortcuts),
      commands_(probes.commands),
      lanes_(lanes_on(banks.first(design->lanes), clocks, probes.lanes)),
      core_(design, lanes_, clocks, now, shortcuts, probes.datapath ? &*probes.datapath : nullptr),
      edge_(clocks.memory.edge_by(now)) {
  reset(now);
}

void Shell::reset(Picoseconds now) {
  for (Lane& lane : lanes_) lane.stop(now);
  core_.reset(now);
  command_.clear();
  reply_.clear();
  fifo_depth_ = kResetFifoDepth;
  access_cycles_ = kResetAccessCycles;
  has_key_ = false;
  awake_ = true;
  armed_ = waiting_ = working_ = finished_ = 0;
  any_lane_timer_ = {};
  lane_timers_ = {};
}

Edge Shell::next_effect() const {
  const bool sends = inputs.status_ready && (!reply_.empty() || finished_ != 0);
  const bool takes = inputs.control && reply_.empty();
  const bool starts = (waiting_ & inputs.bank_grant) != 0;
  if (sends || takes || starts) return edge_ + 1;
  if (!awake_) return kNever;
  if (!shortcuts_) return edge_ + 1;

  Edge next = edge_ - edge_ % kInspectionEdges + kInspectionEdges;
  for (const Lane& lane : lanes_) {
    if (lane.running()) next = std::min(next, lane.earliest_finish(edge_));
  }
  return next;
}

Shell::Effects Shell::run_through(Picoseconds time) {
  const Edge due = next_effect();
  core_.run_through(time);
  edge_ = clocks_.memory.edge_by(time);
  return edge_ >= due ? step(time) : Effects{};
}

// One edge of the control logic. As in hardware, each part sees what the others held before it.
Shell::Effects Shell::step(Picoseconds time) {
  Effects effects;
  effects.control_taken = inputs.control && reply_.empty();
  if (inputs.status_ready && !reply_.empty()) {
    effects.status = reply_.front();
    effects.status_cause = command_cause_;
    reply_.pop_front();
  } else if (inputs.status_ready && finished_ != 0) {
    effects.status = RC1000_SHELL_DONE | std::exchange(finished_, 0);
    effects.status_cause = finish_cause_;
  }
  follow_lanes(effects);
  if (edge_ % kInspectionEdges == 0) inspect_datapath(effects, time);
  awake_ = awake_ || effects.lane_started || effects.control_taken;
  run_timers();
  if (effects.control_taken) take(inputs.control.value_or(0), time);
  return effects;
}

void Shell::follow_lanes(Effects& effects) {
  for (unsigned number = 0; number < lanes_.size(); ++number) {
    const unsigned bit = 1U << number;
    if ((working_ & bit) != 0 && !lanes_[number].running()) {
      working_ &= ~bit;
      finished_ |= bit;
      finish_cause_ = runs_[number];
    }
    if ((waiting_ & inputs.bank_grant & bit) != 0) {
      waiting_ &= ~bit;
      working_ |= bit;
      runs_[number] = lanes_[number].start({blocks_[number], fifo_depth_, access_cycles_}, edge_,
                                           start_causes_[number]);
      effects.lane_started = true;
    }
  }
}

void Shell::run_timers() {
  any_lane_timer_.run(working_ != 0, edge_);
  for (unsigned number = 0; number < lanes_.size(); ++number) {
    lane_timers_[number].run((working_ >> number & 1U) != 0, edge_);
  }
}

void Shell::inspect_datapath(Effects& effects, Picoseconds time) {
  if (!halted_ && datapath().error() != nullptr) {
    for (Lane& lane : lanes_) lane.stop(time);
    waiting_ = working_ = 0;
    halted_ = effects.halted = true;
    reply_.push_back(RC1000_SHELL_ERROR | RC1000_SHELL_DESIGN_FAULT);
  }
  awake_ = !halted_ && (working_ != 0 || !core_.at_rest());
}

}  // namespace rc1000::fpga
