// Part of each design file (a shared library with the Verilated RTL). Serves the pins that only a
// bus design has, for BoardInstance. PortPins in board_instance.h describes the member functions.
#pragma once

#include <rc1000/design.h>

#include <optional>
#include <utility>

#include "models/fpga/design_file/bus_events.h"
#include "models/fpga/design_file/fixed_point.h"

namespace rc1000::design_file {

template <typename Model>
class BusPins {
 public:
  static constexpr std::uint32_t kKind = RC1000_DESIGN_BUS;
  static constexpr bool kHasRegisteredSramPins = true;

  BusPins(Model& model, const RtlContext& context) : model_(model), context_(context) {
    if (const auto memory = Evaluation<Model>::memory(model)) fixed_point_.emplace(*memory);
  }

  bool drive(const rc1000_board_pins& pins) {
    bool changed = false;
    const auto set = [&changed](auto& pin, auto value) {
      changed = std::exchange(pin, value) != value || changed;
    };
    set(model_.window_request_i, pins.window.request);
    set(model_.window_write_i, pins.window.write);
    set(model_.window_bridge_i, pins.window.bridge);
    set(model_.window_enables_i, pins.window.enables);
    set(model_.window_address_i, pins.window.address);
    set(model_.window_wdata_i, pins.window.wdata);
    set(model_.host_req_i, pins.host_req);
    set(model_.sram_wait_states_i, pins.sram_wait_states);
    set(model_.stalls_i, QData{pins.stall_seed} << 16 | pins.stall_probability);
    if (pins.reset != 0) done_ = irq_ = 0;
    return changed;
  }

  bool sample_transfers(rc1000_board_pins& /*pins*/) { return false; }

  bool sample_levels() {
    if (fixed_point_) fixed_point_->memory_clock_rose();
    const CData done = model_.rst_ni ? model_.window_done_o : 0;
    const CData irq = model_.rst_ni ? model_.irq_o : 0;
    const bool changed = done != done_ || irq != irq_;
    done_ = done;
    irq_ = irq;
    return std::exchange(has_violation_, false) || changed;
  }

  void publish(rc1000_board_pins& pins) const {
    pins.window_done = done_;
    pins.window_rdata = model_.window_rdata_o;
    pins.irq = irq_;
  }

  void core_clock_rose(std::uint64_t time_ps) {
    if (has_bus_events) {
      has_violation_ = deliver_bus_events(context_.environment, time_ps) || has_violation_;
      became_active();
    } else if (fixed_point_) {
      fixed_point_->core_clock_rose(context_);
    }
  }

  bool is_idle() const { return fixed_point_ && fixed_point_->is_reached(); }
  void became_active() {
    if (fixed_point_) fixed_point_->restart();
  }
  void copy_state(const BusPins& from) {
    done_ = from.done_;
    irq_ = from.irq_;
    became_active();
  }

 private:
  Model& model_;
  const RtlContext& context_;
  std::optional<FixedPoint> fixed_point_;  // without it, the design is never idle
  CData done_ = 0;
  CData irq_ = 0;
  bool has_violation_ = false;
};

}  // namespace rc1000::design_file
