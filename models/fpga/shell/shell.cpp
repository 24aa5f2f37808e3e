// The shell's clocked behaviour. Its commands are in shell_commands.cpp.
#include "models/fpga/shell/shell.h"

#include <algorithm>
#include <utility>

#include "base/bits.h"
#include "models/fpga/logic/design_rules.h"
#include "models/fpga/probes/probes.h"
#include "models/fpga/shell/core_domain.h"
#include "models/fpga/shell/fast_engine.h"
#include "models/tlm/reporting.h"
#include "models/tlm/written_words.h"

namespace rc1000::fpga {
namespace {

constexpr unsigned kResetFifoDepth = 4;
constexpr unsigned kResetAccessCycles = 1;

std::unique_ptr<Engine> engine_for(const Design& design, const Context& context, Picoseconds now) {
  if (context.fast) return std::make_unique<FastEngine>(design, context);
  return std::make_unique<CoreDomain>(design, context, now);
}

}  // namespace

Shell::Shell(const Design& design, const Context& context, Picoseconds now)
    : context_(context),
      commands_(context_.probes.commands),
      design_(design),
      engine_(engine_for(design, context_, now)),
      edge_(context_.clocks.memory.edge_by(now)) {
  reset(now);
}

void Shell::stop_lanes(Picoseconds now) {
  engine_->stop_lanes(now);
  waiting_ = working_ = 0;
}

void Shell::reset(Picoseconds now) {
  stop_lanes(now);
  engine_->enter_reset(now);
  resetting_ = awake_ = true;
  command_.clear();
  command_complete_ = false;
  reply_.clear();
  fifo_depth_ = kResetFifoDepth;
  access_cycles_ = kResetAccessCycles;
  has_key_ = false;
  armed_ = finished_ = 0;
  any_lane_timer_ = {};
  lane_timers_ = {};
}

void Shell::halt(Picoseconds now) {
  stop_lanes(now);
  run_timers();
  engine_->halt();
  halted_ = true;
  awake_ = false;
}

void Shell::finish() {
  engine_->finish();
  const std::string failure = engine_->failure();
  if (!halted_ && !failure.empty())
    report_fault(context_.recorder, *design_, failure, command_cause_);
}

void Shell::drive(const Inputs& inputs, Picoseconds now) {
  if (inputs.reset && !inputs_.reset) reset(now);
  if (inputs.reset != inputs_.reset) {
    released_at_ = inputs.reset ? kNever : context_.clocks.into_memory(edge_);
  }
  inputs_ = inputs;
  const auto& [memory, core, jitter] = context_.clocks;
  if (working_ == 0 || (memory.tuned_at() != now && core.tuned_at() != now)) return;
  engine_->retuned(now);
  check_ratings();
}

Edge Shell::next_effect(Picoseconds /*now*/, Picoseconds /*steady_until*/) {
  return next_busy_edge();
}

Edge Shell::next_busy_edge() const {
  const bool sends = inputs_.status_ready && (!reply_.empty() || finished_ != 0);
  const bool may_take = inputs_.control && reply_.empty();
  const bool starts = (waiting_ & inputs_.bank_grant) != 0;
  const bool may_leave_reset = resetting_ && !inputs_.reset && !halted_;
  if (sends || may_take || starts || command_complete_ || may_leave_reset) return edge_ + 1;
  if (!awake_ || halted_) return kNever;
  if (!context_.shortcuts) return edge_ + 1;

  Edge next = inspection_after(edge_);
  for (unsigned lane = 0; lane < design_->lanes; ++lane) {
    if (engine_->running(lane)) next = std::min(next, engine_->earliest_finish(lane, edge_));
  }
  return next;
}

void Shell::run_through(Picoseconds time) {
  engine_->run_through(time);
  edge_ = context_.clocks.memory.edge_by(time);
}

Logic::Effects Shell::step(Picoseconds now) {
  const Edge due = next_busy_edge();
  run_through(now);
  return edge_ >= due ? clock_control(now) : Effects{};
}

// One edge of the control logic. As in hardware, each part reads the state that the other parts had
// before the edge.
Logic::Effects Shell::clock_control(Picoseconds now) {
  const bool answered = engine_->answered_at() <= edge_;
  const bool ready = (halted_ || (answered && !resetting_)) && !command_complete_ && reply_.empty();
  const unsigned granted = waiting_ & inputs_.bank_grant;

  Effects effects{.control_taken = inputs_.control && ready};
  if (inputs_.status_ready && !reply_.empty()) {
    effects.status = reply_.front();
    effects.status_cause = command_cause_;
    reply_.pop_front();
  } else if (inputs_.status_ready && finished_ != 0) {
    effects.status = RC1000_SHELL_DONE | std::exchange(finished_, 0);
    effects.status_cause = finish_cause_;
  }
  if (resetting_ && answered && released_at_ <= edge_) {
    resetting_ = false;
    engine_->leave_reset(now);
    awake_ = true;
  }
  if (command_complete_) complete_command(now);
  follow_lanes(granted & waiting_);
  if (edge_ % kInspectionEdges == 0) inspect_datapath(now);
  run_timers();
  if (effects.control_taken) take(inputs_.control.value_or(0), now);
  return effects;
}

void Shell::follow_lanes(unsigned starting) {
  for (unsigned number = 0; number < design_->lanes; ++number) {
    const unsigned bit = 1U << number;
    if ((working_ & bit) != 0 && !engine_->running(number)) {
      working_ &= ~bit;
      finished_ |= bit;
      finish_cause_ = runs_[number];
    }
    if ((starting & bit) == 0) continue;
    check_input(number);
    runs_[number] = engine_->start_lane(number, {blocks_[number], fifo_depth_, access_cycles_},
                                        edge_, start_causes_[number]);
  }
  if (starting == 0) return;
  waiting_ &= ~starting;
  working_ |= starting;
  awake_ = true;
  check_ratings();
}

// Reports input that was never written, and then marks it as written, because the lane overwrites
// every block that it reads.
void Shell::check_input(unsigned lane) const {
  if (context_.written == nullptr) return;
  const std::uint64_t first = std::uint64_t{lane} * RC1000_CARD_BANK_BYTES;
  const std::uint64_t bytes = std::uint64_t{blocks_[lane]} * RC1000_BLOCK_BYTES;
  const auto gap = context_.written->first_gap(first, bytes);
  if (!gap) return;
  flag(context_.recorder,
       WrittenWords::never_written("the FPGA read", *gap, "CONTROL.DATA", start_causes_[lane]));
  context_.written->add(first, bytes);
}

void Shell::check_ratings() const {
  check_core_clock(context_.recorder, *design_, context_.clocks.core.rate());
  check_access_time(context_.recorder, context_.clocks.memory.rate(), access_cycles_);
}

void Shell::run_timers() {
  any_lane_timer_.run(working_ != 0, edge_);
  for (unsigned number = 0; number < design_->lanes; ++number) {
    lane_timers_[number].run(has_bit(working_, number), edge_);
  }
}

// Failures are checked only here, so that they are reported at the same edge with and without
// shortcuts.
void Shell::inspect_datapath(Picoseconds now) {
  if (halted_) return;
  const std::string failure = engine_->failure();
  awake_ = working_ != 0 || !engine_->idle();
  if (failure.empty()) return;
  halt(now);
  reply_.push_back(RC1000_SHELL_ERROR | RC1000_SHELL_DESIGN_FAULT);
  report_fault(context_.recorder, *design_, failure, command_cause_);
}

}  // namespace rc1000::fpga
