// For devices that divide their work among several parts: the nodes of a cluster, or the cards of a
// node.
#pragma once

#include <algorithm>
#include <functional>
#include <string>

#include "sw/fastaes/device.h"

namespace rc1000::fastaes {

// Returns the share of `data` for part number `part`. Cipher blocks are divided evenly. If there is
// a remainder, the first parts get one more block each.
inline std::span<std::uint8_t> share_of(std::span<std::uint8_t> data, std::size_t part,
                                        std::size_t parts) {
  const auto start_of = [&, blocks = blocks_in(data.size())](std::size_t number) {
    const std::size_t before = number * (blocks / parts) + std::min(number, blocks % parts);
    return std::min(data.size(), before * RC1000_BLOCK_BYTES);
  };
  return data.subspan(start_of(part), start_of(part + 1) - start_of(part));
}

// The counter of the first block of `share`, where `first` is that of the first block of `data`.
inline Counter counter_of(std::span<const std::uint8_t> share, std::span<const std::uint8_t> data,
                          Counter first) {
  advance_counter(first.data(), (share.data() - data.data()) / RC1000_BLOCK_BYTES);
  return first;
}

// Runs `work`, and prefixes its error with the part's name, such as "card 1: ".
inline void on_part(const char* kind, std::size_t number, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    throw Error(error.status(), "{} {}: {}", kind, number, error.what());
  }
}

}  // namespace rc1000::fastaes
