// A board design in the socket: RTL that drives the FPGA's pins itself.
//
// Nothing tells when its outputs will next change, short of running it. So unlike the TLM shell it
// runs ahead of the kernel, for as long as its inputs are sure to hold, and stops at the first edge
// that does anything outward. That edge's effects wait here until the kernel has caught up.
#pragma once

#include <string>

#include "models/fpga/logic/logic.h"
#include "models/fpga/pins/sram_pins.h"

namespace rc1000::fpga {

class BoardDesignProbe;

class BoardDesign final : public Logic {
 public:
  // Starts in reset at `now`.
  BoardDesign(const Design& design, const Context& context, Picoseconds now);

  void run_through(Picoseconds time) override;
  Effects step(Picoseconds now) override;
  void drive(const Inputs& inputs, Picoseconds now) override;
  Edge next_effect(Picoseconds now, Picoseconds steady_until) override;

  unsigned bank_request() const override { return shown_.bank_req; }
  Cause request_cause(unsigned /*bank*/) const override { return last_control_; }
  bool gpi() const override { return shown_.gpi != 0; }

  bool idle() const override { return halted_ || shown_.resting != 0; }
  bool halted() const override { return halted_; }
  void halt(Picoseconds now) override;
  void finish() override;

 private:
  bool has_news() const;
  Effects publish(Picoseconds now);

  const Context& around_;
  BoardDesignProbe* probe_;  // null unless there is a waveform
  Instance rtl_;
  SramPins sram_;

  rc1000_board_pins pins_{};   // at the time reached
  rc1000_board_pins shown_{};  // of these, the outputs that the board has seen
  Picoseconds reached_;
  Edge news_at_ = kNever;  // the memory edge whose effects wait for the kernel
  std::string failure_;
  bool halted_ = false;

  Cause control_cause_;  // of the byte on offer
  Cause last_control_;   // of the last one taken
  Cause status_cause_;   // that, or work which has ended since
  Hertz checked_core_clock_ = 0;
};

}  // namespace rc1000::fpga
