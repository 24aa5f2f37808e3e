// How a model tells the recorder of a finding, and of who is to blame for a signal.
#pragma once

#include <systemc>

#include "models/tlm/kernel_time.h"
#include "traces/recorder/recorder.h"

namespace rc1000 {

// What both ends of a wire call it, for Recorder::set_cause_on().
inline const void* wire_of(const sc_core::sc_interface& channel) {
  return &channel;
}
inline const void* wire_of(const sc_core::sc_port_base& port) {
  return port.get_interface();
}

// Reports it at the present time.
inline void flag(Recorder& recorder, Violation violation) {
  recorder.report(std::move(violation), now());
}

}  // namespace rc1000
