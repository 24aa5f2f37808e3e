// Serves and checks a board design's accesses to the SRAM.
#include "models/fpga/pins/sram_pins.h"

#include <fmt/core.h>

#include "base/bits.h"
#include "models/fpga/logic/bank.h"
#include "models/fpga/logic/design_rules.h"
#include "models/fpga/probes/probes.h"
#include "models/tlm/reporting.h"
#include "models/tlm/written_words.h"

namespace rc1000::fpga {
namespace {

constexpr unsigned kEnablesPerBank = 4;

}  // namespace

SramPins::SramPins(const rc1000_design& design, const Context& context)
    : design_(design),
      context_(context),
      calls_{this,
             [](void* self, const rc1000_sram_pins* pins) {
               static_cast<SramPins*>(self)->read(*pins);
             },
             [](void* self, const rc1000_sram_pins* pins, std::uint64_t time) -> int {
               static_cast<SramPins*>(self)->commit(*pins, time);
               return static_cast<SramPins*>(self)->has_violations();
             }} {}

void SramPins::connect(unsigned banks, Picoseconds now, const Cause& cause) {
  const Clock& clock = context_.clocks.memory;
  if (std::exchange(memory_clock_, clock.rate()) != clock.rate()) {
    period_ = scale_up(1, kSecond, memory_clock_);
    shortest_access_ = min_access_cycles(memory_clock_);
    watching_ = shortest_access_ > 1 || context_.recorder.active();
    for (Bank& bank : banks_) bank.last_began = 0;
  }
  const unsigned changed = std::exchange(connected_, banks) ^ banks;
  for (unsigned number = 0; number < banks_.size(); ++number) {
    if (has_bit(changed, number)) banks_[number].has_read_unwritten = false;
  }
  for (unsigned number = 0; number < context_.probes.work.size(); ++number) {
    if (!has_bit(changed, number)) continue;
    Bank& bank = banks_[number];
    if (has_bit(banks, number)) {
      bank.work = context_.probes.work[number].began(clock.time_of(clock.edge_after(now)), cause);
    } else {
      context_.probes.work[number].ended(now);
      finished_work_ = bank.work;
    }
  }
}

void SramPins::read(const rc1000_sram_pins& pins) const {
  for (unsigned bank = 0; bank < RC1000_CARD_BANKS; ++bank) {
    if (!has_bit(pins.en & ~pins.we, bank)) continue;
    pins.rdata[bank] =
        has_bit(connected_, bank) ? context_.banks[bank]->read_word(pins.addr[bank]) : UINT32_MAX;
  }
}

void SramPins::commit(const rc1000_sram_pins& pins, Picoseconds time) {
  for (unsigned bank = 0; bank < RC1000_CARD_BANKS; ++bank) {
    if (!has_bit(pins.en, bank)) continue;
    const bool writes = has_bit(pins.we, bank);
    const unsigned enables = pins.be >> (kEnablesPerBank * bank) & ((1U << kEnablesPerBank) - 1);
    const Access access{pins.addr[bank], writes, writes ? enables : 0};
    if (!has_bit(connected_, bank)) {
      if (banks_[bank].ungranted_access) continue;
      banks_[bank].ungranted_access = access;
      has_violations_ = true;
      continue;
    }
    if (access.writes) {
      context_.banks[bank]->write_word(access.word, pins.wdata[bank], enables);
    }
    if (context_.written != nullptr) note_use(bank, access);
    if (watching_) watch(bank, access, time);
  }
}

void SramPins::note_use(unsigned number, const Access& access) {
  const std::uint64_t address =
      number * RC1000_CARD_BANK_BYTES + access.word * WrittenWords::kWordBytes;
  if (access.writes && access.enables != 0) context_.written->add(address);
  if (access.writes) return;
  if (context_.written->has(address) || banks_[number].has_read_unwritten) return;
  if (design_.kind == RC1000_DESIGN_BUS && is_expected_of_a_bus_master(address)) return;
  banks_[number].has_read_unwritten = true;
  banks_[number].unwritten_read = address;
  has_violations_ = true;
}

// A processor starts to fetch before the host has uploaded its program. Prefetches, cache lines and
// wide beats also read near the data that is needed.
bool SramPins::is_expected_of_a_bus_master(std::uint64_t address) const {
  constexpr std::uint64_t kNearBytes = 256;
  if (!has_host_access_ && !context_.written->has_any()) return true;
  const std::uint64_t end = std::min<std::uint64_t>(address + kNearBytes, RC1000_CARD_SRAM_BYTES);
  for (address -= std::min(address, kNearBytes); address < end;
       address += WrittenWords::kWordBytes) {
    if (context_.written->has(address)) return true;
  }
  return false;
}

// An access lasts until the pins specify a different one.
void SramPins::watch(unsigned number, const Access& access, Picoseconds time) {
  Bank& bank = banks_[number];
  const bool repeated = std::exchange(bank.last, access) == access;
  if (!context_.probes.work.empty()) {
    const Clock& clock = context_.clocks.memory;
    // Periods differ by a picosecond, and one cycle must begin exactly where the last ended.
    const Picoseconds start = clock.time_of(clock.edge_by(time) - 1);
    context_.probes.work[number].accessed(access.word, access.writes, access.enables, repeated,
                                          start, time);
  }
  if (repeated) return;
  const Picoseconds lasted = time - std::exchange(bank.last_began, time);
  if (lasted > (shortest_access_ - 1) * period_) return;
  shortest_access_ = static_cast<unsigned>(divide_up(lasted, period_));
  has_violations_ = true;
}

void SramPins::report_violations(const Cause& cause) {
  if (!std::exchange(has_violations_, false)) return;
  check_access_time(context_.recorder, memory_clock_, shortest_access_);
  for (unsigned number = 0; number < banks_.size(); ++number) {
    Bank& bank = banks_[number];
    if (const auto address = std::exchange(bank.unwritten_read, std::nullopt)) {
      flag(context_.recorder, WrittenWords::never_written(
                                  "the FPGA read", *address,
                                  design_.kind == RC1000_DESIGN_BUS ? "" : "CONTROL.DATA", cause));
    }
    if (!bank.ungranted_access || std::exchange(bank.ungranted_reported, true)) continue;
    flag(
        context_.recorder,
        {Rule::kBankNotOwned,
         fmt::format("the design {} {} word {:#x} of SRAM bank {}, which it does not hold",
                     design_.name, bank.ungranted_access->writes ? "wrote to" : "read",
                     bank.ungranted_access->word, number),
         "BANK_STATUS.FPGA",
         {cause.id},
         fmt::format("raise sram_en_o[{0}] only while bank_req_o[{0}] and bank_gnt_i[{0}] are high",
                     number)});
  }
}

}  // namespace rc1000::fpga
