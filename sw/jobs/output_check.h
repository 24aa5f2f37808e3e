// Compares an output, as it is produced, with a file or with another device's output.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/input.h"

namespace rc1000::jobs {

class OutputCheck {
 public:
  explicit OutputCheck(Input& reference) : reference_(reference) {}

  void add(std::span<const std::uint8_t> output) {
    for (; !output.empty() && !mismatch_; output = output.subspan(expected_.size())) {
      expected_.resize(std::min(output.size(), kPieceBytes));
      const std::span expected = std::span(expected_).first(reference_.read(offset_, expected_));
      const std::size_t equal = std::ranges::mismatch(expected, output).in1 - expected.begin();
      if (equal < expected_.size()) mismatch_ = offset_ + equal;
      offset_ += expected_.size();
    }
  }

  // Returns the offset of the first difference, which may be the end of the shorter one.
  std::optional<std::uint64_t> finish() {
    if (std::uint8_t more = 0; !mismatch_ && reference_.read(offset_, {&more, 1}) != 0)
      mismatch_ = offset_;
    return mismatch_;
  }

 private:
  static constexpr std::size_t kPieceBytes = 1 << 20;

  Input& reference_;
  std::vector<std::uint8_t> expected_;
  std::uint64_t offset_ = 0;
  std::optional<std::uint64_t> mismatch_;
};

}  // namespace rc1000::jobs
