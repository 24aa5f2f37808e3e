// Exact scaling of integers, without intermediate overflow.
#pragma once

#include <cstdint>
#include <limits>
#include <numeric>

namespace rc1000 {

constexpr std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) {
  return a / b + (a % b != 0 ? 1 : 0);
}

// a * b / c, rounded down or up.
constexpr std::uint64_t scale_down(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  return static_cast<std::uint64_t>(static_cast<__uint128_t>(a) * b / c);
}
constexpr std::uint64_t scale_up(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  return static_cast<std::uint64_t>((static_cast<__uint128_t>(a) * b + c - 1) / c);
}

// A fraction that is used millions of times. Where the product fits in 64 bits, it
// multiplies by the denominator's reciprocal, which is several times quicker than a division.
class Ratio {
 public:
  constexpr Ratio(std::uint64_t numerator, std::uint64_t denominator)
      : numerator_(numerator / std::gcd(numerator, denominator)),
        denominator_(denominator / std::gcd(numerator, denominator)),
        reciprocal_(kLargest / denominator_),
        limit_((kLargest - denominator_) / numerator_) {}

  constexpr std::uint64_t down(std::uint64_t value) const {
    return value <= limit_ ? divide(value * numerator_)
                           : scale_down(value, numerator_, denominator_);
  }
  constexpr std::uint64_t up(std::uint64_t value) const {
    return value <= limit_ ? divide(value * numerator_ + denominator_ - 1)
                           : scale_up(value, numerator_, denominator_);
  }

 private:
  static constexpr std::uint64_t kLargest = std::numeric_limits<std::uint64_t>::max();

  // The reciprocal is at most 2^-64 too small, so the estimate is right or one short.
  constexpr std::uint64_t divide(std::uint64_t product) const {
    const auto estimate =
        static_cast<std::uint64_t>(static_cast<__uint128_t>(product) * reciprocal_ >> 64);
    return estimate + (product - estimate * denominator_ >= denominator_ ? 1 : 0);
  }

  std::uint64_t numerator_;
  std::uint64_t denominator_;
  std::uint64_t reciprocal_;  // 1 / denominator_, in units of 2^-64
  std::uint64_t limit_;       // the largest value for the fast path
};

}  // namespace rc1000
