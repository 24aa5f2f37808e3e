// The unit of transfer on the network: a batch of back-to-back Ethernet frames.
//
// A batch is one generic payload. Its address holds the destination node and the offset into the
// message. The annotated delay gives the time at which its first frame has arrived.
#pragma once

#include <algorithm>
#include <cstdint>

#include "models/tlm/clock.h"
#include "models/tlm/payload.h"

namespace rc1000::network {

inline constexpr unsigned kOffsetBits = 48;

constexpr std::uint64_t address_of(unsigned node, std::uint64_t offset) {
  return std::uint64_t{node} << kOffsetBits | offset;
}
constexpr unsigned node_at(std::uint64_t address) {
  return static_cast<unsigned>(address >> kOffsetBits);
}
constexpr std::uint64_t offset_at(std::uint64_t address) {
  return address - address_of(node_at(address), 0);
}

struct Framing {
  std::uint64_t payload_bytes = 1;   // the maximum in one frame
  std::uint64_t overhead_bytes = 0;  // what each frame adds on the wire

  std::uint64_t on_the_wire(std::uint64_t bytes) const {
    return bytes + divide_up(bytes, payload_bytes) * overhead_bytes;
  }
  std::uint64_t first_frame_of(std::uint64_t bytes) const {
    return on_the_wire(std::min(bytes, payload_bytes));
  }
};

// An ignorable extension. A write without it belongs to message 0.
struct FrameBatch : Extension<FrameBatch> {
  std::uint64_t message = 0;
  Picoseconds tail = 0;  // output: the time between the first and last frames' arrivals
};

}  // namespace rc1000::network
