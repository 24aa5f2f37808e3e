// The rules that every access to a register file is held to.
#include <fmt/core.h>

#include <cstring>

#include "models/tlm/kernel_time.h"
#include "models/tlm/payload.h"
#include "models/tlm/register_file.h"
#include "models/tlm/reporting.h"

namespace rc1000 {
namespace {

const char* verb_for(bool writes) {
  return writes ? "write to" : "read of";
}

// The register and its first field that has any of `bits`.
std::string place_of(const Register& description, std::uint32_t bits) {
  for (const Field& field : description.fields) {
    if ((field.mask & bits) != 0) return fmt::format("{}.{}", description.name, field.name);
  }
  return description.name;
}

std::string width_to_use(const Register& description) {
  return fmt::format("use an access of {} bits at offset {:#x}", 8 * description.bytes,
                     description.offset);
}

}  // namespace

void RegisterFile::check_as(std::string title, Recorder& recorder, Rigour rigour) {
  title_ = std::move(title);
  recorder_ = &recorder;
  rigour_ = rigour;
}

bool RegisterFile::is_plainly_right(const tlm::tlm_generic_payload& payload, bool writes) const {
  const SlotNumber number = index_[payload.get_address()];
  if (number == kHole || payload.get_byte_enable_ptr() != nullptr) return false;
  const Slot& slot = slots_[number];
  std::uint32_t bits = 0;
  if (payload.get_address() != slot.description->offset ||
      payload.get_data_length() != sizeof bits || slot.description->bytes != sizeof bits) {
    return false;
  }
  std::memcpy(&bits, payload.get_data_ptr(), sizeof bits);
  const std::uint32_t open = slot.defined & ~slot.read_only;
  return !writes || (open != 0 && (bits & ~open) == 0);
}

void RegisterFile::check(tlm::tlm_generic_payload& payload, bool writes) const {
  if (recorder_ == nullptr || is_plainly_right(payload, writes)) return;

  // A bus that only moves whole words gives the real extent by its byte enables.
  unsigned first = 0;
  unsigned end = payload.get_data_length();
  while (first < end && !byte_enabled(payload, first)) ++first;
  while (first < end && !byte_enabled(payload, end - 1)) --end;
  if (first == end) return;

  Touch touch{static_cast<std::uint32_t>(payload.get_address() + first), end - first, writes, 0,
              cause_of(payload)};
  if (writes) std::memcpy(&touch.bits, payload.get_data_ptr() + first, std::min(touch.bytes, 4U));
  if (rigour_ == Rigour::kLax) {
    check_something_is_writable(touch);
  } else if (rigour_ == Rigour::kAnyWidth) {
    if (check_alignment(touch) && writes) check_each_register(touch);
  } else if (check_extent(touch) && writes) {
    check_bits(touch);
  }
}

void RegisterFile::flag_no_register(const Touch& touch) const {
  flag(*recorder_, {Rule::kUnmappedAccess,
                    fmt::format("a {} offset {:#x} of {} finds no register there",
                                verb_for(touch.writes), touch.offset, title_),
                    title_, touch.cause});
}

bool RegisterFile::check_alignment(const Touch& touch) const {
  if (touch.bytes > 4 || touch.offset % std::bit_ceil(touch.bytes) == 0) return true;
  const SlotNumber number = index_[touch.offset];
  const Register* description = number != kHole ? slots_[number].description : nullptr;
  const std::string name = description != nullptr ? description->name : title_;
  flag(*recorder_, {Rule::kMisalignedAccess,
                    fmt::format("the {}-bit {} {} at offset {:#x} is misaligned", 8 * touch.bytes,
                                verb_for(touch.writes), name, touch.offset),
                    name, touch.cause, description != nullptr ? width_to_use(*description) : ""});
  return false;
}

void RegisterFile::check_each_register(const Touch& touch) const {
  if (index_[touch.offset] == kHole) return flag_no_register(touch);
  const unsigned bytes = std::min(touch.bytes, 4U);
  for (unsigned done = 0; done < bytes && index_[touch.offset + done] != kHole;) {
    const std::uint32_t offset = touch.offset + done;
    const unsigned width = slots_[index_[offset]].description->bytes;
    const unsigned count = std::min(width - offset % width, bytes - done);
    const std::uint32_t part = touch.bits >> (8 * done) & UINT32_MAX >> (32 - 8 * count);
    check_bits({offset, count, true, part << (8 * (offset % width)), touch.cause});
    done += count;
  }
}

bool RegisterFile::check_extent(const Touch& touch) const {
  const auto [offset, bytes, writes, bits, cause] = touch;
  if (index_[offset] == kHole) {
    flag_no_register(touch);
    return false;
  }
  if (!check_alignment(touch)) return false;
  const Slot& slot = slots_[index_[offset]];
  const Register& description = *slot.description;
  const auto complain = [&](Rule rule, const std::string& what, std::string place) {
    flag(*recorder_, {rule,
                      fmt::format("the {}-bit {} {} {}", 8 * touch.bytes, verb_for(touch.writes),
                                  description.name, what),
                      std::move(place), touch.cause, width_to_use(description)});
    return false;
  };
  const unsigned skipped = offset % description.bytes;
  for (unsigned beyond = description.bytes - skipped; beyond < bytes; ++beyond) {
    if (index_[offset + beyond] == kHole) continue;
    const char* neighbour = slots_[index_[offset + beyond]].description->name;
    return complain(Rule::kWrongWidth, fmt::format("also reaches {}", neighbour), description.name);
  }
  const std::uint64_t lanes = ((std::uint64_t{1} << (8 * std::min(bytes, 4U))) - 1)
                              << (8 * skipped);
  const auto missed = static_cast<std::uint32_t>(slot.defined & ~lanes);
  if (missed == 0) return true;
  return complain(Rule::kWrongWidth, fmt::format("leaves out its bits {:#x}", missed),
                  place_of(description, missed));
}

void RegisterFile::check_bits(const Touch& touch) const {
  const Slot& slot = slots_[index_[touch.offset]];
  const Register& description = *slot.description;
  // A driver may write back what it has read, though the hardware may have moved on since.
  std::uint32_t refused = touch.bits & slot.read_only & ~slot.ever_read;
  if (refused != 0) refused &= ~(slot.compute ? slot.compute() : slot.value);
  const bool restores = rigour_ == Rigour::kAnyWidth && touch.bits == slot.value;
  if (slot.read_only == slot.defined && !restores) refused = slot.read_only;

  const std::string value = value_text(touch.bits, touch.cause);
  if (refused != 0) {
    const std::string place = place_of(description, refused);
    flag(*recorder_, {Rule::kReadOnlyWrite,
                      fmt::format("the write of {} to {} cannot change {}, which is read-only",
                                  value, description.name, place),
                      place, touch.cause});
  } else if (const std::uint32_t reserved = touch.bits & ~slot.defined) {
    flag(*recorder_, {Rule::kReservedWrite,
                      fmt::format("the write of {} to {} sets bit {}, which is reserved", value,
                                  description.name, std::countr_zero(reserved)),
                      description.name, touch.cause,
                      fmt::format("keep the value within the register's fields, the bits {:#x}",
                                  slot.defined)});
  }
}

void RegisterFile::check_something_is_writable(const Touch& touch) const {
  if (!touch.writes || index_[touch.offset] == kHole) return;
  bool restores = true;  // as a driver does with a header that it has saved
  for (std::uint32_t offset = touch.offset; offset < touch.offset + touch.bytes; ++offset) {
    if (index_[offset] == kHole) continue;
    const Slot& slot = slots_[index_[offset]];
    if (slot.read_only != slot.defined) return;
    const std::uint32_t written = touch.bits >> (8 * ((offset - touch.offset) % 4));
    const std::uint32_t present = slot.value >> (8 * (offset - slot.description->offset));
    restores = restores && static_cast<std::uint8_t>(written ^ present) == 0;
  }
  if (restores) return;
  const Register& description = *slots_[index_[touch.offset]].description;
  flag(*recorder_,
       {Rule::kReadOnlyWrite, fmt::format("{} in {} is read-only", description.name, title_),
        place_of(description, UINT32_MAX), touch.cause});
}

}  // namespace rc1000
