// Validates a user's register map, and checks and records accesses against it.
#include "models/pci/mapped_bar.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/error.h"
#include "base/text.h"
#include "models/pci/transaction.h"
#include "models/tlm/reporting.h"

namespace rc1000::pci {
namespace {

static_assert(static_cast<int>(Access::kOneSets) ==
              static_cast<int>(RegisterMap::Access::kOneSets));

// Returns the BAR's registers, sorted by offset. Their fields are stored in `fields`.
std::vector<Register> table_of(const RegisterMap& map, std::uint64_t bytes,
                               const std::string& title, std::deque<std::vector<Field>>& fields) {
  if (map.registers.size() > RegisterFile::kMaxRegisters) {
    throw bad_input("{} has more than {} registers; declare a large register array as a memory",
                    title, RegisterFile::kMaxRegisters);
  }
  std::vector<Register> table;
  for (const RegisterMap::Register& given : map.registers) {
    if (!std::has_single_bit(given.bytes) || given.bytes > kWordBytes ||
        given.offset % given.bytes != 0) {
      throw bad_input("the register {} of {} must have 1, 2 or 4 bytes, and be aligned", given.name,
                      title);
    }
    if (given.offset >= bytes) {
      throw bad_input("the register {} is at offset {:#x}, and {} has only {:#x} bytes", given.name,
                      given.offset, title, bytes);
    }
    std::vector<Field>& own = fields.emplace_back();
    for (const RegisterMap::Field& field : given.fields) {
      if (field.mask == 0) throw bad_input("the field {}.{} has no bits", given.name, field.name);
      if (!is_word(field.name)) {
        throw bad_input("the name of the field {}.{} may have only letters, digits and underscores",
                        given.name, field.name);
      }
      own.push_back({field.name.c_str(), field.mask, static_cast<Access>(field.access)});
    }
    if (own.empty()) {
      own.push_back({"VALUE", UINT32_MAX >> (32 - 8 * given.bytes), Access::kReadWrite});
    }
    table.push_back({given.name.c_str(), given.offset, given.bytes, given.reset, own});
  }
  std::ranges::stable_sort(table, {}, &Register::offset);
  const auto overlap = std::ranges::adjacent_find(table, [](const auto& one, const auto& next) {
    return one.offset + one.bytes > next.offset;
  });
  if (overlap != table.end()) {
    throw bad_input("the registers {} and {} of {} overlap", overlap[0].name, overlap[1].name,
                    title);
  }
  return table;
}

}  // namespace

MappedBar::MappedBar(std::string title, const RegisterMap& map, std::uint64_t bytes,
                     Recorder& recorder, Track accesses)
    : title_(std::move(title)),
      map_(map),
      recorder_(recorder),
      accesses_(accesses),
      table_(table_of(map, bytes, title_, fields_)),
      extent_(table_.empty() ? 0 : (table_.back().offset / kWordBytes + 1) * kWordBytes),
      shadow_(table_, extent_, accesses) {
  // The map does not say which access widths the device accepts, so all are allowed.
  shadow_.check_as(title_, recorder, RegisterFile::Strictness::kAnyWidth);
}

const RegisterMap::Memory* MappedBar::memory_at(std::uint64_t offset) const {
  const auto found = std::ranges::find_if(map_.memories, [offset](const auto& memory) {
    return offset - memory.offset < memory.bytes;
  });
  return found != map_.memories.end() ? &*found : nullptr;
}

bool MappedBar::is_among_registers(const tlm::tlm_generic_payload& payload) const {
  return payload.get_address() + payload.get_data_length() <= extent_ &&
         memory_at(payload.get_address()) == nullptr;
}

void MappedBar::check_outside_registers(const tlm::tlm_generic_payload& payload,
                                        bool writes) const {
  const std::uint64_t offset = payload.get_address();
  if (!writes || table_.empty() || offset < extent_ || memory_at(offset) != nullptr) return;
  flag(recorder_,
       {Rule::kUnmappedAccess,
        fmt::format("a write to offset {:#x} of {} finds no register there", offset, title_),
        title_, cause_of(payload)});
}

void MappedBar::preview(tlm::tlm_generic_payload& payload, Preview& announced) {
  if (is_among_registers(payload)) {
    shadow_.debug(payload);
  } else {
    check_outside_registers(payload, announced.writes);
  }
}

Cause MappedBar::observe(tlm::tlm_generic_payload& payload) {
  if (is_among_registers(payload)) return shadow_.observe(payload);
  check_outside_registers(payload, payload.is_write());
  return accesses_.add(cause_of(payload), [&] {
    const std::uint64_t offset = payload.get_address();
    const RegisterMap::Memory* memory = memory_at(offset);
    Record record{memory != nullptr ? memory->name : fmt::format("{}+{:#x}", title_, offset),
                  payload.is_read() ? "read" : "write", now(), now()};
    if (const auto* origin = payload.get_extension<CauseExtension>()) {
      record.address = origin->bus_address;
    }
    record.bytes = payload.get_data_length();
    record.details.add("offset", offset);
    std::uint32_t value = 0;
    std::memcpy(&value, payload.get_data_ptr(), payload.get_data_length());
    record.set_value(value, cause_of(payload).is_secret);
    return record;
  });
}

}  // namespace rc1000::pci
