// An interrupt line that several functions drive: the wired OR of their levels.
#pragma once

#include <algorithm>
#include <systemc>

#include "models/tlm/reporting.h"

namespace rc1000::pci {

class SharedInterrupt : public sc_core::sc_module {
 public:
  sc_core::sc_vector<sc_core::sc_signal<bool>> inputs;
  sc_core::sc_out<bool> line{"line"};

  SharedInterrupt(const sc_core::sc_module_name& name, std::size_t functions, Recorder& recorder)
      : sc_module(name), inputs("inputs", functions), recorder_(recorder) {
    SC_METHOD(drive);
    for (const sc_core::sc_signal<bool>& input : inputs) sensitive << input;
  }

 private:
  SC_HAS_PROCESS(SharedInterrupt);

  void drive() {
    const auto raised =
        std::find_if(inputs.begin(), inputs.end(), [](const auto& input) { return input.read(); });
    line.write(raised != inputs.end());
    if (raised != inputs.end()) {
      recorder_.set_cause_on(wire_of(line), recorder_.cause_on(wire_of(*raised)));
    }
  }

  Recorder& recorder_;
};

}  // namespace rc1000::pci
