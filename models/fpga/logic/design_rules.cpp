// Checks on a design's clock rates, and the report of a design's failure.
#include "models/fpga/logic/design_rules.h"

#include <fmt/core.h>

#include "models/tlm/reporting.h"

namespace rc1000::fpga {
namespace {

// Assumed: the SRAM is rated at the 33 MHz that the paper's design runs it at.
constexpr Hertz kSramAccessesPerSecond = 33'000'000;

double megahertz(Hertz rate) {
  return static_cast<double>(rate) / 1e6;
}

}  // namespace

unsigned min_access_cycles(Hertz memory_clock) {
  return static_cast<unsigned>(divide_up(memory_clock, kSramAccessesPerSecond));
}

void check_core_clock(Recorder& recorder, const rc1000_design& design, Hertz core_clock) {
  if (core_clock <= design.rated_clock_hz) return;
  flag(recorder,
       {Rule::kCoreClockAboveRating,
        fmt::format("the core clock, {} MHz, is above the {} MHz that the design {} is rated "
                    "for; a real FPGA would miss timing",
                    megahertz(core_clock), megahertz(design.rated_clock_hz), design.name),
        "VCLK.HZ"});
}

void check_access_time(Recorder& recorder, Hertz memory_clock, unsigned access_cycles) {
  if (access_cycles >= min_access_cycles(memory_clock)) return;
  flag(recorder,
       {Rule::kSramAccessTooFast,
        fmt::format(
            "SRAM accesses come at {:.6g} MHz, above its {} MHz; a real SRAM would miss timing",
            megahertz(memory_clock) / access_cycles, megahertz(kSramAccessesPerSecond)),
        "MCLK.HZ",
        {},
        fmt::format("lower the memory clock, or give an access more than {} of its cycles",
                    access_cycles)});
}

void report_fault(Recorder& recorder, const rc1000_design& design, std::string_view reason,
                  const Cause& last_command) {
  flag(recorder, {Rule::kDesignFault,
                  fmt::format("the design {} has stopped: {}", design.name, reason),
                  {},
                  {.id = last_command.id, .thread = last_command.thread}});
}

}  // namespace rc1000::fpga
