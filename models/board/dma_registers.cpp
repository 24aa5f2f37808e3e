// Register handlers of the DMA channels, and the checks on how a driver uses those registers.
#include <fmt/core.h>
#include <rc1000/regs/plx9080.h>

#include "models/board/dma_engine.h"
#include "models/tlm/reporting.h"

namespace rc1000::board {
namespace {

// The registers that a running channel uses, at channel 0's offsets.
constexpr std::pair<std::uint32_t, const char*> kWorkingRegisters[] = {
    {PLX9080_DMAMODE0, "DMAMODE"},
    {PLX9080_DMAPADR0, "DMAPADR"},
    {PLX9080_DMALADR0, "DMALADR"},
    {PLX9080_DMASIZ0, "DMASIZ"},
    {PLX9080_DMADPR0, "DMADPR"}};

bool is_start_command(const RegisterFile::Write& write) {
  constexpr std::uint32_t kBoth = PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START;
  return (write.bits & kBoth) == kBoth;
}

}  // namespace

void DmaEngine::attach_registers(unsigned channel) {
  const std::uint32_t csr = PLX9080_DMACSR0 + channel;
  chip_.registers.on_write(csr, [this, channel](const auto& write) { write_csr(channel, write); });
  chip_.registers.compute(csr, [this, channel, csr] {
    return (chip_.registers[csr] & PLX9080_DMACSR_ENABLE) |
           flag_if(!channels_[channel].running, PLX9080_DMACSR_DONE);
  });
  chip_.registers.on_read(csr, [this, channel] {
    Channel& state = channels_[channel];
    if (state.running && state.rules) state.rules->polled();
  });
  chip_.registers.on_preview(csr, [this, channel](const auto& write, Preview& preview) {
    preview.starts_dma = is_start_command(write);
    if (preview.starts_dma) check_mastering(channel, write.cause);
  });
  for (const auto& [offset, stem] : kWorkingRegisters) {
    chip_.registers.on_write(offset_for(channel, offset),
                             [this, channel, place = fmt::format("{}{}", stem, channel)](
                                 const auto& write) { check_idle(channel, place, write.cause); });
    chip_.registers.on_read(offset_for(channel, offset), [this, channel] {
      if (auto& rules = channels_[channel].rules) rules->served();
    });
  }
}

std::uint32_t& DmaEngine::reg(unsigned channel, std::uint32_t offset) const {
  return chip_.registers[offset_for(channel, offset)];
}

void DmaEngine::write_csr(unsigned channel, const RegisterFile::Write& write) {
  Channel& state = channels_[channel];
  const bool enable = (write.bits & PLX9080_DMACSR_ENABLE) != 0;
  if (channel == 1) check_other_channel(write);
  if ((write.bits & PLX9080_DMACSR_CLEAR_INTERRUPT) != 0) {
    state.interrupt = false;
    if (state.rules) state.rules->served();
  }
  if ((write.bits & PLX9080_DMACSR_ABORT) != 0 && !enable && state.running) state.aborting = true;
  if (is_start_command(write)) {
    check_idle(channel, fmt::format("DMACSR{}.START", channel), write.cause);
    if (!state.running) start(channel, write.cause);
  } else if ((write.bits & PLX9080_DMACSR_START) != 0) {
    state.ignored_start = write.cause;
  }
  commanded_.notify(sc_core::SC_ZERO_TIME);
}

void DmaEngine::start(unsigned channel, const Cause& cause) {
  Channel& state = channels_[channel];
  const std::uint32_t mode = reg(channel, PLX9080_DMAMODE0);
  ++starts_;
  state.running = state.is_starting = true;
  state.stalled = false;
  state.retried_until = 0;
  state.ignored_start.reset();
  state.needs_descriptor = (mode & PLX9080_DMAMODE_CHAIN) != 0;
  probes_[channel].started(cause, state.needs_descriptor);
  state.rules.emplace(recorder_, channel, latest_run(channel), mode);
  check_mastering(channel, cause);
  if (state.needs_descriptor) return;
  state.rules->check_block(reg(channel, PLX9080_DMASIZ0));
  begin_block(channel);
}

void DmaEngine::check_mastering(unsigned channel, const Cause& cause) {
  if (chip_.function.is_master() || chip_.function.removed()) return;
  flag(recorder_, {Rule::kDmaWithoutBusMastering,
                   fmt::format("DMA channel {} is started while bus mastering is off, so it cannot "
                               "move a byte",
                               channel),
                   "COMMAND.MASTER", cause});
}

// A write of more than 8 bits to DMACSR0 also writes DMACSR1, which is correct only if the driver
// preserves DMACSR1.ENABLE.
void DmaEngine::check_other_channel(const RegisterFile::Write& write) {
  const bool has_started_the_other =
      write.cause.call != 0 && latest_run(0).call == write.cause.call;
  const bool pauses = (write.before & PLX9080_DMACSR_ENABLE) != 0 && write.bits == 0;
  if (!has_started_the_other || !pauses || !channels_[1].running) return;
  flag(recorder_, {Rule::kWrongWidth,
                   "the write that starts DMA channel 0 also reaches DMACSR1, and pauses channel 1",
                   "DMACSR1.ENABLE", write.cause,
                   "use an access of 8 bits, or write DMACSR1 back as it was read"});
}

void DmaEngine::check_idle(unsigned channel, const std::string& place, const Cause& cause) {
  if (!channels_[channel].running) return;
  flag(recorder_,
       {Rule::kChannelBusy,
        fmt::format("{} is written while DMA channel {} is still on the transfer that {} "
                    "started",
                    place, channel, site_of(latest_run(channel))),
        place, cause});
}

}  // namespace rc1000::board
