// A board design: RTL that drives the FPGA's pins directly.
//
// The only way to find out when its outputs next change is to run it. So, unlike the TLM shell, it
// runs ahead of the SystemC kernel for as long as its inputs are guaranteed to be constant, and
// stops at the first edge that has an external effect. That edge's effects are held here until the
// kernel reaches the same time.
#pragma once

#include <string>

#include "models/fpga/logic/logic.h"
#include "models/fpga/pins/sram_pins.h"

namespace rc1000::fpga {

class BoardDesignProbe;

class BoardDesign : public Logic {
 public:
  // Starts in reset at `now`.
  BoardDesign(const Design& design, const Context& context, const rc1000_environment& environment,
              Picoseconds now);

  void run_through(Picoseconds time) override;
  Effects step(Picoseconds now) override;
  void drive(const Inputs& inputs, Picoseconds now) override;
  Edge next_effect(Picoseconds now, Picoseconds steady_until) override;

  unsigned bank_request() const override { return published_.bank_req; }
  Cause request_cause(unsigned /*bank*/) const override { return last_control_; }
  bool gpi() const override { return published_.gpi != 0; }

  bool idle() const override { return halted_ || published_.is_idle != 0; }
  bool halted() const override { return halted_; }
  void halt(Picoseconds now) override;
  void finish() override;

 protected:
  virtual bool has_external_effect() const;
  virtual Effects publish(Picoseconds now);
  void set_input(std::uint8_t& pin, unsigned value) {
    if (std::exchange(pin, value) != value) pins_.is_idle = published_.is_idle = 0;
  }
  // Reports a core clock above the design's rating, once for each rate.
  void check_clock();

  const Context& context_;
  BoardDesignProbe* probe_;  // null unless there is a waveform
  Instance rtl_;
  SramPins sram_;

  rc1000_board_pins pins_{};       // the pins at the time `reached_`
  rc1000_board_pins published_{};  // the outputs that have been applied to the board
  Picoseconds reached_;
  Edge effect_edge_ = kNever;  // the memory edge whose effects are not yet applied
  std::string failure_;
  bool halted_ = false;

  // A Cause identifies the trace record and the host API call that led to an event.
  Cause control_cause_;  // the origin of the byte in the control port
  Cause last_control_;   // the origin of the last control byte that the design accepted
  Cause status_cause_;   // last_control_, or bank work that has ended since
  Hertz checked_core_clock_ = 0;
};

}  // namespace rc1000::fpga
