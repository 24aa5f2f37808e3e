// Lets the host API hear of each fall of an interrupt line.
#pragma once

#include <functional>
#include <systemc>

#include "models/host/host.h"

namespace rc1000::platform {

class LineFalls : public sc_core::sc_module {
 public:
  std::function<void()> listener;

  LineFalls(const sc_core::sc_module_name& name, host::Host& host) : sc_module(name) {
    SC_METHOD(tell);
    dont_initialize();
    for (sc_core::sc_in<bool>& line : host.interrupts) sensitive << line.neg();
  }

 private:
  SC_HAS_PROCESS(LineFalls);

  void tell() {
    if (listener) listener();
  }
};

}  // namespace rc1000::platform
