// One SRAM bank as the FPGA's logic accesses it: through a direct pointer if one is available, and
// otherwise through transport().
#pragma once

#include <rc1000/card.h>

#include <cstring>
#include <span>
#include <vector>

#include "base/bits.h"
#include "models/fpga/logic/channel.h"

namespace rc1000::fpga {

class Bank {
 public:
  static constexpr unsigned kAllBytes = 0xF;

  virtual ~Bank() = default;

  // `index` counts 128-bit blocks (32-bit words for the *_word functions) from the start of the
  // bank.
  Block read(std::uint32_t index) {
    // The shell reads a bank sequentially, so prefetching avoids a miss on each cache line.
    constexpr std::size_t kAheadBytes = 256;
    if (direct_ != nullptr)
      __builtin_prefetch(direct_ + (index * sizeof(Block) + kAheadBytes) % RC1000_CARD_BANK_BYTES);
    return load<Block>(index);
  }
  std::uint32_t read_word(std::uint32_t index) { return load<std::uint32_t>(index); }
  void write(std::uint32_t index, Block block) { store(index, block); }

  // Bit n of `enables` lets byte n be written.
  void write_word(std::uint32_t index, std::uint32_t word, unsigned enables) {
    if ((enables & kAllBytes) == kAllBytes) return store(index, word);
    for (unsigned byte = 0; byte < sizeof word; ++byte) {
      if (!has_bit(enables, byte)) continue;
      store(index * sizeof word + byte, static_cast<std::uint8_t>(word >> (8 * byte)));
    }
  }

  // Calls `change` with a span of these bytes, which it modifies in place.
  template <typename Change>
  void rewrite(std::size_t address, std::size_t bytes, Change change) {
    if (direct_ != nullptr) return change(std::span(direct_ + address, bytes));
    std::vector<std::uint8_t> copy(bytes);
    transport(false, address, copy.data(), bytes);
    change(std::span(copy));
    transport(true, address, copy.data(), bytes);
  }

 protected:
  // Used while there is no direct pointer.
  virtual void transport(bool writes, std::uint64_t address, void* data, std::size_t bytes) = 0;

  std::uint8_t* direct_ = nullptr;

 private:
  template <typename Unit>
  Unit load(std::uint32_t index) {
    Unit unit{};
    if (direct_ != nullptr) {
      std::memcpy(&unit, direct_ + index * sizeof unit, sizeof unit);
    } else {
      transport(false, index * sizeof unit, &unit, sizeof unit);
    }
    return unit;
  }

  template <typename Unit>
  void store(std::uint32_t index, Unit unit) {
    if (direct_ != nullptr) {
      std::memcpy(direct_ + index * sizeof unit, &unit, sizeof unit);
    } else {
      transport(true, index * sizeof unit, &unit, sizeof unit);
    }
  }
};

}  // namespace rc1000::fpga
