#include "platform/checker/register_race_check.h"

#include <algorithm>
#include <bit>

#include "models/tlm/reporting.h"

namespace rc1000::platform {
namespace {

constexpr std::size_t kRememberedReads = 8;
constexpr std::size_t kRememberedWrites = 16;
// A larger BAR is taken to be memory.
constexpr std::uint32_t kMaxRegisterBarBytes = 1 << 20;

void merge_into(VectorClock& clock, const VectorClock& other) {
  for (const auto& [thread, writes] : other) clock[thread] = std::max(clock[thread], writes);
}

struct RegisterBits {
  std::uint32_t stored = 0;
  std::uint32_t commands = 0;  // writing a 1 does something, such as START or an acknowledgement
};

RegisterBits bits_of(const Register* description) {
  if (description == nullptr) return {UINT32_MAX};
  RegisterBits bits;
  for (const Field& field : description->fields) {
    if (field.access == Access::kReadWrite) bits.stored |= field.mask;
    if (field.access != Access::kReadWrite && field.access != Access::kReadOnly)
      bits.commands |= field.mask;
  }
  return bits;
}

// The program's data flow is not visible, so this is inferred from the two values. Without a
// register map, a value that is written back unchanged is taken to be an acknowledgement.
bool is_derived(std::uint32_t read, std::uint32_t written, const Register* description) {
  const auto [stored, commands] = bits_of(description);
  if (stored == 0 || (written & commands & ~read) != 0) return false;
  if (description == nullptr && written == read) return false;
  return (read & written & stored) != 0 || std::popcount((read ^ written) & stored) <= 2;
}

}  // namespace

void RegisterRaceCheck::release(VectorClock& clock) {
  has_threads_ = true;
  merge_into(clock, threads_[scheduler_.current_thread()].clock);
}

void RegisterRaceCheck::acquire(const VectorClock& clock) {
  merge_into(threads_[scheduler_.current_thread()].clock, clock);
}

void RegisterRaceCheck::locked(const void* lock) {
  threads_[scheduler_.current_thread()].locks.push_back(lock);
}

void RegisterRaceCheck::unlocked(const void* lock) {
  Thread& self = threads_[scheduler_.current_thread()];
  std::erase(self.locks, lock);
  for (Read& read : self.reads) std::erase(read.locks, lock);
}

void RegisterRaceCheck::accessed(const Cause& call, Device& device, const CpuAccess& access,
                                 std::uint32_t value) {
  if (!has_threads_ ||
      (access.bar && device.function().header().bars[*access.bar].bytes > kMaxRegisterBarBytes)) {
    return;
  }
  Thread& self = threads_[scheduler_.current_thread()];
  // A plain write before a handler's first call is the set-up that enables the interrupt.
  if (!std::exchange(self.has_accessed, true) && call.is_in_handler) {
    for (auto& [place, state] : registers_) {
      if (std::get<Device*>(place) != &device) continue;
      for (Write& write : state.writes) write.changes = write.changes && write.read;
    }
  }
  const Place place{&device, access.bar, access.offset};
  if (access.value) wrote(self, place, access, call);
  registers_[place].value = value;
  std::erase_if(self.reads, [&](const Read& read) { return read.place == place; });
  if (access.value) return;
  if (self.reads.size() == kRememberedReads) self.reads.erase(self.reads.begin());
  self.reads.push_back({place, value, call, self.locks});
}

void RegisterRaceCheck::wrote(Thread& self, const Place& place, const CpuAccess& access,
                              const Cause& call) {
  Device& device = *std::get<Device*>(place);
  const ThreadId thread = scheduler_.current_thread();
  const std::uint32_t value = access.value.value_or(0);
  const Register* description =
      access.bar ? device.register_at(*access.bar, access.offset) : nullptr;
  RegisterState& state = registers_[place];
  Write write{thread, ++self.clock[thread],
              call,   self.locks,
              {},     ((state.value.value_or(~value) ^ value) & bits_of(description).stored) != 0};
  if (const auto read = std::ranges::find(self.reads, place, &Read::place);
      read != self.reads.end() && is_derived(read->value, value, description)) {
    write.read = read->call;
    write.locks = read->locks;
  }
  for (const Write& earlier : state.writes) {
    const auto known = self.clock.find(earlier.thread);
    if (known != self.clock.end() && known->second >= earlier.number) continue;
    if (std::ranges::find_first_of(write.locks, earlier.locks) != write.locks.end()) continue;
    // If both modify the register, the report cites the one with fewer locks, or else the thread.
    const bool cites_earlier = earlier.read && write.changes &&
                               (!write.read || !earlier.changes ||
                                std::pair(earlier.locks.size(), earlier.call.is_in_handler) <
                                    std::pair(write.locks.size(), call.is_in_handler));
    check_pair(cites_earlier ? earlier : write, cites_earlier ? write : earlier, device, access);
  }
  std::erase_if(state.writes, [&](const Write& earlier) {
    return earlier.thread == thread && earlier.locks == write.locks &&
           earlier.read.has_value() == write.read.has_value() && earlier.changes == write.changes;
  });
  if (state.writes.size() == kRememberedWrites) state.writes.erase(state.writes.begin());
  state.writes.push_back(std::move(write));
}

void RegisterRaceCheck::check_pair(const Write& modifying, const Write& other, Device& device,
                                   const CpuAccess& access) {
  if (!modifying.read || !other.changes) return;
  std::string name = device.target_of(access);
  if (name == access.place()) name = fmt::format("offset {:#x} of {}", access.offset, name);
  flag(device.recorder(),
       {Rule::kUnlockedReadModifyWrite,
        fmt::format("{} reads {} at {} and writes it back, and {} writes it at {} with no lock in "
                    "common, so that write can be lost",
                    thread_of(modifying.call), name, site_of(*modifying.read),
                    thread_of(other.call), site_of(other.call)),
        name, modifying.call});
}

}  // namespace rc1000::platform
