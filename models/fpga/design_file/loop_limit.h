// Inside a design file: ends a procedural loop in the RTL that does not end by itself.
//
// The build turns the `while` of each such loop in the generated code into RC1000_WHILE.
#pragma once

#include <cstdint>

namespace rc1000::design_file {

inline constexpr std::uint64_t kMostLoopIterations = 100'000'000;

// Of all loops, in the present evaluation. The models of a design file never run at the same time.
inline std::uint64_t loop_iterations = 0;

// Notes which loops are still running, and soon throws an RtlStop that names them.
void note_endless_loop(const char* condition);

inline bool count_iteration(const char* condition) {
  if (++loop_iterations > kMostLoopIterations) note_endless_loop(condition);
  return true;
}

}  // namespace rc1000::design_file

#define RC1000_WHILE(...) \
  while ((__VA_ARGS__) && ::rc1000::design_file::count_iteration(#__VA_ARGS__))
