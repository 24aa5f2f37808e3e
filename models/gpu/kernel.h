// The interface through which the GPU launches a compute kernel. The command queue is independent
// of any algorithm.
#pragma once

#include <rc1000/gpu_queue.h>

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "base/error.h"
#include "models/tlm/clock.h"

namespace rc1000::gpu {

// For each launch the GPU calls validate(), checks the ranges against its memory, calls duration(),
// waits for that time, and calls run(). A reset can end a launch before run(). Several GPUs may
// share a kernel, so it must keep no state from one of these calls to the next.
class Kernel {
 public:
  struct Range {
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
  };

  virtual ~Kernel() = default;

  // The names that a trace gives to the launch command and to the kernel's execution.
  virtual const char* command_name() const = 0;
  virtual const char* name() const = 0;

  // Does one-time set-up, such as compilation, ahead of the first launch. Throws Error.
  virtual void prepare() {}

  // Returns the device memory that the launch reads or writes. Throws Error if the command is
  // malformed. The GPU interprets only a launch's opcode and flags.
  virtual std::vector<Range> validate(const rc1000_gpu_command& command) const = 0;

  // These two receive a validated command and the whole of device memory. If either throws Error,
  // the GPU halts with RC1000_GPU_KERNEL_FAULT.
  virtual Picoseconds duration(const rc1000_gpu_command& command,
                               std::span<const std::uint8_t> memory) = 0;
  virtual void run(const rc1000_gpu_command& command, std::span<std::uint8_t> memory) = 0;
};

// Maps an opcode to its kernel. The two copy opcodes cannot be assigned to a kernel.
using KernelTable = std::map<std::uint8_t, std::shared_ptr<Kernel>>;

}  // namespace rc1000::gpu
