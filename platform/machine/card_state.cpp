#include "platform/machine/card_state.h"

#include <fmt/format.h>
#include <rc1000/card.h>
#include <rc1000/regs/board.h>
#include <rc1000/regs/pci.h>
#include <rc1000/regs/plx9080.h>

#include <algorithm>

#include "models/board/plx9080_table.h"
#include "platform/machine/device.h"

namespace rc1000::platform {
namespace {

using board::DmaEngine;

struct CardView {
  board::Plx9080& plx;
  // The last change of each bit that the state blames.
  std::vector<std::string> history = {};

  void blame(const RegisterFile& file, std::uint32_t offset, std::uint32_t mask) {
    std::string line = file.last_change(offset, mask);
    if (std::ranges::count(history, line) == 0) history.push_back(std::move(line));
  }
  void blame(std::uint32_t offset, std::uint32_t mask) { blame(plx.registers(), offset, mask); }

  std::uint32_t chip(std::uint32_t offset, unsigned bytes = 4) const {
    return plx.peek(RC1000_CARD_BAR_PLX, offset, bytes);
  }
  // Reads a register of a DMA channel. `offset` is that register's offset for channel 0.
  std::uint32_t of(unsigned channel, std::uint32_t offset) const {
    return chip(DmaEngine::offset_for(channel, offset));
  }
  std::uint32_t board(std::uint32_t offset) const {
    return plx.peek(RC1000_CARD_BAR_BOARD, offset, 4);
  }
};

// Describes each pending interrupt source that is masked, and the first enable bit that is clear.
std::string masked_causes(CardView& card, const RegisterFile& board_registers) {
  const std::uint32_t intcsr = card.chip(PLX9080_INTCSR);
  std::string text;
  const auto add = [&text](const std::string& cause, const std::string& gate) {
    text += fmt::format("; {} is set, but {} is 0", cause, gate);
  };
  const auto follow = [&](std::uint32_t pending, std::uint32_t enable, const std::string& name) {
    if ((intcsr & pending) == 0) return;
    const std::uint32_t gate = (intcsr & enable) == 0 ? enable : PLX9080_INTCSR_PCI_ENABLE;
    if ((intcsr & gate) != 0) return;
    add("INTCSR." + name, gate == enable ? "INTCSR." + name + "_ENABLE" : "INTCSR.PCI_ENABLE");
    card.blame(PLX9080_INTCSR, gate);
  };
  for (unsigned channel = 0; channel < DmaEngine::kChannels; ++channel) {
    const std::string name = fmt::format("DMA{}", channel);
    follow(PLX9080_INTCSR_DMA0 << channel, PLX9080_INTCSR_DMA0_ENABLE << channel, name);
    if (card.plx.dma_engine().interrupt(channel) &&
        !card.plx.dma_engine().interrupt_to_pci(channel)) {
      add("INTCSR." + name, fmt::format("DMAMODE{}.INTERRUPT_TO_PCI", channel));
      card.blame(DmaEngine::offset_for(channel, PLX9080_DMAMODE0),
                 PLX9080_DMAMODE_INTERRUPT_TO_PCI);
    }
  }
  follow(PLX9080_INTCSR_PCI_ABORT, PLX9080_INTCSR_PCI_ABORT_ENABLE, "PCI_ABORT");
  follow(PLX9080_INTCSR_LOCAL_INPUT, PLX9080_INTCSR_LOCAL_INPUT_ENABLE, "LOCAL_INPUT");
  if ((card.board(RC1000_BOARD_FPGA_STATE) & RC1000_BOARD_FPGA_STATE_STATUS_FULL) != 0 &&
      (card.board(RC1000_BOARD_IRQ_ENABLE) & RC1000_BOARD_IRQ_STATUS_FULL) == 0) {
    add("FPGA_STATE.STATUS_FULL", "IRQ_ENABLE.STATUS_FULL");
    card.blame(board_registers, RC1000_BOARD_IRQ_ENABLE, RC1000_BOARD_IRQ_STATUS_FULL);
  }
  return text;
}

std::string channel_state(CardView& card, unsigned channel) {
  const DmaEngine& engine = card.plx.dma_engine();
  const std::uint32_t csr = card.chip(PLX9080_DMACSR0 + channel, 1);
  if ((csr & PLX9080_DMACSR_DONE) != 0) {
    if (card.plx.received_abort() && engine.last_abort().channel == channel) {
      return "has stopped in an abort";
    }
    if ((card.of(channel, PLX9080_DMAMODE0) & PLX9080_DMAMODE_DONE_INTERRUPT) != 0)
      return "is done";
    card.blame(DmaEngine::offset_for(channel, PLX9080_DMAMODE0), PLX9080_DMAMODE_DONE_INTERRUPT);
    return fmt::format("is done, and DMAMODE{}.DONE_INTERRUPT is 0", channel);
  }
  if ((csr & PLX9080_DMACSR_ENABLE) == 0) {
    card.blame(PLX9080_DMACSR0 + channel, PLX9080_DMACSR_ENABLE);
    return fmt::format("is paused, because DMACSR{}.ENABLE is 0", channel);
  }
  if (!card.plx.is_master()) {
    card.blame(card.plx.config_space(), RC1000_PCI_COMMAND, RC1000_PCI_COMMAND_MASTER);
    return "waits for bus mastering, because COMMAND.MASTER is 0";
  }
  if (engine.is_stalled(channel)) return "has stalled, by an injected fault";
  if (engine.is_in_a_ring(channel)) return "runs in a ring";
  return fmt::format("is at local address {:#x}, with {} bytes of its block to go",
                     card.of(channel, PLX9080_DMALADR0), card.of(channel, PLX9080_DMASIZ0));
}

std::string bank_owners(const CardView& card) {
  const std::uint32_t status = card.board(RC1000_BOARD_BANK_STATUS);
  std::vector<std::string> owners;
  for (unsigned bank = 0; bank < RC1000_CARD_BANKS; ++bank) {
    const auto is_in = [&](std::uint32_t field) { return has_bit(field_of(status, field), bank); };
    const char* owner = is_in(RC1000_BOARD_BANK_STATUS_FPGA) ? "the FPGA's" : "free";
    owners.push_back(
        fmt::format("{} is {}{}", bank, is_in(RC1000_BOARD_BANK_STATUS_HOST) ? "the host's" : owner,
                    is_in(RC1000_BOARD_BANK_STATUS_WAITING) ? " (the host waits)" : ""));
  }
  return fmt::format("bank {}", fmt::join(owners, ", "));
}

std::optional<plx9080_descriptor> descriptor_at(board::Plx9080& plx, std::uint32_t pointer) {
  plx9080_descriptor descriptor{};
  Payload payload;
  payload.prepare(tlm::TLM_READ_COMMAND, pointer & PLX9080_DMADPR_NEXT, &descriptor,
                  sizeof descriptor);
  const unsigned bytes = (pointer & PLX9080_DMADPR_IN_PCI) != 0 ? plx.dma->transport_dbg(payload)
                                                                : plx.local->transport_dbg(payload);
  return bytes == sizeof descriptor ? std::optional(descriptor) : std::nullopt;
}

void add_descriptors(std::vector<std::string>& lines, const CardView& card, unsigned channel) {
  constexpr unsigned kMaxShown = 8;
  std::uint32_t pointer = card.of(channel, PLX9080_DMADPR0);
  const bool is_chained = (card.of(channel, PLX9080_DMAMODE0) & PLX9080_DMAMODE_CHAIN) != 0;
  if (!is_chained || (pointer & PLX9080_DMADPR_LAST) != 0) return;
  const Register& layout =
      *std::ranges::find(plx9080_table::kRegisters, PLX9080_DMADPR0, &Register::offset);
  lines.push_back(fmt::format("The descriptors that DMA channel {} has yet to read", channel));
  for (unsigned shown = 0; (pointer & PLX9080_DMADPR_LAST) == 0; ++shown) {
    const std::uint32_t address = pointer & PLX9080_DMADPR_NEXT;
    const auto descriptor = descriptor_at(card.plx, pointer);
    if (!descriptor || shown == kMaxShown) {
      lines.push_back(
          fmt::format("  {:#010x} {}", address, descriptor ? "and so on" : "is not in memory"));
      return;
    }
    pointer = descriptor->next;
    lines.push_back(fmt::format("  {:#010x} bus {:#010x}, local {:#08x}, {} bytes, next {:#010x}{}",
                                address, descriptor->pci_address, descriptor->local_address,
                                descriptor->bytes, pointer & PLX9080_DMADPR_NEXT,
                                describe_fields(layout, pointer & ~PLX9080_DMADPR_NEXT)));
  }
}

}  // namespace

std::vector<std::string> state_of_card(board::Board& board) {
  CardView card{board.plx};
  if (card.plx.removed()) return {"the RC1000 has been removed, by an injected fault"};
  std::vector<std::string> lines;
  lines.push_back(fmt::format("the RC1000's interrupt line {}{}",
                              card.plx.interrupt_line().describe(),
                              masked_causes(card, board.control().register_file())));
  for (unsigned channel = 0; channel < DmaEngine::kChannels; ++channel) {
    if (const auto& ignored = card.plx.dma_engine().ignored_start(channel)) {
      lines.push_back(fmt::format("DMA channel {} has ignored the START at {}, which lacks ENABLE",
                                  channel, site_of(*ignored)));
    }
    const Cause& start = card.plx.dma_engine().latest_run(channel);
    if (start.call == 0) continue;
    lines.push_back(fmt::format("DMA channel {}, started at {}, {}", channel, site_of(start),
                                channel_state(card, channel)));
  }
  if (card.plx.dma_engine().starts() == 0) lines.emplace_back("no DMA channel has been started");
  lines.insert(lines.end(), card.history.begin(), card.history.end());
  lines.push_back(bank_owners(card));
  lines.push_back(board.fpga.describe());
  return lines;
}

std::vector<std::string> unread_descriptors(board::Plx9080& plx) {
  std::vector<std::string> lines;
  for (unsigned channel = 0; channel < DmaEngine::kChannels; ++channel) {
    add_descriptors(lines, {plx}, channel);
  }
  return lines;
}

}  // namespace rc1000::platform
