// The GPU's error handling: checks of the driver's accesses, and the faults that halt the queue.
#include <fmt/core.h>
#include <rc1000/regs/gpu.h>

#include "base/units.h"
#include "models/gpu/gpu.h"
#include "models/tlm/reporting.h"

namespace rc1000::gpu {

void Gpu::check_mastering(std::uint32_t submitted, const Cause& cause) {
  if (submitted == dispatched_ || is_master()) return;
  flag(recorder_, {Rule::kDmaWithoutBusMastering,
                   "the GPU is given a command while bus mastering is off, so it cannot fetch it",
                   "COMMAND.MASTER", cause});
}

void Gpu::check_queue_is_empty(const char* place, const Cause& cause) {
  if (dispatched_ == registers_[RC1000_GPU_SUBMITTED] || halted() || resetting_) return;
  flag(recorder_, {Rule::kChannelBusy,
                   fmt::format("{} is written while the GPU has commands left to fetch", place),
                   place, cause, "wait until RETIRED equals SUBMITTED, or write RESET first"});
}

void Gpu::hang(const Work& work) {
  const Picoseconds timeout = watchdog_.delay();
  watchdog_.announce(recorder_, {fmt::format("{}.compute", name()), work.cause},
                     fmt::format("the kernel of command {} hangs, and is ended after {}",
                                 work.number, format_time(timeout)));
  if (!work_for(timeout)) return;
  wait_until([this] { return !copies_.busy; });  // so that no copy is left half done
  memory_.clear();
  note_change({0, memory_.bytes().size()});
  halt(RC1000_GPU_WATCHDOG_RESET, work);
}

void Gpu::report_violations(const Work& work, const Kernel::Execution& execution) {
  if (execution.has_failed) halt(RC1000_GPU_KERNEL_FAULT, work);
  for (Violation violation : execution.violations) {
    Cause cause = work.cause;
    if (violation.cause.file != nullptr) {
      cause.file = violation.cause.file;
      cause.line = violation.cause.line;
    }
    violation.cause = cause;
    flag(recorder_, std::move(violation));
  }
}

bool Gpu::halt(unsigned code, const Work& work) {
  // The other engine may still fail an older command, and RETIRED must then stop at that command.
  const bool is_older = dispatched_ - work.number > dispatched_ - faulty_command_;
  if (resetting_ || (halted() && !is_older)) return false;
  registers_[RC1000_GPU_FAULT] = code;
  faulty_command_ = work.number;
  registers_[RC1000_GPU_IRQ_PENDING] |= RC1000_GPU_IRQ_FAULT;
  interrupt_cause_ = work.cause;
  notify_change();
  return true;
}

void Gpu::fault(unsigned code, const Work& work, const std::string& detail) {
  if (!halt(code, work)) return;
  flag(recorder_,
       {Rule::kGpuFault, fmt::format("the GPU halted at command {}: {}", work.number, detail),
        "FAULT.CODE", work.cause});
}

void Gpu::bus_fault(const Work& work, const pci::Request& request) {
  if (request.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE) {
    fault(RC1000_GPU_BUS_FAULT, work, "bus mastering was turned off");
  } else if (halt(RC1000_GPU_BUS_FAULT, work)) {
    flag_abort(request, fmt::format("the GPU's command {}", work.number));
  }
}

}  // namespace rc1000::gpu
