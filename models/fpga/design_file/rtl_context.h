// Inside a design file: how what the RTL prints, and its ways of stopping, reach the ABI.
#pragma once

#include <rc1000/design.h>
#include <verilated.h>

#include <climits>
#include <stdexcept>
#include <string>
#include <utility>

namespace rc1000::design_file {

// Thrown out of the model's eval(), where Verilator would print and abort.
struct RtlStop : std::runtime_error {
  using runtime_error::runtime_error;
};

struct RtlContext : VerilatedContext {
  explicit RtlContext(const rc1000_environment& given) : environment(given) {
    assertOn(false);
    randSeed(static_cast<int>(given.seed % INT_MAX) + 1);  // 0 would mean a different one each run
    commandArgs(0, static_cast<const char**>(nullptr));    // or $test$plusargs is an error
    threads(1);
    traceEverOn(true);
    current = this;
  }
  ~RtlContext() { current = nullptr; }

  // That of the model which this thread is evaluating.
  static inline thread_local RtlContext* current = nullptr;

  rc1000_environment environment;  // whose seed moves on with each random number
  std::string last_error;          // $error and $fatal print their message, and then stop
  // The copy that $readmem has given to Verilator, and the name to use for it in messages.
  std::pair<std::string, std::string> memory_file;
};

}  // namespace rc1000::design_file
