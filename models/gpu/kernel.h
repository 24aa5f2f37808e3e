// The interface through which the GPU launches a compute kernel. The command queue is independent
// of any algorithm.
#pragma once

#include <rc1000/gpu_queue.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostics.h"
#include "base/error.h"
#include "models/tlm/clock.h"
#include "traces/store/record.h"

namespace rc1000::gpu {

// For each launch the GPU calls validate(), checks the ranges against its memory, calls start(),
// waits for the duration, and calls finish(). A reset can end a launch before finish().
class Kernel {
 public:
  struct Range {
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
  };
  struct Execution {
    Picoseconds duration = 0;
    std::string name;  // in the trace
    Details details = {};
    std::optional<Range> data = {};          // for the trace, in place of the ranges of validate()
    std::vector<Violation> violations = {};  // each cause has only the kernel's file and line
    bool has_failed = false;                 // because of a violation
  };

  virtual ~Kernel() = default;

  // The name that a trace gives to the command.
  virtual const char* command_name() const = 0;

  // Does one-time set-up, such as compilation, ahead of the first launch. Throws Error.
  virtual void prepare() {}

  // Returns the device memory that the command names. Throws Error if the command is malformed. The
  // GPU interprets only a launch's opcode and flags.
  virtual std::vector<Range> validate(const rc1000_gpu_command& command) const = 0;

  // These two receive a validated command and the whole of device memory, and either may write the
  // output. If one throws Error, the GPU halts with RC1000_GPU_KERNEL_FAULT.
  virtual Execution start(const rc1000_gpu_command& command, std::span<std::uint8_t> memory) = 0;
  virtual void finish(const rc1000_gpu_command& /*command*/, std::span<std::uint8_t> /*memory*/) {}

  // Called when the copy engine has written device memory, and for the ranges of other kernels.
  virtual void note_change(const Range& /*range*/) {}
};

// Maps an opcode to its kernel. The two copy opcodes cannot be assigned to a kernel.
using KernelTable = std::map<std::uint8_t, std::shared_ptr<Kernel>>;

}  // namespace rc1000::gpu
