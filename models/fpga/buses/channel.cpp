#include "models/fpga/buses/channel.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "base/bits.h"
#include "base/ratio.h"

namespace rc1000::fpga {
namespace {

std::span<const std::uint8_t> bytes_in(const Interfaces::Field& field,
                                       const std::uint64_t* payload) {
  return {reinterpret_cast<const std::uint8_t*>(payload) + field.low / 8, (field.bits + 7) / 8};
}

}  // namespace

BusChannel::BusChannel(const Interfaces::Channel& description) : info(description) {
  unsigned bits = 1;
  for (const Field& one : info.fields) {
    fields_[static_cast<std::size_t>(one.role)] = &one;
    bits = one.low + one.bits;
  }
  payload_.resize(divide_up(bits, 64));
  marks_ = field(Role::kKeep) != nullptr ? field(Role::kKeep) : field(Role::kStrobes);
  if (marks_ != nullptr && marks_->bits < bytes(field(Role::kData)).size()) marks_ = nullptr;
}

void BusChannel::store(const std::uint64_t* payload) {
  payload_[0] = payload[0];
  if (payload_.size() > 1) std::copy_n(payload, payload_.size(), payload_.begin());
}

std::span<const std::uint8_t> BusChannel::bytes(const Field* field) const {
  return field != nullptr ? bytes_in(*field, payload_.data()) : std::span<const std::uint8_t>();
}

std::uint64_t BusChannel::number(Role role, std::uint64_t absent) const {
  const std::span<const std::uint8_t> own = bytes(field(role));
  if (own.size() <= 1) return own.empty() ? absent : own[0];
  std::uint64_t value = 0;
  std::memcpy(&value, own.data(), std::min(own.size(), sizeof value));
  return value;
}

bool BusChannel::enables(unsigned lane) const {
  return marks_ == nullptr || (lane < marks_->bits && has_bit(bytes(marks_)[lane / 8], lane % 8));
}

std::string BusChannel::enables_text(unsigned lanes) const {
  std::string text;
  for (unsigned digit = (lanes + 3) / 4; digit-- > 0;) {
    unsigned value = 0;
    for (unsigned lane = 4 * digit; lane < std::min(4 * digit + 4, lanes); ++lane)
      value |= (enables(lane) ? 1U : 0U) << lane % 4;
    text += "0123456789abcdef"[value];
  }
  return text;
}

const BusChannel::Field* BusChannel::changed_field(const std::uint64_t* payload) const {
  if (std::equal(payload_.begin(), payload_.end(), payload)) return nullptr;
  for (const Field& one : info.fields) {
    if (one.role >= Role::kEnable || (one.role == Role::kData && number(Role::kWrite, 1) == 0))
      continue;
    const std::span<const std::uint8_t> before = bytes(&one);
    const std::span<const std::uint8_t> after = bytes_in(one, payload);
    for (unsigned lane = 0; lane < before.size(); ++lane) {
      if (before[lane] != after[lane] && (one.role != Role::kData || enables(lane))) return &one;
    }
  }
  return nullptr;
}

std::string BusChannel::value_text(const Field& field, const std::uint64_t* payload) {
  const std::span<const std::uint8_t> bytes = bytes_in(field, payload);
  const std::string digits = fmt::format("{:02x}", fmt::join(bytes.rbegin(), bytes.rend(), ""));
  return "0x" + digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1));
}

}  // namespace rc1000::fpga
