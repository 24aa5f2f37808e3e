#include "sw/jobs/seeded_input.h"

#include <cstring>
#include <optional>
#include <span>

#include "base/bits.h"

namespace rc1000::jobs {
namespace {

// Uses SplitMix64, which can compute word n without computing the earlier words.
class SeededInput : public Input {
 public:
  SeededInput(std::uint64_t seed, std::uint64_t stream, std::uint64_t size)
      : origin_(scramble(scramble(seed) + stream)), size_(size) {}

  // `offset` is a whole number of blocks, as every chunk is.
  std::size_t read(std::uint64_t offset, std::span<std::uint8_t> buffer) override {
    constexpr std::size_t kWord = sizeof origin_;
    const std::size_t count = std::min<std::uint64_t>(buffer.size(), size_ - offset);
    const std::uint64_t first = offset / kWord;
    const std::size_t whole = count / kWord;
    for (std::size_t i = 0; i < whole; ++i) {
      const std::uint64_t value = word(first + i);
      std::memcpy(buffer.data() + i * kWord, &value, kWord);
    }
    const std::uint64_t last = word(first + whole);
    std::memcpy(buffer.data() + whole * kWord, &last, count % kWord);
    return count;
  }

  std::optional<std::uint64_t> size() const override { return size_; }

 private:
  std::uint64_t word(std::uint64_t index) const {
    return scramble(origin_ + (index + 1) * 0x9E3779B97F4A7C15);
  }

  std::uint64_t origin_;
  std::uint64_t size_;
};

}  // namespace

fastaes::Job seeded_cipher(std::uint64_t seed) {
  fastaes::Job job;
  job.key.resize(RC1000_KEY_BYTES(RC1000_KEY_128));
  seeded_input(seed, kSeededKey, job.key.size())->read(0, job.key);
  seeded_input(seed, kSeededIv, job.iv.size())->read(0, job.iv);
  return job;
}

std::unique_ptr<Input> seeded_input(std::uint64_t seed, std::uint64_t stream, std::uint64_t size) {
  return std::make_unique<SeededInput>(seed, stream, size);
}

}  // namespace rc1000::jobs
