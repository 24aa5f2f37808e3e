// Helpers with which a model reports violations, and records the cause of a signal's change (the
// trace record and host API call that led to it).
#pragma once

#include <systemc>

#include "models/tlm/kernel_time.h"
#include "traces/recorder/recorder.h"

namespace rc1000 {

// An identifier of a channel that is the same at both of its ends, for Recorder::set_cause_on().
inline const void* wire_of(const sc_core::sc_interface& channel) {
  return &channel;
}
inline const void* wire_of(const sc_core::sc_port_base& port) {
  return port.get_interface();
}

// Reports the violation at the current time.
inline void flag(Recorder& recorder, Violation violation) {
  recorder.report(std::move(violation), now());
}

}  // namespace rc1000
