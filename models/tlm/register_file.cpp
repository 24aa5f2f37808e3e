// Reads, writes and trace records of a register file. Its checks are in register_rules.cpp.
#include "models/tlm/register_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/units.h"
#include "models/tlm/kernel_time.h"
#include "models/tlm/payload.h"

namespace rc1000 {
namespace {

std::uint32_t mask_of(const Register& description, Access access) {
  std::uint32_t mask = 0;
  for (const Field& field : description.fields) mask |= flag_if(field.access == access, field.mask);
  return mask;
}

std::span<std::uint8_t> bytes_of(std::uint32_t& word) {
  return {reinterpret_cast<std::uint8_t*>(&word), sizeof word};
}

}  // namespace

RegisterFile::RegisterFile(std::span<const Register> table, std::uint32_t window_bytes, Track track)
    : track_(track), index_(window_bytes, kHole) {
  for (const Register& description : table) {
    std::fill_n(index_.begin() + description.offset, description.bytes, slots_.size());
    Slot& slot = slots_.emplace_back();
    slot.description = &description;
    slot.writable = mask_of(description, Access::kReadWrite);
    slot.one_clears = mask_of(description, Access::kOneClears);
    slot.one_sets = mask_of(description, Access::kOneSets);
    // A read-only and a write-only field may have the same bits.
    slot.read_only =
        mask_of(description, Access::kReadOnly) & ~mask_of(description, Access::kWriteOnly);
    for (const Field& field : description.fields) slot.defined |= field.mask;
  }
  reset();
}

void RegisterFile::compute(std::uint32_t offset, std::function<std::uint32_t()> value) {
  slot_at(offset).compute = std::move(value);
}

void RegisterFile::on_read(std::uint32_t offset, std::function<void()> handler) {
  slot_at(offset).on_read = std::move(handler);
}

void RegisterFile::on_write(std::uint32_t offset, std::function<void(const Write&)> handler) {
  slot_at(offset).on_write = std::move(handler);
}

void RegisterFile::on_preview(std::uint32_t offset,
                              std::function<void(const Write&, Preview&)> handler) {
  slot_at(offset).on_preview = std::move(handler);
}

void RegisterFile::alias(std::uint32_t offset, std::uint32_t original) {
  std::fill_n(index_.begin() + offset, slot_at(offset).description->bytes, index_[original]);
}

void RegisterFile::reset() {
  for (Slot& slot : slots_) {
    slot.value = slot.description->reset;
    slot.changes.clear();
  }
}

void RegisterFile::note_change(Slot& slot, const Write& write) {
  const std::uint32_t bits = slot.value ^ write.before;
  if (bits == 0) return;
  for (Change& change : slot.changes) change.bits &= ~bits;
  std::erase_if(slot.changes, [](const Change& change) { return change.bits == 0; });
  slot.changes.push_back({bits, write.cause, now()});
}

std::string RegisterFile::last_change(std::uint32_t offset, std::uint32_t mask) const {
  const Slot& slot = slots_[index_[offset]];
  const std::string name =
      fmt::format("{}.{}", slot.description->name,
                  std::ranges::find(slot.description->fields, mask, &Field::mask)->name);
  const auto change = std::find_if(slot.changes.rbegin(), slot.changes.rend(),
                                   [mask](const Change& one) { return (one.bits & mask) != 0; });
  if (change == slot.changes.rend())
    return fmt::format("no write has changed {} since reset", name);
  return fmt::format("{} was last changed by {} at {}, at {}", name, thread_of(change->cause),
                     site_of(change->cause), format_instant(change->time));
}

void RegisterFile::transport(tlm::tlm_generic_payload& payload) {
  payload.set_response_status(check_access(payload, index_.size()));
  if (!payload.is_response_ok() || payload.get_command() == tlm::TLM_IGNORE_COMMAND) return;
  check(payload, payload.is_write());
  access(payload, true);
}

unsigned RegisterFile::debug(tlm::tlm_generic_payload& payload) {
  if (check_access(payload, index_.size()) == tlm::TLM_ADDRESS_ERROR_RESPONSE) return 0;
  if (auto* announced = payload.get_extension<Preview>()) {
    preview(payload, *announced);
  } else {
    access(payload, false);
  }
  return payload.get_data_length();
}

Cause RegisterFile::observe(tlm::tlm_generic_payload& payload) {
  check(payload, payload.is_write());
  if (payload.is_write()) return access(payload, true);
  // The values that were read are stored first, so that the read below returns and records the same
  // values.
  std::vector<std::uint8_t> read(payload.get_data_ptr(),
                                 payload.get_data_ptr() + payload.get_data_length());
  for (std::size_t i = 0; i < read.size(); ++i) {
    const std::size_t offset = payload.get_address() + i;
    if (index_[offset] == kHole) continue;
    Slot& slot = slots_[index_[offset]];
    bytes_of(slot.value)[offset - slot.description->offset] = read[i];
  }
  access(payload, true);
  std::ranges::copy(read, payload.get_data_ptr());  // access() zeroed the gaps
  return cause_of(payload);
}

void RegisterFile::preview(tlm::tlm_generic_payload& payload, Preview& announced) const {
  announced.checked = true;
  check(payload, announced.writes);
  const SlotNumber number = index_[payload.get_address()];
  if (!announced.writes || number == kHole) return;
  const Slot& slot = slots_[number];
  if (!slot.on_preview || payload.get_address() != slot.description->offset) return;
  Write write{0, slot.value, cause_of(payload)};
  std::memcpy(&write.bits, payload.get_data_ptr(),
              std::min(payload.get_data_length(), slot.description->bytes));
  slot.on_preview(write, announced);
}

Cause RegisterFile::access(tlm::tlm_generic_payload& payload, bool with_handlers) {
  Cause cause = cause_of(payload);
  const std::size_t length = payload.get_data_length();
  std::size_t count = 0;
  for (std::size_t done = 0; done < length; done += count) {
    const std::size_t address = payload.get_address() + done;
    if (index_[address] == kHole) {
      std::uint8_t zero = 0;
      exchange(payload, done, {&zero, 1});
      count = 1;
      continue;
    }
    Slot& slot = slots_[index_[address]];
    const std::size_t first = address % slot.description->bytes;  // registers are aligned
    count = std::min(slot.description->bytes - first, length - done);
    std::uint32_t lanes = UINT32_MAX >> (32 - 8 * count) << (8 * first);
    for (std::size_t i = 0; i < count && payload.get_byte_enable_ptr() != nullptr; ++i) {
      lanes &= ~flag_if(!byte_enabled(payload, done + i), 0xFFU << (8 * (first + i)));
    }
    if (lanes == 0) continue;

    if (payload.is_read()) {
      std::uint32_t value = slot.compute ? slot.compute() : slot.value;
      exchange(payload, done, bytes_of(value).subspan(first, count));
      if (!with_handlers) continue;
      slot.ever_read |= value & lanes;
      slot.holds_a_secret = slot.holds_a_secret || cause.is_secret;
      record(payload, *slot.description, lanes, value & lanes);
      if (slot.on_read) slot.on_read();
    } else if (payload.is_write()) {
      Write write{0, slot.value, {}};
      exchange(payload, done, bytes_of(write.bits).subspan(first, count));
      slot.value &= ~((slot.writable & lanes) | (slot.one_clears & write.bits));
      slot.value |= write.bits & (slot.writable | slot.one_sets);
      if (!with_handlers) continue;
      cause = write.cause = record(payload, *slot.description, lanes, write.bits, write.before);
      note_change(slot, write);
      slot.holds_a_secret = cause.is_secret || (slot.holds_a_secret && lanes != UINT32_MAX);
      if (slot.on_write) slot.on_write(write);
    }
  }
  return cause;
}

Cause RegisterFile::record(const tlm::tlm_generic_payload& payload, const Register& description,
                           std::uint32_t lanes, std::uint32_t value, std::uint32_t before) const {
  return track_.add(cause_of(payload), [&] {
    Record record{description.name, payload.is_read() ? "read" : "write", now(), now()};
    if (const auto* origin = payload.get_extension<CauseExtension>()) {
      record.address = origin->bus_address;
    }
    record.bytes = std::popcount(lanes) / 8;
    record.details.add("offset", description.offset);
    record.set_value(value, cause_of(payload).is_secret);
    if (!record.value) return record;
    Details fields;
    Details changed;
    const bool was_secret = slots_[index_[description.offset]].holds_a_secret;
    const Access other_way = payload.is_read() ? Access::kWriteOnly : Access::kReadOnly;
    for (const Field& field : description.fields) {
      if ((field.mask & lanes) == 0 || field.access == other_way) continue;
      fields.add(field.name, field_of(value, field.mask));
      if (payload.is_read()) continue;
      if (field.access != Access::kReadWrite) {
        if ((value & field.mask) != 0) changed.add_json(field.name, "null");
      } else if (((value ^ before) & field.mask & lanes) != 0) {
        was_secret ? changed.add(field.name, "redacted")
                   : changed.add(field.name, field_of(before, field.mask));
      }
    }
    record.details.add("fields", fields);
    if (payload.is_write()) record.details.add("changed", changed);
    return record;
  });
}

}  // namespace rc1000
