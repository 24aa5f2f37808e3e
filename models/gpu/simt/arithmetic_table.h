// How integer.cpp and floating_point.cpp define instructions.
#pragma once

#include <initializer_list>
#include <unordered_map>
#include <utility>

#include "models/gpu/simt/arithmetic.h"
#include "models/gpu/simt/warp.h"

namespace rc1000::simt {

// Every lane is computed, active or not, so `Function` must not trap for any operands.
template <typename Function, typename Result, typename... Operands>
void compute(const Step& step, Warp& warp) {
  [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    const std::tuple rows{warp.row<Operands>(step.operands[Index]).data()...};
    const auto result_of = [&rows](unsigned lane) {
      return to_lane(
          static_cast<Result>(Function{}(from_lane<Operands>(std::get<Index>(rows)[lane])...)));
    };
    LaneOf<Result>* results = warp.row<Result>(step.results[0]).data();
    if (const Mask mask = warp.mask; mask == kAllLanes) {
      RC1000_INDEPENDENT_LANES
      for (unsigned lane = 0; lane < kLanes; ++lane) results[lane] = result_of(lane);
    } else {
      RC1000_INDEPENDENT_LANES
      for (unsigned lane = 0; lane < kLanes; ++lane) {
        const auto active = -static_cast<LaneOf<Result>>((mask & kLaneBits[lane]) != 0);
        results[lane] = (result_of(lane) & active) | (results[lane] & ~active);
      }
    }
  }(std::index_sequence_for<Operands...>{});
}

class ArithmeticTable {
 public:
  ArithmeticTable() {
    add_integer_instructions();
    add_floating_point_instructions();
  }

  const Arithmetic* find(const std::string& mnemonic) const {
    const auto found = instructions_.find(mnemonic);
    return found != instructions_.end() ? &found->second : nullptr;
  }

  // `names` and `types` are lists that spaces separate. Each name is defined with each type.
  struct Definition {
    std::string names;
    std::string types;
    Cost cost;
    Role role = Role::kOther;
  };

  template <typename Result, typename... Operands, typename Function>
  void define(const Definition& definition, Function /*stateless*/) {
    add(definition, vectorised<compute<Function, Result, Operands...>>(),
        {sizeof(Result) == 8, (sizeof(Operands) == 8)...});
  }

  // The same, for an instruction that is rare or gains nothing from AVX2.
  template <typename Result, typename... Operands, typename Function>
  void define_scalar(const Definition& definition, Function /*stateless*/) {
    add(definition, compute<Function, Result, Operands...>,
        {sizeof(Result) == 8, (sizeof(Operands) == 8)...});
  }

 private:
  void add_integer_instructions();
  void add_floating_point_instructions();
  void add(const Definition& definition, Handler run, std::initializer_list<bool> is_wide);

  std::unordered_map<std::string, Arithmetic> instructions_;
};

// PTX's name for a type, such as "s32".
template <typename T>
std::string type_name() {
  return (std::is_floating_point_v<T> ? "f"
          : std::is_signed_v<T>       ? "s"
                                      : "u") +
         std::to_string(8 * sizeof(T));
}

}  // namespace rc1000::simt
