// Accesses to the SRAM banks, with ownership checks, DMI and injected bit flips.
#include "models/board/sram.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/bits.h"
#include "models/board/bank_probe.h"
#include "models/tlm/payload.h"
#include "models/tlm/reporting.h"

namespace rc1000::board {
namespace {

constexpr std::uint64_t kBankBytes = RC1000_CARD_BANK_BYTES;

// A debug access succeeds regardless of which side owns the bank.
unsigned debug(tlm::tlm_generic_payload& payload, std::span<std::uint8_t> memory) {
  if (payload.get_address() >= memory.size()) return 0;
  const auto rest = memory.subspan(payload.get_address());
  const auto part = rest.first(std::min<std::size_t>(rest.size(), payload.get_data_length()));
  exchange(payload, 0, part);
  return static_cast<unsigned>(part.size());
}

}  // namespace

Sram::Sram(const sc_core::sc_module_name& name, Recorder& recorder, Fault bit_flip)
    : sc_module(name), recorder_(recorder), bit_flip_(std::move(bit_flip)) {
  host.register_b_transport(this, &Sram::host_transport);
  host.register_transport_dbg(this, &Sram::host_debug);
  for (int bank = 0; bank < static_cast<int>(fpga.size()); ++bank) {
    fpga[bank].register_b_transport(this, &Sram::fpga_transport, bank);
    fpga[bank].register_transport_dbg(this, &Sram::fpga_debug, bank);
    fpga[bank].register_get_direct_mem_ptr(this, &Sram::fpga_dmi, bank);
  }
  SC_METHOD(withdraw_dmi);
  sensitive << fpga_grant;
  SC_METHOD(flip_bits);
  sensitive << host_grant << fpga_grant;
}

std::span<std::uint8_t> Sram::bank_bytes(unsigned bank) const {
  return store_.bytes().subspan(bank * kBankBytes, kBankBytes);
}

void Sram::host_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
  payload.set_response_status(check_access(payload, kBytes));
  access(payload, payload.get_address(), true);
}

void Sram::fpga_transport(int bank, tlm::tlm_generic_payload& payload,
                          sc_core::sc_time& /*delay*/) {
  payload.set_response_status(check_access(payload, kBankBytes));
  payload.set_dmi_allowed(has_bit(fpga_grant.read(), bank));
  access(payload, bank * kBankBytes + payload.get_address(), false);
}

void Sram::access(tlm::tlm_generic_payload& payload, std::uint64_t start, bool by_host) {
  if (!payload.is_response_ok() || payload.get_command() == tlm::TLM_IGNORE_COMMAND) return;
  const unsigned grant = by_host ? host_grant.read() : fpga_grant.read();
  std::size_t count = 0;
  for (std::size_t done = 0; done < payload.get_data_length(); done += count) {
    const std::uint64_t address = start + done;
    count = std::min(payload.get_data_length() - done, kBankBytes - address % kBankBytes);
    if (has_bit(grant, address / kBankBytes) || report_unowned_access(payload, address, by_host)) {
      if (by_host) note_use(payload, address, count);
      exchange(payload, done, store_.bytes().subspan(address, count));
    } else {
      float_high(payload, done, count);
    }
  }
}

bool Sram::report_unowned_access(const tlm::tlm_generic_payload& payload, std::uint64_t address,
                                 bool by_host) {
  const auto bank = static_cast<unsigned>(address / kBankBytes);
  const bool taken = by_host && has_bit(fpga_grant.read(), bank);
  flag(recorder_, {Rule::kBankNotOwned,
                   fmt::format("the {} {} SRAM bank {}, which {}", by_host ? "host" : "FPGA",
                               payload.is_read() ? "read" : "wrote to", bank,
                               taken ? "the FPGA holds" : "it does not hold"),
                   by_host ? "BANK_STATUS.HOST" : "BANK_STATUS.FPGA", cause_of(payload)});
  return by_host && !taken && recorder_.tolerates(Rule::kBankNotOwned);
}

void Sram::note_use(const tlm::tlm_generic_payload& payload, std::uint64_t address,
                    std::size_t bytes) {
  if (payload.is_write()) return written_.add(address, bytes);
  if (const auto gap = written_.first_gap(address, bytes)) {
    flag(recorder_,
         WrittenWords::never_written("the host read", *gap, via_of(payload), cause_of(payload)));
  }
}

unsigned Sram::host_debug(tlm::tlm_generic_payload& payload) {
  const unsigned bytes = debug(payload, store_.bytes());
  if (payload.is_write() && bytes > 0) written_.add(payload.get_address(), bytes);
  return bytes;
}

unsigned Sram::fpga_debug(int bank, tlm::tlm_generic_payload& payload) {
  return debug(payload, bank_bytes(bank));
}

bool Sram::fpga_dmi(int bank, tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& dmi) {
  dmi.set_start_address(0);
  dmi.set_end_address(kBankBytes - 1);
  dmi.allow_read_write();
  if (!has_bit(fpga_grant.read(), bank)) return false;
  dmi.set_dmi_ptr(bank_bytes(bank).data());
  dmi_given_ |= 1U << bank;
  return true;
}

void Sram::withdraw_dmi() {
  const unsigned lost = dmi_given_ & ~fpga_grant.read();
  dmi_given_ &= ~lost;
  for (unsigned bank = 0; bank < fpga.size(); ++bank) {
    if (has_bit(lost, bank)) fpga[bank]->invalidate_direct_mem_ptr(0, kBankBytes - 1);
  }
}

void Sram::flip_bits() {
  const unsigned before = std::exchange(granted_, host_grant.read() | fpga_grant.read());
  for (unsigned bank = 0; bank < RC1000_CARD_BANKS; ++bank) {
    if (!has_bit(granted_ & ~before, bank)) continue;
    const std::uint64_t first = bank * kBankBytes;
    if (!written_.has(first) || !bit_flip_.should_inject()) continue;
    const std::uint64_t end = written_.first_gap(first, kBankBytes).value_or(first + kBankBytes);
    const std::uint64_t bit = bit_flip_.below(8 * (end - first));
    bank_bytes(bank)[bit / 8] ^= 1U << bit % 8;
    const auto& grant = has_bit(host_grant.read(), bank) ? host_grant : fpga_grant;
    const FaultSite site{bank_path_beside(*this, bank), recorder_.cause_on(wire_of(grant), bank),
                         first + bit / 8};
    bit_flip_.announce(
        recorder_, site,
        fmt::format("bit {} of byte {:#x} flips in SRAM bank {}", bit % 8, bit / 8, bank));
  }
}

}  // namespace rc1000::board
