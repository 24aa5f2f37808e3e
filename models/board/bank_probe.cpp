// Trace records, counters and waveform signals of the SRAM banks.
#include "models/board/bank_probe.h"

#include <bit>

#include "base/bits.h"
#include "models/tlm/kernel_time.h"
#include "models/tlm/reporting.h"

namespace rc1000::board {
namespace {

constexpr const char* kOwners[] = {"nobody", "host", "FPGA"};
constexpr const char* kAccesses[] = {"none", "host read", "host write", "FPGA read", "FPGA write"};
constexpr unsigned kWordBytes = 4;

std::string bank_path(const std::string& board, unsigned bank) {
  return board + ".bank" + std::to_string(bank);
}

}  // namespace

std::string bank_path_beside(const sc_core::sc_object& part, unsigned bank) {
  const sc_core::sc_object* board = part.get_parent_object();
  return bank_path(board != nullptr ? board->name() : "board", bank);
}

BankProbe::Bank::Bank(Recorder& recorder, const std::string& path)
    : handovers(recorder.track(path, "handover")),
      accesses(recorder.track(path, "sram")),
      busy{recorder.counter(path, "host_busy", "ps"), recorder.counter(path, "fpga_busy", "ps")},
      owner(recorder.signal(path + ".owner", {"bank_owner", kOwners})),
      access(recorder.signal(path + ".access", {"bank_access", kAccesses})),
      address(recorder.signal(path + ".address", 21)),
      pending_signals(recorder.waveform(), [this](const auto& event) { write_signals(event); }) {}

void BankProbe::Bank::write_signals(const ShownAccess& event) const {
  if (event.bursts) {
    return (*event.bursts)([&](const MemoryAccess& one) {
      write_signals(
          {event.kind, static_cast<std::uint32_t>(one.address), one.bytes, one.start, one.end});
    });
  }
  access.set(event.start, event.kind);
  access.set(event.end, 0);
  const std::uint64_t words = divide_up(event.bytes, kWordBytes);
  for (std::uint64_t word = 0; word < words; ++word) {
    address.set(event.start + (event.end - event.start) * word / words,
                (event.address + word * kWordBytes) % RC1000_CARD_BANK_BYTES);
  }
}

BankProbe::BankProbe(const sc_core::sc_module_name& name, const std::string& board,
                     Recorder& recorder)
    : sc_module(name), recorder_(recorder) {
  for (unsigned number = 0; number < RC1000_CARD_BANKS; ++number) {
    banks_.emplace_back(recorder, bank_path(board, number));
  }
  SC_METHOD(follow_owners);
  for (const Side side : {kHost, kFpga}) sensitive << request[side] << grant[side];
}

void BankProbe::follow_owners() {
  for (unsigned number = 0; number < banks_.size(); ++number) {
    for (const Side side : {kHost, kFpga}) follow(number, side);
    const auto& claims = banks_[number].claims;
    banks_[number].owner.set(now(), claims[kHost].granted ? 1 : claims[kFpga].granted ? 2 : 0);
  }
}

void BankProbe::follow(unsigned number, Side side) {
  Bank& bank = banks_[number];
  Claim& claim = bank.claims[side];
  const bool asks = has_bit(request[side].read(), number);
  const bool granted = has_bit(grant[side].read(), number);
  claim.asked = asks ? std::min(claim.asked, now()) : kForever;
  if (std::exchange(claim.granted, granted) == granted) return;
  if (!granted) return bank.handovers.end(claim.tenure, now());

  claim.tenure = bank.handovers.add(recorder_.cause_on(wire_of(request[side]), number), [&] {
    Record record{.name = kOwners[1 + side],
                  .start = now(),
                  .local_address = number * RC1000_CARD_BANK_BYTES,
                  .bytes = RC1000_CARD_BANK_BYTES};
    record.details.add("waited_ps", earlier_by(now(), claim.asked));
    return record;
  });
}

void BankProbe::accessed(Side side, const MemoryAccess& access) {
  if (access.address >= RC1000_CARD_LOCAL_BOARD) return;
  Bank& bank = banks_[access.address / RC1000_CARD_BANK_BYTES];
  bank.busy[side].spread(access.spread_from, access.end, access.end - access.start);
  if (access.is_total) return;
  bank.accesses.add_detail(access.cause, access.start, access.end, [&] {
    Record record{.name = kOwners[1 + side],
                  .action = access.writes ? "write" : "read",
                  .local_address = access.address,
                  .bytes = access.bytes};
    if (const auto enables = access.byte_enables) {
      record.local_address = access.address + (*enables != 0 ? std::countr_zero(*enables) : 0);
      record.bytes = std::popcount(*enables);
      record.details.add("byte_enables", *enables);
    }
    return record;
  });
  show(side, access);
}

void BankProbe::show(Side side, const MemoryAccess& access) {
  Bank& bank = banks_[access.address / RC1000_CARD_BANK_BYTES];
  if (!recorder_.shows(access.bursts ? access.spread_from : access.start, access.end)) return;
  bank.pending_signals.add(access.end, [&] {
    return ShownAccess{1 + 2U * side + (access.writes ? 1 : 0),
                       static_cast<std::uint32_t>(access.address),
                       access.bytes,
                       access.start,
                       access.end,
                       access.bursts};
  });
}

}  // namespace rc1000::board
