// The board's flip-flops in front of the FPGA, which make its inputs synchronous to the memory
// clock. A change is registered at the first edge after it, so the FPGA can sample it at the
// second.
//
// An input that the FPGA consumes at an edge is cleared at that same edge: the control byte, the
// room for a status byte, and the grant of a bank that it releases. The reset is not registered,
// and nor is the window, which the bridge synchronises.
#pragma once

#include "models/fpga/logic/logic.h"

namespace rc1000::fpga {

class InputRegisters {
 public:
  const Logic::Inputs& outputs() const { return outputs_; }
  // The edge at which the outputs next change, or kNever.
  Edge next_change() const { return next_change_; }

  // Advances to the memory edge `edge`. The other arguments are the FPGA's actions at that edge.
  void clock(Edge edge, const Logic::Effects& effects, unsigned released_banks) {
    if (edge >= next_change_) outputs_ = inputs_;
    if (effects.control_taken) outputs_.control.reset();
    if (effects.status) outputs_.status_ready = false;
    outputs_.bank_grant &= ~released_banks;
  }

  // Sets the inputs. Call it after clock(), with the same edge.
  void set(Edge edge, const Logic::Inputs& inputs) {
    inputs_ = inputs;
    outputs_.reset = inputs.reset;
    outputs_.window = inputs.window;
    if (inputs.reset) {
      outputs_.control.reset();
      outputs_.status_ready = false;
    }
    const bool settled = inputs.control == outputs_.control && inputs.gpo == outputs_.gpo &&
                         inputs.status_ready == outputs_.status_ready &&
                         inputs.bank_grant == outputs_.bank_grant &&
                         inputs.host_request == outputs_.host_request;
    next_change_ = settled ? kNever : edge + 1;
  }

 private:
  Logic::Inputs inputs_;
  Logic::Inputs outputs_;
  Edge next_change_ = kNever;
};

}  // namespace rc1000::fpga
