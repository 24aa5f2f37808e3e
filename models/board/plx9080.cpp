// The PLX 9080's registers, local address windows and interrupt logic.
#include "models/board/plx9080.h"

#include <fmt/core.h>
#include <rc1000/card.h>
#include <rc1000/regs/plx9080.h>

#include "models/board/plx9080_table.h"
#include "models/tlm/kernel_time.h"
#include "models/tlm/reporting.h"

namespace rc1000::board {
namespace {

constexpr std::uint32_t kRegisterWindowBytes = 256;
constexpr std::uint32_t kLocalRegisterOffset = 0x80;
constexpr std::uint32_t kOtherBridgeClass = 0x068000;
constexpr unsigned kInterruptingMailboxes = 4;
// Assumed: a direct read arbitrates for the local bus, sends the address, and returns its data
// through a FIFO. Direct writes are posted in the chip.
constexpr Edge kDirectReadLocalClocks = 6;

pci::Function::Header header_for(const Plx9080::Params& params) {
  const Clock local(params.local_clock);
  const pci::TargetTiming window{.read_latency = local.time_of(kDirectReadLocalClocks)};
  pci::Function::Header header{RC1000_CARD_VENDOR_ID, RC1000_CARD_DEVICE_ID, kOtherBridgeClass, {}};
  header.bars[RC1000_CARD_BAR_PLX] = {kRegisterWindowBytes, {.disconnect_bytes = pci::kWordBytes}};
  header.bars[RC1000_CARD_BAR_SRAM] = {RC1000_CARD_SRAM_BYTES, window};
  header.bars[RC1000_CARD_BAR_BOARD] = {RC1000_CARD_BOARD_BYTES, window};
  return header;
}

}  // namespace

Plx9080::Plx9080(const sc_core::sc_module_name& name, const Params& params, Recorder& recorder)
    : Function(name, header_for(params), recorder, params.faults),
      recorder_(recorder),
      local_period_(Clock(params.local_clock).time_of(1)),
      registers_(plx9080_table::kRegisters, kRegisterWindowBytes,
                 recorder.track(this->name(), "register")),
      dma_("dma_engine", {*this, registers_, local, changed_, local_watcher_}, params.local_clock,
           params.dma_faults, params.done_address, recorder) {
  registers_.check_as("the PLX 9080 (BAR0)", recorder, RegisterFile::Strictness::kAnyWidth);
  local_registers.register_b_transport(this, &Plx9080::local_side_transport);

  registers_.alias(PLX9080_MBOX0_ALIAS, PLX9080_MBOX0);
  registers_.alias(PLX9080_MBOX1_ALIAS, PLX9080_MBOX1);
  registers_.alias(PLX9080_MARBR_ALIAS, PLX9080_MARBR);
  for (unsigned number = 0; number < kInterruptingMailboxes; ++number) add_mailbox(number);
  add_doorbell(PLX9080_P2LDBELL, false);
  add_doorbell(PLX9080_L2PDBELL, true);
  registers_.compute(PLX9080_INTCSR, [this] { return read_intcsr(); });
  registers_.compute(PLX9080_CNTRL, [this] {
    return registers_[PLX9080_CNTRL] | flag_if(user_in.read(), PLX9080_CNTRL_USER_IN);
  });
  registers_.on_write(PLX9080_CNTRL, [this](const RegisterFile::Write& write) {
    if ((write.bits & ~write.before & PLX9080_CNTRL_RELOAD) != 0) reload_local_configuration();
  });

  SC_METHOD(drive_outputs);
  sensitive << changed_ << config_written() << local_interrupt_in << interrupt_due();
}

void Plx9080::add_mailbox(unsigned number) {
  const std::uint32_t offset = PLX9080_MBOX0 + number * pci::kWordBytes;
  const std::uint32_t written = 1U << (PLX9080_INTCSR_MAILBOX_SHIFT + number);
  registers_.on_write(offset, [this, written](const auto&) {
    std::uint32_t& intcsr = registers_[PLX9080_INTCSR];
    if (!from_local_side_ && (intcsr & PLX9080_INTCSR_MAILBOX_ENABLE) != 0) intcsr |= written;
  });
  registers_.on_read(offset, [this, written] {
    if (from_local_side_) registers_[PLX9080_INTCSR] &= ~written;
  });
}

void Plx9080::add_doorbell(std::uint32_t offset, bool rung_from_local_side) {
  registers_.on_write(offset, [=, this](const RegisterFile::Write& write) {
    const bool rings = from_local_side_ == rung_from_local_side;
    registers_[offset] = rings ? write.before | write.bits : write.before & ~write.bits;
  });
}

std::uint32_t Plx9080::window_register(unsigned bar) const {
  return registers_[bar == RC1000_CARD_BAR_SRAM ? PLX9080_LAS0BA : PLX9080_LAS1BA];
}

void Plx9080::bar_transport(unsigned bar, tlm::tlm_generic_payload& payload,
                            sc_core::sc_time& delay) {
  if (bar == RC1000_CARD_BAR_PLX) {
    access_registers(payload);
    return;
  }
  const std::uint32_t window = window_register(bar);
  if ((window & PLX9080_LASBA_ENABLE) != 0) {
    const std::uint64_t offset = payload.get_address();
    payload.set_address((window & PLX9080_LASBA_BASE) + offset);
    local->b_transport(payload, delay);
    if (local_watcher_ && (payload.is_read() || payload.is_write())) {
      const unsigned bytes = payload.get_data_length();
      local_watcher_({cause_of(payload), payload.is_write(), payload.get_address(), bytes,
                      earlier_by(now(), divide_up(bytes, pci::kWordBytes) * local_period_), now()});
    }
    payload.set_address(offset);
    payload.set_dmi_allowed(false);
  } else if (auto* transaction = payload.get_extension<pci::Transaction>()) {
    transaction->abort_info.reason = fmt::format("its local space is disabled: LAS{}BA.ENABLE is 0",
                                                 bar == RC1000_CARD_BAR_SRAM ? 0 : 1);
  }
  // The chip has claimed the access, so any error on the local side is a target abort.
  if (!payload.is_response_ok() || (window & PLX9080_LASBA_ENABLE) == 0) {
    payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
  }
}

unsigned Plx9080::bar_debug(unsigned bar, tlm::tlm_generic_payload& payload) {
  if (bar == RC1000_CARD_BAR_PLX) {
    const unsigned bytes = registers_.debug(payload);
    if (payload.is_write()) changed_.notify(sc_core::SC_ZERO_TIME);
    return bytes;
  }
  const std::uint64_t offset = payload.get_address();
  payload.set_address((window_register(bar) & PLX9080_LASBA_BASE) + offset);
  const unsigned bytes = local->transport_dbg(payload);
  payload.set_address(offset);
  return bytes;
}

void Plx9080::local_side_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  synchronise(delay);
  const std::uint64_t address = payload.get_address();
  payload.set_address(address - kLocalRegisterOffset);
  from_local_side_ = true;
  access_registers(payload);
  from_local_side_ = false;
  payload.set_address(address);
}

