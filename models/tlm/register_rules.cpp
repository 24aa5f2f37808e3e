// The checks on every access to a register file.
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

// Returns the location for a diagnostic: "REGISTER.FIELD" for the first field that contains any of
// `bits`, or else the register's name.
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

void RegisterFile::check_as(std::string title, Recorder& recorder, Strictness strictness) {
  title_ = std::move(title);
  recorder_ = &recorder;
  strictness_ = strictness;
}

bool RegisterFile::is_obviously_valid(const tlm::tlm_generic_payload& payload, bool writes) const {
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
  if (recorder_ == nullptr || is_obviously_valid(payload, writes)) return;

  // A bus that only moves whole words specifies the accessed bytes with its byte enables.
  unsigned first = 0;
  unsigned end = payload.get_data_length();
  while (first < end && !byte_enabled(payload, first)) ++first;
  while (first < end && !byte_enabled(payload, end - 1)) --end;
  if (first == end) return;

  CheckedAccess request{static_cast<std::uint32_t>(payload.get_address() + first), end - first,
                        writes, 0, cause_of(payload)};
  if (writes)
    std::memcpy(&request.bits, payload.get_data_ptr() + first, std::min(request.bytes, 4U));
  if (strictness_ == Strictness::kLax) {
    check_something_is_writable(request);
  } else if (strictness_ == Strictness::kAnyWidth) {
    if (check_alignment(request) && writes) check_each_register(request);
  } else if (check_extent(request) && writes) {
    check_bits(request);
  }
}

void RegisterFile::flag_no_register(const CheckedAccess& request) const {
  flag(*recorder_, {Rule::kUnmappedAccess,
                    fmt::format("a {} offset {:#x} of {} finds no register there",
                                verb_for(request.writes), request.offset, title_),
                    title_, request.cause});
}

bool RegisterFile::check_alignment(const CheckedAccess& request) const {
  if (request.bytes > 4 || request.offset % std::bit_ceil(request.bytes) == 0) return true;
  const SlotNumber number = index_[request.offset];
  const Register* description = number != kHole ? slots_[number].description : nullptr;
  const std::string name = description != nullptr ? description->name : title_;
  flag(*recorder_, {Rule::kMisalignedAccess,
                    fmt::format("the {}-bit {} {} at offset {:#x} is misaligned", 8 * request.bytes,
                                verb_for(request.writes), name, request.offset),
                    name, request.cause, description != nullptr ? width_to_use(*description) : ""});
  return false;
}

void RegisterFile::check_each_register(const CheckedAccess& request) const {
  if (index_[request.offset] == kHole) return flag_no_register(request);
  const unsigned bytes = std::min(request.bytes, 4U);
  for (unsigned done = 0; done < bytes && index_[request.offset + done] != kHole;) {
    const std::uint32_t offset = request.offset + done;
    const unsigned width = slots_[index_[offset]].description->bytes;
    const unsigned count = std::min(width - offset % width, bytes - done);
    const std::uint32_t part = request.bits >> (8 * done) & UINT32_MAX >> (32 - 8 * count);
    check_bits({offset, count, true, part << (8 * (offset % width)), request.cause});
    done += count;
  }
}

bool RegisterFile::check_extent(const CheckedAccess& request) const {
  const auto [offset, bytes, writes, bits, cause] = request;
  if (index_[offset] == kHole) {
    flag_no_register(request);
    return false;
  }
  if (!check_alignment(request)) return false;
  const Slot& slot = slots_[index_[offset]];
  const Register& description = *slot.description;
  const auto report_violation = [&](Rule rule, const std::string& what, std::string place) {
    flag(*recorder_, {rule,
                      fmt::format("the {}-bit {} {} {}", 8 * request.bytes,
                                  verb_for(request.writes), description.name, what),
                      std::move(place), request.cause, width_to_use(description)});
    return false;
  };
  const unsigned skipped = offset % description.bytes;
  for (unsigned beyond = description.bytes - skipped; beyond < bytes; ++beyond) {
    if (index_[offset + beyond] == kHole) continue;
    const char* neighbour = slots_[index_[offset + beyond]].description->name;
    return report_violation(Rule::kWrongWidth, fmt::format("also reaches {}", neighbour),
                            description.name);
  }
  const std::uint64_t lanes = ((std::uint64_t{1} << (8 * std::min(bytes, 4U))) - 1)
                              << (8 * skipped);
  const auto missed = static_cast<std::uint32_t>(slot.defined & ~lanes);
  if (missed == 0) return true;
  return report_violation(Rule::kWrongWidth, fmt::format("leaves out its bits {:#x}", missed),
                          place_of(description, missed));
}

void RegisterFile::check_bits(const CheckedAccess& request) const {
  const Slot& slot = slots_[index_[request.offset]];
  const Register& description = *slot.description;
  // A driver may write back a value that it has read, even if the hardware has changed it since.
  std::uint32_t read_only_bits = request.bits & slot.read_only & ~slot.ever_read;
  if (read_only_bits != 0) read_only_bits &= ~(slot.compute ? slot.compute() : slot.value);
  const bool restores = strictness_ == Strictness::kAnyWidth && request.bits == slot.value;
  if (slot.read_only == slot.defined && !restores) read_only_bits = slot.read_only;

  const std::string value = value_text(request.bits, request.cause);
  if (read_only_bits != 0) {
    const std::string place = place_of(description, read_only_bits);
    flag(*recorder_, {Rule::kReadOnlyWrite,
                      fmt::format("the write of {} to {} cannot change {}, which is read-only",
                                  value, description.name, place),
                      place, request.cause});
  } else if (const std::uint32_t reserved = request.bits & ~slot.defined) {
    flag(*recorder_, {Rule::kReservedWrite,
                      fmt::format("the write of {} to {} sets bit {}, which is reserved", value,
                                  description.name, std::countr_zero(reserved)),
                      description.name, request.cause,
                      fmt::format("keep the value within the register's fields, the bits {:#x}",
                                  slot.defined)});
  }
}

void RegisterFile::check_something_is_writable(const CheckedAccess& request) const {
  if (!request.writes || index_[request.offset] == kHole) return;
  bool restores = true;  // as a driver does with a header that it has saved
  for (std::uint32_t offset = request.offset; offset < request.offset + request.bytes; ++offset) {
    if (index_[offset] == kHole) continue;
    const Slot& slot = slots_[index_[offset]];
    if (slot.read_only != slot.defined) return;
    const std::uint32_t written = request.bits >> (8 * ((offset - request.offset) % 4));
    const std::uint32_t present = slot.value >> (8 * (offset - slot.description->offset));
    restores = restores && static_cast<std::uint8_t>(written ^ present) == 0;
  }
  if (restores) return;
  const Register& description = *slots_[index_[request.offset]].description;
  flag(*recorder_,
       {Rule::kReadOnlyWrite, fmt::format("{} in {} is read-only", description.name, title_),
        place_of(description, UINT32_MAX), request.cause});
}

}  // namespace rc1000
