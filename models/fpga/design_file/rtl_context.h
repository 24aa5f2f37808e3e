// Part of each design file (a shared library with the Verilated RTL). Defines the state that passes
// the RTL's output and errors to the design ABI.
#pragma once

#include <rc1000/design.h>
#include <verilated.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace rc1000::design_file {

// Thrown out of the model's eval(), where Verilator would print and abort.
struct RtlStop : std::runtime_error {
  using runtime_error::runtime_error;
};

// What assertOn() returns for the model that is being evaluated. Some versions of Verilator make
// several function calls in each cycle to find that out, so the build makes them read this.
inline bool assertions_are_on = true;

struct RtlContext : VerilatedContext {
  explicit RtlContext(const rc1000_environment& given);
  ~RtlContext() { current = nullptr; }

  // The context of the model that this thread is evaluating.
  static inline thread_local RtlContext* current = nullptr;

  rc1000_environment environment;  // its seed advances with each random number
  std::uint64_t prints = 0;
  std::string last_error;  // $error and $fatal print their message, and then stop
  // The path of the copy that read_memory() passed to Verilator, and the original name for
  // messages.
  std::pair<std::string, std::string> memory_file;
};

}  // namespace rc1000::design_file
