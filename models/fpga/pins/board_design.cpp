// Runs a board design's RTL, and applies its outputs at the right simulated time.
#include "models/fpga/pins/board_design.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/units.h"
#include "models/fpga/logic/design_rules.h"
#include "models/fpga/probes/probes.h"

namespace rc1000::fpga {

BoardDesign::BoardDesign(const Design& design, const Context& context,
                         const rc1000_environment& environment, Picoseconds now)
    : context_(context),
      probe_(context_.probes.board_design ? &*context_.probes.board_design : nullptr),
      rtl_(design, environment),
      sram_(rtl_.design(), context),
      reached_(now) {
  if (probe_ != nullptr) probe_->loaded(design, rtl_, environment, context.shortcuts, now);
  BoardDesign::drive({}, now);
}

bool BoardDesign::has_external_effect() const {
  return pins_.control_taken != 0 || pins_.status_given != 0 ||
         pins_.bank_req != published_.bank_req || pins_.gpi != published_.gpi ||
         pins_.is_idle != published_.is_idle || sram_.has_violations();
}

void BoardDesign::run_through(Picoseconds time) {
  const std::uint32_t flags = context_.shortcuts ? 0 : RC1000_CLOCK_NO_IDLE_SKIP;
  while (!halted_ && effect_edge_ == kNever && reached_ < time) {
    reached_ = probe_ != nullptr ? probe_->clock(pins_, sram_.calls(), reached_, time, flags)
                                 : rtl_.clock(pins_, sram_.calls(), reached_, time, flags);
    if (rtl_.error() != nullptr) {
      failure_ = rtl_.error();
    } else if (!has_external_effect()) {
      continue;
    } else if (published_.is_idle != 0) {
      // This is detected only when idle edges are evaluated: without shortcuts, or for a waveform.
      failure_ = fmt::format(
          "it became active at {} with no change of input, although idle_o was high; hold "
          "idle_o low until it has nothing left to do",
          format_time(reached_));
      if (probe_ != nullptr) probe_->unloaded();
    }
    // A failure between two edges of the memory clock is reported at the second edge.
    const Clock& clock = context_.clocks.memory;
    effect_edge_ =
        reached_ > clock.tuned_at() ? clock.edge_after(reached_ - 1) : clock.edge_after(reached_);
  }
}

Logic::Effects BoardDesign::step(Picoseconds now) {
  run_through(now);
  if (effect_edge_ > context_.clocks.memory.edge_by(now)) return {};
  effect_edge_ = kNever;
  sram_.report_violations(last_control_);
  if (failure_.empty()) return publish(now);
  report_fault(context_.recorder, rtl_.design(), failure_, last_control_);
  halt(now);
  return {};
}

void BoardDesign::check_clock() {
  const Hertz core_clock = context_.clocks.core.rate();
  if (std::exchange(checked_core_clock_, core_clock) != core_clock) {
    check_core_clock(context_.recorder, rtl_.design(), core_clock);
  }
}

Logic::Effects BoardDesign::publish(Picoseconds now) {
  if (pins_.status_given != 0 || pins_.bank_req != 0 || pins_.gpi != 0) check_clock();
  Effects effects{.control_taken = pins_.control_taken != 0};
  if (effects.control_taken) status_cause_ = last_control_ = control_cause_;
  if ((pins_.bank_gnt & published_.bank_req & ~pins_.bank_req) != 0) {
    sram_.connect(pins_.bank_gnt & pins_.bank_req, now, last_control_);
    if (context_.recorder.active()) status_cause_ = sram_.finished_work();
  }
  if (pins_.status_given != 0) effects.status = pins_.status_data;
  effects.status_cause = status_cause_;
  pins_.control_taken = pins_.status_given = 0;
  published_ = pins_;
  return effects;
}

void BoardDesign::drive(const Inputs& inputs, Picoseconds now) {
  if (halted_) return;
  const auto& [memory, core, jitter] = context_.clocks;
  pins_.mclk = {memory.rate(), memory.tuned_at()};
  pins_.vclk = {core.rate(), core.tuned_at()};
  pins_.jitter = jitter;
  set_input(pins_.reset, inputs.reset);
  set_input(pins_.bank_gnt, inputs.bank_grant);
  set_input(pins_.control_valid, inputs.control.has_value());
  set_input(pins_.control_data, inputs.control.value_or(pins_.control_data));
  set_input(pins_.status_ready, inputs.status_ready);
  set_input(pins_.gpo, inputs.gpo);
  if (inputs.reset) pins_.bank_req = published_.bank_req = pins_.gpi = published_.gpi = 0;
  control_cause_ = inputs.control_cause;
  sram_.connect(pins_.bank_gnt & published_.bank_req, now, last_control_);
}

Edge BoardDesign::next_effect(Picoseconds now, Picoseconds steady_until) {
  if (idle()) return kNever;
  const Clock& clock = context_.clocks.memory;
  const Edge edge = clock.edge_by(now);
  if (context_.shortcuts) {
    run_through(std::min(steady_until, clock.time_of(inspection_after(edge))));
  }
  if (effect_edge_ != kNever) return effect_edge_;
  return reached_ > now ? clock.edge_after(reached_ - 1) : edge + 1;
}

void BoardDesign::finish() {
  rtl_.finish();
  if (!halted_ && rtl_.error() != nullptr)
    report_fault(context_.recorder, rtl_.design(), rtl_.error(), last_control_);
}

void BoardDesign::halt(Picoseconds now) {
  halted_ = true;
  effect_edge_ = kNever;
  published_ = {};
  sram_.connect(0, now, {});
  if (probe_ != nullptr) probe_->unloaded();
}

}  // namespace rc1000::fpga
