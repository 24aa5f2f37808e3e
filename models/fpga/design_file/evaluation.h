// Part of each design file (a shared library with the Verilated RTL). Defines the ways to evaluate
// a Verilated model that is not being traced.
#pragma once

#include <verilated.h>

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace rc1000::design_file {

// Everything that a model's next state depends on.
struct ModelMemory {
  std::span<const std::byte> bytes;
  std::array<CData*, 2> memory_clock;  // the bytes among them that follow the level of mclk_i
};

// The variables of each module instance. They hold no pointers, so they can be copied to another
// model.
using ModelVariables = std::vector<std::span<std::byte>>;

template <typename First, typename Last>
std::span<std::byte> bytes_of_members(First& first, Last& last) {
  return {reinterpret_cast<std::byte*>(&first), reinterpret_cast<std::byte*>(&last + 1)};
}

template <typename Model>
struct Evaluation;

// Uses only Verilator's public interface, so it is correct for every version and every model.
template <typename Model>
struct PublicEvaluation {
  static void evaluate(Model& model) { model.eval(); }
  // Like evaluate(), for use when the only change since the last evaluation is that clk_i has
  // risen.
  static void evaluate_rise(Model& model) { Evaluation<Model>::evaluate(model); }
  // Called after `clock` has been set low. Returns true if the model needs no evaluation for that.
  static bool skip_fall(Model& /*model*/, const CData& /*clock*/) { return false; }
  static std::optional<ModelMemory> memory(Model& /*model*/) { return std::nullopt; }
};

// The build specializes this for a model that has shortcuts: direct calls into the generated code
// that are faster than eval() (rc1000_verilate/shortcuts.py).
template <typename Model>
struct Evaluation : PublicEvaluation<Model> {};

template <typename Model>
concept HasSnapshots = requires(Model& model) { Evaluation<Model>::variables(model); };

// Properties of a model's generated code. rc1000_verilate/generated_code.py specializes this.
//
//   kHasLoops          whether any of its code counts loop iterations
//   clear_inputs()     sets every input to 0, since Verilator may have randomised them
//   finish()           reports its coverage counters, if it has any
//   assert_resets()    makes the next evaluation see an edge of each asynchronous reset that is
//                      asserted. In hardware such a reset is level-sensitive from power-up.
template <typename Model>
struct ModelFacts;

// The scheduling loop for a model that uses only the input, active and nonblocking regions. Each
// function returns whether it ran any logic. If the logic needs many passes, this calls eval(),
// which reports a loop that never settles.
template <auto kInput, auto kActive, auto kNonblocking, typename Model>
void evaluate_regions(Model& model) {
  constexpr unsigned kMaxPasses = 100;
  unsigned passes = 0;
  while (kInput(model.rootp, passes == 0)) {
    if (++passes == kMaxPasses) return model.eval();
  }
  while (kActive(model.rootp) || kNonblocking(model.rootp)) {
    if (++passes == kMaxPasses) return model.eval();
  }
}

}  // namespace rc1000::design_file
