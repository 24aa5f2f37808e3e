// Part of each design file (a shared library with the Verilated RTL). Stops an endless procedural
// loop in the RTL.
//
// The build turns the `while` of each such loop in the generated code into RC1000_WHILE.
#pragma once

#include <cstdint>

namespace rc1000::design_file {

inline constexpr std::uint64_t kMaxLoopIterations = 100'000'000;

// The total iterations of all loops in the current evaluation. A design file's models never run
// concurrently.
inline std::uint64_t loop_iterations = 0;

// Records which loops are still running. After more iterations it throws an RtlStop that names
// them.
void record_endless_loop(const char* condition);

inline bool count_iteration(const char* condition) {
  if (++loop_iterations > kMaxLoopIterations) record_endless_loop(condition);
  return true;
}

}  // namespace rc1000::design_file

#define RC1000_WHILE(...) \
  while ((__VA_ARGS__) && ::rc1000::design_file::count_iteration(#__VA_ARGS__))
