#include "models/fpga/pins/board_design.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/units.h"
#include "models/fpga/logic/design_rules.h"
#include "models/fpga/probes/probes.h"

namespace rc1000::fpga {

BoardDesign::BoardDesign(const Design& design, const Context& context, Picoseconds now)
    : around_(context),
      probe_(around_.probes.board_design ? &*around_.probes.board_design : nullptr),
      rtl_(design, around_.environment),
      sram_(rtl_.design(), context),
      reached_(now) {
  if (probe_ != nullptr) probe_->loaded(design, around_.environment.seed, now);
  drive({}, now);
}

bool BoardDesign::has_news() const {
  return pins_.control_taken != 0 || pins_.status_given != 0 || pins_.bank_req != shown_.bank_req ||
         pins_.gpi != shown_.gpi || pins_.resting != shown_.resting || sram_.has_violations();
}

void BoardDesign::run_through(Picoseconds time) {
  const std::uint32_t flags = around_.shortcuts ? 0 : RC1000_CLOCK_NEVER_REST;
  while (!halted_ && news_at_ == kNever && reached_ < time) {
    reached_ = probe_ != nullptr ? probe_->clock(rtl_, pins_, sram_.calls(), reached_, time, flags)
                                 : rtl_.clock(pins_, sram_.calls(), reached_, time, flags);
    if (rtl_.error() != nullptr) {
      failure_ = rtl_.error();
    } else if (!has_news()) {
      continue;
    } else if (shown_.resting != 0) {
      // Only where resting edges are evaluated after all: without shortcuts, or in a waveform.
      failure_ = fmt::format(
          "it went on by itself at {}, though idle_o had promised that nothing would change; hold "
          "idle_o low until it has nothing left to do",
          format_time(reached_));
      if (probe_ != nullptr) probe_->unloaded();
    }
    // A failure between two edges of the memory clock comes to light at the second.
    const Clock& clock = around_.clocks.memory;
    news_at_ =
        reached_ > clock.tuned_at() ? clock.edge_after(reached_ - 1) : clock.edge_after(reached_);
  }
}

Logic::Effects BoardDesign::step(Picoseconds now) {
  run_through(now);
  if (news_at_ > around_.clocks.memory.edge_by(now)) return {};
  news_at_ = kNever;
  sram_.report_violations(last_control_);
  if (failure_.empty()) return publish(now);
  report_fault(around_.recorder, rtl_.design(), failure_, last_control_);
  halt(now);
  return {};
}

Logic::Effects BoardDesign::publish(Picoseconds now) {
  const bool works = pins_.status_given != 0 || pins_.bank_req != 0 || pins_.gpi != 0;
  const Hertz core_clock = around_.clocks.core.rate();
  if (works && std::exchange(checked_core_clock_, core_clock) != core_clock) {
    check_core_clock(around_.recorder, rtl_.design(), core_clock);
  }

  Effects effects{.control_taken = pins_.control_taken != 0};
  if (effects.control_taken) status_cause_ = last_control_ = control_cause_;
  if ((pins_.bank_gnt & shown_.bank_req & ~pins_.bank_req) != 0) {
    sram_.connect(pins_.bank_gnt & pins_.bank_req, now, last_control_);
    if (around_.recorder.active()) status_cause_ = sram_.finished_work();
  }
  if (pins_.status_given != 0) effects.status = pins_.status_data;
  effects.status_cause = status_cause_;
  pins_.control_taken = pins_.status_given = 0;
  shown_ = pins_;
  return effects;
}

void BoardDesign::drive(const Inputs& inputs, Picoseconds now) {
  if (halted_) return;
  const auto& [memory, core, jitter] = around_.clocks;
  pins_.mclk = {memory.rate(), memory.tuned_at()};
  pins_.vclk = {core.rate(), core.tuned_at()};
  pins_.jitter = jitter;
  const auto set = [this](std::uint8_t& pin, unsigned value) {
    if (std::exchange(pin, value) != value) pins_.resting = shown_.resting = 0;
  };
  set(pins_.reset, inputs.reset);
  set(pins_.bank_gnt, inputs.bank_grant);
  set(pins_.control_valid, inputs.control.has_value());
  set(pins_.control_data, inputs.control.value_or(pins_.control_data));
  set(pins_.status_ready, inputs.status_ready);
  set(pins_.gpo, inputs.gpo);
  if (inputs.reset) pins_.bank_req = shown_.bank_req = pins_.gpi = shown_.gpi = 0;
  control_cause_ = inputs.control_cause;
  sram_.connect(pins_.bank_gnt & shown_.bank_req, now, last_control_);
}

Edge BoardDesign::next_effect(Picoseconds now, Picoseconds steady_until) {
  if (idle()) return kNever;
  const Clock& clock = around_.clocks.memory;
  const Edge edge = clock.edge_by(now);
  if (around_.shortcuts) {
    run_through(std::min(steady_until, clock.time_of(inspection_after(edge))));
  }
  if (news_at_ != kNever) return news_at_;
  return reached_ > now ? clock.edge_after(reached_ - 1) : edge + 1;
}

void BoardDesign::finish() {
  rtl_.finish();
  if (!halted_ && rtl_.error() != nullptr)
    report_fault(around_.recorder, rtl_.design(), rtl_.error(), last_control_);
}

void BoardDesign::halt(Picoseconds now) {
  halted_ = true;
  news_at_ = kNever;
  shown_ = {};
  sram_.connect(0, now, {});
  if (probe_ != nullptr) probe_->unloaded();
}

}  // namespace rc1000::fpga