void Plx9080::access_registers(tlm::tlm_generic_payload& payload) {
  registers_.transport(payload);
  if ((registers_[PLX9080_CNTRL] & PLX9080_CNTRL_SOFTWARE_RESET) != 0) hold_in_reset();
  if (payload.is_write() || from_local_side_) changed_.notify(sc_core::SC_ZERO_TIME);
}

void Plx9080::reset_registers(std::uint32_t first, std::uint32_t last) {
  for (const Register& description : plx9080_table::kRegisters) {
    if (description.offset >= first && description.offset <= last)
      registers_[description.offset] = description.reset;
  }
}

void Plx9080::reload_local_configuration() {
  reset_registers(PLX9080_LAS0RR, PLX9080_DMCFGA);
  reset_registers(PLX9080_LAS1RR, PLX9080_LBRD1);
}

void Plx9080::hold_in_reset() {
  reload_local_configuration();
  reset_registers(PLX9080_DMAMODE0, PLX9080_QSR);
  dma_.reset();
}

std::uint32_t Plx9080::read_intcsr() const {
  std::uint32_t value = registers_[PLX9080_INTCSR] |
                        flag_if(registers_[PLX9080_L2PDBELL] != 0, PLX9080_INTCSR_PCI_DOORBELL) |
                        flag_if(registers_[PLX9080_P2LDBELL] != 0, PLX9080_INTCSR_LOCAL_DOORBELL) |
                        flag_if(local_interrupt_in.read(), PLX9080_INTCSR_LOCAL_INPUT) |
                        flag_if(dma_.interrupt(0), PLX9080_INTCSR_DMA0) |
                        flag_if(dma_.interrupt(1), PLX9080_INTCSR_DMA1);
  if (const DmaEngine::Abort& abort = dma_.last_abort(); abort.has_happened) {
    value &= ~(PLX9080_INTCSR_NOT_DMA0 << abort.channel);
    value &= ~flag_if(abort.by_retries, PLX9080_INTCSR_NOT_RETRIES);
  }
  return value | flag_if(received_abort(), PLX9080_INTCSR_PCI_ABORT);
}

