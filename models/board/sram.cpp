#include "models/board/sram.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/base/kernel_time.h"
#include "models/base/payload.h"

namespace rc1000::board {
namespace {

constexpr std::uint64_t kBankBytes = RC1000_CARD_BANK_BYTES;

bool has_bank(unsigned mask, unsigned bank) {
  return (mask >> bank & 1U) != 0;
}

// A debugger sees the memory whoever owns it.
unsigned debug(tlm::tlm_generic_payload& payload, std::span<std::uint8_t> memory) {
  if (payload.get_address() >= memory.size()) return 0;
  const auto rest = memory.subspan(payload.get_address());
  const auto part = rest.first(std::min<std::size_t>(rest.size(), payload.get_data_length()));
  exchange(payload, 0, part);
  return static_cast<unsigned>(part.size());
}

}  // namespace

Sram::Sram(const sc_core::sc_module_name& name, Recorder& recorder)
    : sc_module(name), recorder_(recorder) {
  host.register_b_transport(this, &Sram::host_transport);
  host.register_transport_dbg(this, &Sram::host_debug);
  for (int bank = 0; bank < static_cast<int>(fpga.size()); ++bank) {
    fpga[bank].register_b_transport(this, &Sram::fpga_transport, bank);
    fpga[bank].register_transport_dbg(this, &Sram::fpga_debug, bank);
    fpga[bank].register_get_direct_mem_ptr(this, &Sram::fpga_dmi, bank);
  }
  SC_METHOD(withdraw_dmi);
  sensitive << fpga_grant;
}

std::span<std::uint8_t> Sram::bank_bytes(unsigned bank) const {
  return store_.bytes().subspan(bank * kBankBytes, kBankBytes);
}

void Sram::host_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
  payload.set_response_status(check_access(payload, kBytes));
  access(payload, payload.get_address(), host_grant.read(), "host");
}

void Sram::fpga_transport(int bank, tlm::tlm_generic_payload& payload,
                          sc_core::sc_time& /*delay*/) {
  payload.set_response_status(check_access(payload, kBankBytes));
  payload.set_dmi_allowed(has_bank(fpga_grant.read(), bank));
  access(payload, bank * kBankBytes + payload.get_address(), fpga_grant.read(), "FPGA");
}

void Sram::access(tlm::tlm_generic_payload& payload, std::uint64_t start, unsigned grant,
                  const char* side) {
  if (!payload.is_response_ok() || payload.get_command() == tlm::TLM_IGNORE_COMMAND) return;
  std::size_t count = 0;
  for (std::size_t done = 0; done < payload.get_data_length(); done += count) {
    const std::uint64_t address = start + done;
    const auto bank = static_cast<unsigned>(address / kBankBytes);
    count = std::min(payload.get_data_length() - done, kBankBytes - address % kBankBytes);
    if (has_bank(grant, bank)) {
      exchange(payload, done, store_.bytes().subspan(address, count));
      continue;
    }
    float_high(payload, done, count);
    report(recorder_, Severity::kError, "bank-not-owned",
           fmt::format("the {} {} SRAM bank {}, which it does not hold; request the bank and wait "
                       "for the grant first",
                       side, payload.is_read() ? "read" : "wrote to", bank),
           cause_of(payload));
  }
}

unsigned Sram::host_debug(tlm::tlm_generic_payload& payload) {
  return debug(payload, store_.bytes());
}

unsigned Sram::fpga_debug(int bank, tlm::tlm_generic_payload& payload) {
  return debug(payload, bank_bytes(bank));
}

bool Sram::fpga_dmi(int bank, tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& dmi) {
  dmi.set_start_address(0);
  dmi.set_end_address(kBankBytes - 1);
  dmi.allow_read_write();
  if (!has_bank(fpga_grant.read(), bank)) return false;
  dmi.set_dmi_ptr(bank_bytes(bank).data());
  dmi_given_ |= 1U << bank;
  return true;
}

void Sram::withdraw_dmi() {
  const unsigned lost = dmi_given_ & ~fpga_grant.read();
  dmi_given_ &= ~lost;
  for (unsigned bank = 0; bank < fpga.size(); ++bank) {
    if (has_bank(lost, bank)) fpga[bank]->invalidate_direct_mem_ptr(0, kBankBytes - 1);
  }
}

}  // namespace rc1000::board
