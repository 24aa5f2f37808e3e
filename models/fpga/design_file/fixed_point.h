// Part of each design file (a shared library with the Verilated RTL). Finds out that a model is
// idle: an edge of each clock leaves its memory unchanged, so every later edge will too.
#pragma once

#include <cstdint>
#include <vector>

#include "models/fpga/design_file/evaluation.h"
#include "models/fpga/design_file/rtl_context.h"

namespace rc1000::design_file {

class FixedPoint {
 public:
  explicit FixedPoint(const ModelMemory& memory);

  bool is_reached() const { return is_reached_; }
  // Call this when an input changes, or the design has any effect.
  void restart() {
    is_reached_ = has_copy_ = false;
    cycles_left_ = interval_ = first_interval_;
  }
  void memory_clock_rose() { ++memory_edges_; }
  void core_clock_rose(const RtlContext& context) {
    if (!is_reached_ && --cycles_left_ == 0) compare(context);
  }

 private:
  void compare(const RtlContext& context);

  ModelMemory memory_;
  std::vector<std::byte> copy_;
  std::uint64_t side_effects_ = 0;
  // The cycles between attempts grow with the model's size and with each failure, so that the
  // copies and comparisons cost little.
  std::uint64_t first_interval_;
  std::uint64_t interval_ = first_interval_;
  std::uint64_t cycles_left_ = first_interval_;
  bool has_copy_ = false;
  unsigned memory_edges_ = 0;  // since the copy
  bool is_reached_ = false;
};

}  // namespace rc1000::design_file
