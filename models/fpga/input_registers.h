// The board's flip-flops in front of the FPGA, which make its inputs synchronous to the memory
// clock. A change is taken in at the first edge after it, and so can be sampled at the second.
//
// What the FPGA itself uses up at an edge goes at that same edge: the control byte, the room for a
// status byte, and the grant of a bank that it gives back. The reset passes straight through.
#pragma once

#include "models/fpga/logic/logic.h"

namespace rc1000::fpga {

class InputRegisters {
 public:
  const Logic::Inputs& outputs() const { return outputs_; }
  // The edge at which they next change, or kNever.
  Edge next_change() const { return next_change_; }

  // The memory clock has reached `edge`, at which the FPGA did these things.
  void clock(Edge edge, const Logic::Effects& effects, unsigned banks_given_back) {
    if (edge >= next_change_) outputs_ = inputs_;
    if (effects.control_taken) outputs_.control.reset();
    if (effects.status) outputs_.status_ready = false;
    outputs_.bank_grant &= ~banks_given_back;
  }

  // After clock(), with the same edge.
  void set(Edge edge, const Logic::Inputs& inputs) {
    inputs_ = inputs;
    outputs_.reset = inputs.reset;
    if (inputs.reset) {
      outputs_.control.reset();
      outputs_.status_ready = false;
    }
    const bool settled = inputs.control == outputs_.control && inputs.gpo == outputs_.gpo &&
                         inputs.status_ready == outputs_.status_ready &&
                         inputs.bank_grant == outputs_.bank_grant;
    next_change_ = settled ? kNever : edge + 1;
  }

 private:
  Logic::Inputs inputs_;
  Logic::Inputs outputs_;
  Edge next_change_ = kNever;
};

}  // namespace rc1000::fpga
