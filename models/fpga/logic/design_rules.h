// The diagnostics that both the TLM shell (the model of the logic around a datapath) and board
// designs (RTL that drives the FPGA's pins) report, at the current time.
#pragma once

#include <rc1000/design.h>

#include <string_view>

#include "models/tlm/clock.h"
#include "traces/recorder/recorder.h"

namespace rc1000::fpga {

// The fewest cycles of this memory clock that a real SRAM needs for an access.
unsigned min_access_cycles(Hertz memory_clock);

// Each of these two reports a violation if real hardware would miss timing.
void check_core_clock(Recorder& recorder, const rc1000_design& design, Hertz core_clock);
void check_access_time(Recorder& recorder, Hertz memory_clock, unsigned access_cycles);

// Reports that the design has failed and stopped. The diagnostic cites no source line of the host
// program, but the thread that sent the last command gets the error.
void report_fault(Recorder& recorder, const rc1000_design& design, std::string_view reason,
                  const Cause& last_command);

}  // namespace rc1000::fpga
