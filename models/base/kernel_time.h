// The kernel's time as plain picoseconds, which is SystemC's default resolution.
#pragma once

#include <string>
#include <systemc>

#include "models/base/clock.h"
#include "traces/recorder.h"

namespace rc1000 {

inline sc_core::sc_time to_sc_time(Picoseconds duration) {
  return sc_core::sc_time::from_value(duration);
}

inline Picoseconds now() {
  return sc_core::sc_time_stamp().value();
}

// These two suspend the calling SC_THREAD, unless there is no time to wait.
inline void wait_for(Picoseconds duration) {
  if (duration > 0) sc_core::wait(to_sc_time(duration));
}

inline void wait_until(Picoseconds time) {
  if (time > now()) wait_for(time - now());
}

// Lets a transaction's annotated delay pass, for a target that works in real simulated time.
inline void synchronise(sc_core::sc_time& delay) {
  wait_for(delay.value());
  delay = sc_core::SC_ZERO_TIME;
}

// What both ends of a wire call it, for Recorder::blame().
inline const void* wire_of(const sc_core::sc_interface& channel) {
  return &channel;
}
inline const void* wire_of(const sc_core::sc_port_base& port) {
  return port.get_interface();
}

// Reports a diagnostic at the present time.
inline void report(Recorder& recorder, Severity severity, const char* rule, std::string message,
                   const Cause& cause = {}) {
  recorder.report({severity, rule, std::move(message), now(), cause});
}

// And a finding.
inline void flag(Recorder& recorder, Finding finding) {
  recorder.report(std::move(finding), now());
}

}  // namespace rc1000
