// The SystemC kernel's time as plain picoseconds, which is SystemC's default resolution.
#pragma once

#include <systemc>
#include <tlm>

#include "models/tlm/clock.h"

namespace rc1000 {

// The stack of an SC_THREAD that runs code from outside the project.
inline constexpr std::size_t kUserCodeStackBytes = std::size_t{8} << 20;

inline sc_core::sc_time to_sc_time(Picoseconds duration) {
  return duration != 0 ? sc_core::sc_time::from_value(duration) : sc_core::sc_time();
}

inline Picoseconds now() {
  return sc_core::sc_time_stamp().value();
}

// The time of the kernel's next event. No other process runs before it, so no input can change.
inline Picoseconds next_event() {
  if (!sc_core::sc_pending_activity()) return kForever;
  return now() + sc_core::sc_time_to_pending_activity().value();
}

// These two suspend the calling SC_THREAD, unless the wait would be zero.
inline void wait_for(Picoseconds duration) {
  if (duration > 0) sc_core::wait(to_sc_time(duration));
}

inline void wait_until(Picoseconds time) {
  if (time > now()) wait_for(time - now());
}

// Waits for a transaction's annotated delay, for a module that must act at the kernel's time.
inline void synchronise(sc_core::sc_time& delay) {
  if (delay.value() == 0) return;
  sc_core::wait(delay);
  delay = sc_core::SC_ZERO_TIME;
}

// Like synchronise(), but does not wait in an address phase. A bus may send an address phase early,
// and a target can answer it immediately.
inline void synchronise_data_phase(const tlm::tlm_generic_payload& payload,
                                   sc_core::sc_time& delay) {
  if (payload.get_command() != tlm::TLM_IGNORE_COMMAND) synchronise(delay);
}

}  // namespace rc1000