void Plx9080::drive_outputs() {
  const std::uint32_t intcsr = read_intcsr();
  const auto active = [intcsr](std::uint32_t pending, std::uint32_t enable) {
    return (intcsr & pending) != 0 && (intcsr & enable) != 0;
  };
  // If several sources are active, the interrupt is recorded under the name of the last source
  // checked.
  pci::InterruptLine::Demand demand;
  const auto raise = [&](std::uint32_t source, const char* field, const Cause& cause) {
    if ((intcsr & PLX9080_INTCSR_PCI_ENABLE) != 0) demand = {demand.sources | source, field, cause};
  };
  if (active(PLX9080_INTCSR_PCI_DOORBELL, PLX9080_INTCSR_PCI_DOORBELL_ENABLE)) {
    raise(PLX9080_INTCSR_PCI_DOORBELL, "INTCSR.PCI_DOORBELL", {});
  }
  if (active(PLX9080_INTCSR_PCI_ABORT, PLX9080_INTCSR_PCI_ABORT_ENABLE)) {
    raise(PLX9080_INTCSR_PCI_ABORT, "INTCSR.PCI_ABORT", dma_.latest_run(dma_.last_abort().channel));
  }
  if (active(PLX9080_INTCSR_LOCAL_INPUT, PLX9080_INTCSR_LOCAL_INPUT_ENABLE)) {
    raise(PLX9080_INTCSR_LOCAL_INPUT, "INTCSR.LOCAL_INPUT",
          recorder_.cause_on(wire_of(local_interrupt_in)));
  }
  bool to_local = active(PLX9080_INTCSR_LOCAL_DOORBELL, PLX9080_INTCSR_LOCAL_DOORBELL_ENABLE) ||
                  active(PLX9080_INTCSR_MAILBOX, PLX9080_INTCSR_MAILBOX_ENABLE);
  for (unsigned channel = 0; channel < DmaEngine::kChannels; ++channel) {
    if (!active(PLX9080_INTCSR_DMA0 << channel, PLX9080_INTCSR_DMA0_ENABLE << channel)) continue;
    if (dma_.interrupt_to_pci(channel)) {
      raise(PLX9080_INTCSR_DMA0 << channel, channel == 0 ? "INTCSR.DMA0" : "INTCSR.DMA1",
            dma_.latest_run(channel));
    } else {
      to_local = true;
    }
  }
  drive_interrupt(demand);
  local_interrupt_out.write(to_local && (intcsr & PLX9080_INTCSR_LOCAL_ENABLE) != 0);
  user_out.write((registers_[PLX9080_CNTRL] & PLX9080_CNTRL_USER_OUT) != 0);
  local_reset.write((registers_[PLX9080_CNTRL] & PLX9080_CNTRL_SOFTWARE_RESET) != 0);
}

}  // namespace rc1000::board
