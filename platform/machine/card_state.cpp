#include "platform/checker/device_state.h"

#include <fmt/format.h>
#include <rc1000/card.h>
#include <rc1000/regs/board.h>
#include <rc1000/regs/gpu.h>
#include <rc1000/regs/plx9080.h>

#include <algorithm>

#include "models/board/board_table.h"
#include "models/board/plx9080_table.h"
#include "models/gpu/gpu_table.h"
#include "models/pci/config_space_table.h"

namespace rc1000::platform {
namespace {

using board::DmaEngine;

struct CardView {
  board::Plx9080& plx;

  std::uint32_t chip(std::uint32_t offset, unsigned bytes = 4) const {
    return plx.peek(RC1000_CARD_BAR_PLX, offset, bytes);
  }
  // A channel's register, by channel 0's offset.
  std::uint32_t of(unsigned channel, std::uint32_t offset) const {
    return chip(DmaEngine::offset_for(channel, offset));
  }
  std::uint32_t board(std::uint32_t offset) const {
    return plx.peek(RC1000_CARD_BAR_BOARD, offset, 4);
  }
};

// Each cause that is pending and kept from the line, with the first gate that is shut.
std::string masked_causes(const CardView& card) {
  const std::uint32_t intcsr = card.chip(PLX9080_INTCSR);
  std::string text;
  const auto add = [&text](const std::string& cause, const std::string& gate) {
    text += fmt::format("; {} is set, but {} is 0", cause, gate);
  };
  const auto follow = [&](std::uint32_t pending, std::uint32_t enable, const std::string& name) {
    if ((intcsr & pending) == 0) return;
    if ((intcsr & enable) == 0) return add("INTCSR." + name, "INTCSR." + name + "_ENABLE");
    if ((intcsr & PLX9080_INTCSR_PCI_ENABLE) == 0) add("INTCSR." + name, "INTCSR.PCI_ENABLE");
  };
  for (unsigned channel = 0; channel < DmaEngine::kChannels; ++channel) {
    const std::string name = fmt::format("DMA{}", channel);
    follow(PLX9080_INTCSR_DMA0 << channel, PLX9080_INTCSR_DMA0_ENABLE << channel, name);
    if (card.plx.dma_engine().interrupt(channel) &&
        !card.plx.dma_engine().interrupt_to_pci(channel)) {
      add("INTCSR." + name, fmt::format("DMAMODE{}.INTERRUPT_TO_PCI", channel));
    }
  }
  follow(PLX9080_INTCSR_PCI_ABORT, PLX9080_INTCSR_PCI_ABORT_ENABLE, "PCI_ABORT");
  follow(PLX9080_INTCSR_LOCAL_INPUT, PLX9080_INTCSR_LOCAL_INPUT_ENABLE, "LOCAL_INPUT");
  if ((card.board(RC1000_BOARD_FPGA_STATE) & RC1000_BOARD_FPGA_STATE_STATUS_FULL) != 0 &&
      (card.board(RC1000_BOARD_IRQ_ENABLE) & RC1000_BOARD_IRQ_STATUS_FULL) == 0) {
    add("FPGA_STATE.STATUS_FULL", "IRQ_ENABLE.STATUS_FULL");
  }
  return text;
}

std::string doing_of(const CardView& card, unsigned channel) {
  const DmaEngine& engine = card.plx.dma_engine();
  const std::uint32_t csr = card.chip(PLX9080_DMACSR0 + channel, 1);
  if ((csr & PLX9080_DMACSR_DONE) != 0) {
    if (card.plx.received_abort() && engine.last_abort().channel == channel) {
      return "has stopped in an abort";
    }
    if ((card.of(channel, PLX9080_DMAMODE0) & PLX9080_DMAMODE_DONE_INTERRUPT) != 0)
      return "is done";
    return fmt::format("is done, and DMAMODE{}.DONE_INTERRUPT is 0", channel);
  }
  if ((csr & PLX9080_DMACSR_ENABLE) == 0) {
    return fmt::format("is paused, because DMACSR{}.ENABLE is 0", channel);
  }
  if (!card.plx.is_master()) return "waits for bus mastering, because COMMAND.MASTER is 0";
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

void add_card(board::Board& board, std::vector<std::string>& lines) {
  const CardView card{board.plx};
  if (card.plx.removed()) {
    lines.emplace_back("the RC1000 has been removed, by an injected fault");
    return;
  }
  lines.push_back(fmt::format("the RC1000's interrupt line {}{}",
                              card.plx.interrupt_line().describe(), masked_causes(card)));
  for (unsigned channel = 0; channel < DmaEngine::kChannels; ++channel) {
    if (const auto& ignored = card.plx.dma_engine().false_start(channel)) {
      lines.push_back(fmt::format("DMA channel {} has ignored the START at {}, which lacks ENABLE",
                                  channel, site_of(*ignored)));
    }
    const Cause& start = card.plx.dma_engine().latest_run(channel);
    if (start.call == 0) continue;
    lines.push_back(fmt::format("DMA channel {}, started at {}, {}", channel, site_of(start),
                                doing_of(card, channel)));
  }
  if (card.plx.dma_engine().starts() == 0) lines.emplace_back("no DMA channel has been started");
  lines.push_back(bank_owners(card));
  lines.push_back(board.fpga.describe());
}

void add_gpu(gpu::Gpu& gpu, std::vector<std::string>& lines) {
  const auto get = [&gpu](std::uint32_t offset) {
    return gpu.peek(RC1000_GPU_BAR_REGISTERS, offset, 4);
  };
  std::string doing = gpu.is_busy() ? "is at work" : "is idle";
  if (!gpu.is_master()) doing += ", with COMMAND.MASTER 0";
  if (const auto fault = get(RC1000_GPU_FAULT))
    doing = fmt::format("has halted with fault {}", fault);
  const std::uint32_t masked = get(RC1000_GPU_IRQ_PENDING) & ~get(RC1000_GPU_IRQ_ENABLE);
  lines.push_back(fmt::format("the GPU {}, and has retired {} of {} commands", doing,
                              get(RC1000_GPU_RETIRED), get(RC1000_GPU_SUBMITTED)));
  lines.push_back(fmt::format(
      "the GPU's interrupt line {}{}", gpu.interrupt_line().describe(),
      masked != 0 ? fmt::format("; IRQ_PENDING has {:#x}, but IRQ_ENABLE does not", masked) : ""));
}

}  // namespace

std::vector<RegisterBlock> register_blocks(Node& node) {
  pci::Function& card = node.board.plx;
  return {{"RC1000, configuration space", card, std::nullopt, pci_table::kRegisters},
          {"RC1000, BAR0: the PLX 9080", card, RC1000_CARD_BAR_PLX, plx9080_table::kRegisters},
          {"RC1000, BAR3: the board", card, RC1000_CARD_BAR_BOARD, board_table::kRegisters},
          {"GPU, configuration space", node.gpu, std::nullopt, pci_table::kRegisters},
          {"GPU, BAR0", node.gpu, RC1000_GPU_BAR_REGISTERS, gpu_table::kRegisters}};
}

const Register* register_at(Node& node, const pci::Function& function, unsigned bar,
                            std::uint64_t offset) {
  for (const RegisterBlock& block : register_blocks(node)) {
    if (&block.function != &function || block.bar != bar) continue;
    const auto found = std::ranges::find(block.registers, offset, &Register::offset);
    if (found != block.registers.end()) return &*found;
  }
  return nullptr;
}

std::vector<std::string> state_of_devices(Node& node) {
  std::vector<std::string> lines;
  if (node.board.plx.decodes() || !node.gpu.decodes()) add_card(node.board, lines);
  if (node.gpu.decodes()) add_gpu(node.gpu, lines);
  return lines;
}

}  // namespace rc1000::platform
