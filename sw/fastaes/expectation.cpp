#include "sw/fastaes/expectation.h"

#include <algorithm>
#include <cstring>

namespace rc1000::fastaes {
namespace {

std::span<const std::uint8_t> page_of(std::span<const std::uint8_t> bytes, std::size_t number) {
  const auto rest = bytes.subspan(number * RC1000_PAGE_BYTES);
  return rest.first(std::min<std::size_t>(rest.size(), RC1000_PAGE_BYTES));
}

}  // namespace

Expectation::Expectation(std::size_t max_bytes)
    : copy_(make_buffer(std::min(max_bytes, kMaxBytesCopied))) {}

void Expectation::compute(std::span<const std::uint8_t> input, const ReferenceStream& reference) {
  hashes_.clear();
  if (input.size() <= kMaxBytesCopied) return reference(input, copy_.get());
  while (hashes_.size() * RC1000_PAGE_BYTES < input.size()) {
    const auto page = page_of(input, hashes_.size());
    reference(page, copy_.get());
    hashes_.push_back(XXH3_128bits(copy_.get(), page.size()));
  }
}

std::optional<std::size_t> Expectation::first_difference(
    std::span<const std::uint8_t> output) const {
  for (std::size_t number = 0; number < hashes_.size(); ++number) {
    const auto page = page_of(output, number);
    if (XXH128_isEqual(XXH3_128bits(page.data(), page.size()), hashes_[number]) == 0) {
      return number * RC1000_PAGE_BYTES;
    }
  }
  if (!hashes_.empty() || std::memcmp(output.data(), copy_.get(), output.size()) == 0)
    return std::nullopt;
  return std::ranges::mismatch(output, std::span(copy_.get(), output.size())).in1 - output.begin();
}

}  // namespace rc1000::fastaes
