// Tracks which words of the SRAM have been written since power-on. The FPGA model bypasses the SRAM
// model by DMI, so the FPGA model records its writes here directly.
#pragma once

#include <fmt/core.h>
#include <rc1000/card.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>

#include "base/diagnostics.h"
#include "models/tlm/lazy_memory.h"

namespace rc1000 {

// Addresses are in bytes from the start of bank 0. A word counts as written once any byte of it is
// written.
class WrittenWords {
 public:
  static constexpr std::uint64_t kWordBytes = 4;

  bool has(std::uint64_t address) const { return flags_[address / kWordBytes] != 0; }
  void add(std::uint64_t address) { flags_[address / kWordBytes] = 1; }
  void add(std::uint64_t address, std::uint64_t bytes) {
    std::ranges::fill(words_of(address, bytes), 1);
    has_any_ = true;
  }
  // Whether a range has been added, as it is for each write by the host.
  bool has_any() const { return has_any_; }

  // The address of the first word in the range that has not been written.
  std::optional<std::uint64_t> first_gap(std::uint64_t address, std::uint64_t bytes) const {
    const std::span<std::uint8_t> words = words_of(address, bytes);
    const auto* gap = static_cast<const std::uint8_t*>(std::memchr(words.data(), 0, words.size()));
    return gap != nullptr ? std::optional((gap - flags_.data()) * kWordBytes) : std::nullopt;
  }

  // Returns the violation for a read of an unwritten word. `reading` starts the message, for
  // example "the host read". `via` is the register or BAR that supplied the address.
  static Violation never_written(std::string_view reading, std::uint64_t address, const char* via,
                                 const Cause& cause) {
    return {
        Rule::kSramNeverWritten,
        fmt::format("{} byte {:#x} of SRAM bank {}, which nothing has written since power-on",
                    reading, address % RC1000_CARD_BANK_BYTES, address / RC1000_CARD_BANK_BYTES),
        via, cause};
  }

 private:
  std::span<std::uint8_t> words_of(std::uint64_t address, std::uint64_t bytes) const {
    const std::uint64_t first = address / kWordBytes;
    return flags_.subspan(first, (address + bytes + kWordBytes - 1) / kWordBytes - first);
  }

  LazyMemory store_{RC1000_CARD_SRAM_BYTES / kWordBytes};
  std::span<std::uint8_t> flags_ = store_.bytes();
  bool has_any_ = false;
};

}  // namespace rc1000
