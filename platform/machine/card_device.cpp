#include "platform/machine/card_device.h"

#include <rc1000/regs/board.h>
#include <rc1000/regs/plx9080.h>

#include "base/files.h"
#include "models/board/board_table.h"
#include "models/board/plx9080_table.h"
#include "models/fpga/shell/shell_encoding.h"
#include "platform/machine/card_state.h"
#include "platform/machine/design_catalog.h"
#include "platform/machine/model_params.h"

namespace rc1000::platform {
namespace {

using board::DmaEngine;

Device::Identity identity_of_card(unsigned node, unsigned card, const Settings& settings) {
  const bool has_several = settings.number("pci.cards") > 1;
  const std::string name = name_of_card(card);
  return {node, name, has_several ? fmt::format("card {} ({})", card, name) : "the RC1000",
          card == 0 ? "fpga" : fmt::format("fpga{}", card), has_several};
}

// Each further card has a numbered file.
std::string coverage_file(const Settings& settings, unsigned node, unsigned card) {
  const std::string& path = settings.text("fpga.coverage");
  return path.empty() ? ""
                      : numbered(path, node * settings.number("pci.cards") + card + 1).string();
}

board::Board::Params with_coverage(board::Board::Params params, Coverage& coverage) {
  params.fpga.cover = [&coverage](const rc1000_cover_point& point) { coverage.add(point); };
  return params;
}

}  // namespace

void configure(board::Board& board, const fpga::Design& design, const Cause& cause) {
  if (board.fpga.is_configuring()) throw Error(RC1000_E_BUSY, "another thread is loading a design");
  board.fpga.configure(design, cause);
}

CardDevice::CardDevice(unsigned node, unsigned card, const Settings& settings, fpga::Design design,
                       const Recorder& machine)
    : Device(identity_of_card(node, card, settings), machine),
      settings_(settings),
      default_design_(std::move(design)),
      coverage_(coverage_file(settings, node, card)),
      board_(name().c_str(), with_coverage(board_params(settings, node, card), coverage_),
             recorder()) {}

void CardDevice::finish() {
  board_.fpga.finish();
  try {
    coverage_.finish();
  } catch (const Error& error) {
    recorder().report({Severity::kError, "coverage-not-written", error.what(), now()});
  }
}

void CardDevice::load_design(const char* design, const Cause& cause) {
  const fpga::Design chosen = design != nullptr ? open_design(design, settings_) : default_design_;
  if (board_.plx.removed()) throw Error(RC1000_E_BUS, "the card has been removed");
  configure(board_, chosen, cause);
}

std::span<std::uint8_t> CardDevice::expose() {
  board_.sram().written().add(0, board::Sram::kBytes);
  return board_.sram().bytes();
}

std::span<const std::uint8_t> CardDevice::contents() {
  board_.fpga.catch_up();
  return board_.sram().bytes();
}

bool CardDevice::is_busy() {
  const DmaEngine& engine = board_.plx.dma_engine();
  const auto will_finish = [&engine](unsigned channel) {
    return engine.makes_progress(channel) && !engine.is_in_a_ring(channel);
  };
  return will_finish(0) || will_finish(1) || !board_.fpga.is_quiet() ||
         board_.arbiter().is_switching();
}

bool CardDevice::is_streaming() {
  const DmaEngine& engine = board_.plx.dma_engine();
  return (engine.is_in_a_ring(0) && engine.makes_progress(0)) ||
         (engine.is_in_a_ring(1) && engine.makes_progress(1));
}

bool CardDevice::has_pending_work() {
  const DmaEngine& engine = board_.plx.dma_engine();
  return engine.makes_progress(0) || engine.makes_progress(1);
}

std::uint64_t CardDevice::activity() {
  return board_.plx.dma_engine().starts() + board_.fpga.last_exchange();  // both only increase
}

std::vector<Device::UnfinishedWork> CardDevice::unfinished_work() {
  std::vector<UnfinishedWork> work;
  board::Plx9080& plx = board_.plx;
  for (unsigned channel = 0; channel < DmaEngine::kChannels && !plx.removed(); ++channel) {
    const std::uint32_t csr = plx.peek(RC1000_CARD_BAR_PLX, PLX9080_DMACSR0 + channel, 1);
    if ((csr & PLX9080_DMACSR_DONE) != 0) continue;
    work.push_back(
        {fmt::format("the transfer that this line started on DMA channel {} is not done", channel),
         plx.dma_engine().latest_run(channel)});
  }
  return work;
}

std::vector<Device::RegisterBlock> CardDevice::register_blocks() {
  return {{RC1000_CARD_BAR_PLX, "the PLX 9080", plx9080_table::kRegisters},
          {RC1000_CARD_BAR_BOARD, "the board", board_table::kRegisters}};
}

std::string CardDevice::target_of(const CpuAccess& access) {
  return access.bar == RC1000_CARD_BAR_SRAM ? "the SRAM" : Device::target_of(access);
}

std::vector<std::string> CardDevice::state() {
  std::vector<std::string> lines = state_of_card(board_);
  if (!identity().is_named_in_diagnostics) return lines;
  for (std::string& line : lines) line = fmt::format("{}: {}", title(), line);
  return lines;
}

std::vector<std::string> CardDevice::dump() {
  return unread_descriptors(board_.plx);
}

bool CardDevice::writes_a_key(const CpuAccess& access) {
  if (access.bar != RC1000_CARD_BAR_BOARD || !access.value) return false;
  if (access.offset == RC1000_BOARD_FPGA_RESET) argument_bytes_left_ = 0;
  if (access.offset != RC1000_BOARD_CONTROL) return false;
  if (argument_bytes_left_ > 0) {
    --argument_bytes_left_;
    return fpga::opcode_of(command_) == RC1000_SHELL_LOAD_KEY;
  }
  command_ = static_cast<std::uint8_t>(*access.value);
  argument_bytes_left_ = fpga::argument_bytes(command_);
  return false;
}

bool CardDevice::reads_interrupt_status(const CpuAccess& access) {
  return access.bar == RC1000_CARD_BAR_PLX && access.offset == PLX9080_INTCSR && !access.value;
}

}  // namespace rc1000::platform
