// The latest sample of one channel of a design's bus.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/time.h"
#include "models/fpga/buses/interfaces.h"

namespace rc1000::fpga {

class BusChannel {
 public:
  using Field = Interfaces::Field;

  explicit BusChannel(const Interfaces::Channel& description);

  void store(const std::uint64_t* payload);

  const Field* field(Role role) const { return fields_[static_cast<std::size_t>(role)]; }
  // The signal's low 64 bits, or `absent` if the bus does not have it.
  std::uint64_t number(Role role, std::uint64_t absent = 0) const;
  // The least significant byte comes first.
  std::span<const std::uint8_t> bytes(const Field* field) const;
  // Whether the strobes or TKEEP mark this byte lane. Without them, every lane is marked.
  bool enables(unsigned lane) const;
  std::string enables_text(unsigned lanes) const;

  // Returns a signal of the request that differs in `payload`, or null. Data counts only in the
  // enabled lanes of a write.
  const Field* changed_field(const std::uint64_t* payload) const;
  static std::string value_text(const Field& field, const std::uint64_t* payload);
  std::string value_text(const Field& field) const { return value_text(field, payload_.data()); }

  const Interfaces::Channel& info;
  bool is_stalled = false;  // valid is high, and there has been no transfer
  Picoseconds since = 0;    // when valid rose for the latest transfer

 private:
  std::array<const Field*, static_cast<std::size_t>(Role::kRoles)> fields_{};
  const Field* marks_ = nullptr;
  std::vector<std::uint64_t> payload_;
};

}  // namespace rc1000::fpga
