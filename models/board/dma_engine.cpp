// Data movement of the PLX 9080's DMA channels. Their register handlers are in dma_registers.cpp.
#include "models/board/dma_engine.h"

#include <fmt/core.h>
#include <rc1000/card.h>
#include <rc1000/regs/plx9080.h>

#include <algorithm>

#include "models/tlm/kernel_time.h"

namespace rc1000::board {
namespace {

using Extent = pci::Transaction::Extent;

static_assert(sizeof(plx9080_descriptor) == 16);

// The depth of each channel's FIFO, and the number of PCI clocks for which the 9080 keeps REQ#
// deasserted after it has released the bus.
constexpr std::array<unsigned, DmaEngine::kChannels> kFifoWords = {32, 16};
constexpr unsigned kIdleClocks = 2;
constexpr unsigned kRetryLimit = 256;

// The register fields that supply each address, for diagnostics.
constexpr const char* kBusAddress[] = {"DMAPADR0.ADDRESS", "DMAPADR1.ADDRESS"};
constexpr const char* kLocalAddress[] = {"DMALADR0.ADDRESS", "DMALADR1.ADDRESS"};
constexpr const char* kNextDescriptor[] = {"DMADPR0.NEXT", "DMADPR1.NEXT"};

unsigned to_page_end(std::uint32_t address) {
  return RC1000_PAGE_BYTES - address % RC1000_PAGE_BYTES;
}

// The local bus transfer runs in parallel with the PCI burst. Both end together, unless the local
// bus is slower.
MemoryAccess local_side(std::uint32_t address, unsigned bytes, Picoseconds word_time,
                        Picoseconds pci_end, Picoseconds local_end) {
  const Picoseconds end = std::max(pci_end, local_end);
  return {.address = address,
          .bytes = bytes,
          .start = earlier_by(end, divide_up(bytes, pci::kWordBytes) * word_time),
          .end = end};
}

void report_each_access(const std::shared_ptr<const pci::MergedBursts>& merged,
                        std::uint32_t local_address, const AccessWatcher& watcher) {
  const Clock& clock = merged->clock;
  merged->for_each([&](const pci::Burst& burst, unsigned offset) {
    watcher(local_side(local_address + offset, burst.bytes, merged->pacing.word_time,
                       clock.time_of(burst.last),
                       clock.time_of(pci::far_side_done(burst, merged->pacing, clock))));
  });
}

}  // namespace

DmaEngine::DmaEngine(const sc_core::sc_module_name& name, const Chip& chip, Hertz local_clock,
                     const pci::DmaFaults::Plan& faults, DoneAddress done_address,
                     Recorder& recorder)
    : sc_module(name),
      chip_(chip),
      local_clock_(local_clock),
      done_address_(done_address),
      recorder_(recorder),
      faults_(faults, recorder),
      probes_{{{recorder, std::string(chip.function.name()) + ".dma0"},
               {recorder, std::string(chip.function.name()) + ".dma1"}}} {
  for (unsigned channel = 0; channel < kChannels; ++channel) {
    attach_registers(channel);
  }
  SC_THREAD(run);
  sensitive << commanded_ << chip_.function.config_written();
}

bool DmaEngine::interrupt_to_pci(unsigned channel) const {
  return (reg(channel, PLX9080_DMAMODE0) & PLX9080_DMAMODE_INTERRUPT_TO_PCI) != 0;
}

bool DmaEngine::is_in_a_ring(unsigned channel) const {
  const Channel& state = channels_[channel];
  return state.running && state.rules && state.rules->is_a_ring();
}

bool DmaEngine::is_endless(unsigned channel) const {
  const Channel& state = channels_[channel];
  return state.running && state.rules && state.rules->is_endless();
}

void DmaEngine::reset() {
  for (DmaProbe& probe : probes_) probe.stopped("reset");
  channels_ = {};
  was_reset_ = true;
}

void DmaEngine::raise_interrupt(unsigned channel) {
  channels_[channel].interrupt = true;
}

void DmaEngine::note_timeout() {
  for (Channel& state : channels_) {
    if (state.running && state.rules) state.rules->timed_out();
  }
}

bool DmaEngine::has_work(unsigned channel) const {
  const bool enabled = (chip_.registers[PLX9080_DMACSR0 + channel] & PLX9080_DMACSR_ENABLE) != 0;
  const Channel& state = channels_[channel];
  return state.aborting ||
         (state.running && enabled && !state.stalled && chip_.function.is_master());
}

unsigned DmaEngine::choose() const {
  const unsigned priority = field_of(chip_.registers[PLX9080_MARBR], PLX9080_MARBR_PRIORITY);
  const unsigned preferred = priority == 1 || priority == 2 ? priority - 1 : 1 - last_served_;
  const unsigned other = 1 - preferred;
  return has_work(preferred) && !channels_[other].aborting ? preferred : other;
}

DmaProbe::Position DmaEngine::position(unsigned channel) const {
  return {reg(channel, PLX9080_DMAPADR0), reg(channel, PLX9080_DMALADR0),
          reg(channel, PLX9080_DMASIZ0)};
}

void DmaEngine::run() {
  for (;;) {
    recorder_.tick();
    while (!has_work(0) && !has_work(1)) sc_core::wait();
    const unsigned channel = choose();
    last_served_ = channel;
    was_reset_ = false;

    Channel& state = channels_[channel];
    if (state.aborting) {
      finish(channel);
      continue;
    }
    if (std::exchange(state.is_starting, false) && chip_.function.delay_dma(latest_run(channel)))
      continue;
    if (state.needs_descriptor) {
      fetch_descriptor(channel);
    } else if (reg(channel, PLX9080_DMASIZ0) != 0) {
      move_burst(channel);
    }
    if (state.running && !state.needs_descriptor && reg(channel, PLX9080_DMASIZ0) == 0) {
      wait_until(request_.transaction.far_side_done);
      if (!was_reset_) end_block(channel);
    }
  }
}

void DmaEngine::fetch_descriptor(unsigned channel) {
  const std::uint32_t pointer = reg(channel, PLX9080_DMADPR0);
  const std::uint32_t address = pointer & PLX9080_DMADPR_NEXT;
  plx9080_descriptor descriptor{};
  probes_[channel].fetching();
  Channel& state = channels_[channel];
  state.rules->fetching(pointer);
  if ((pointer & PLX9080_DMADPR_IN_PCI) != 0) {
    if (!on_pci(channel, tlm::TLM_READ_COMMAND, address, &descriptor, sizeof descriptor,
                Extent::kWhole) ||
        request_.transaction.moved < sizeof descriptor) {
      return;
    }
  } else {
    on_local(channel, tlm::TLM_READ_COMMAND, address, &descriptor, sizeof descriptor);
    wait_for(local_word_time(channel) * (sizeof descriptor / pci::kWordBytes));
    if (was_reset_) return;
  }
  reg(channel, PLX9080_DMAPADR0) = descriptor.pci_address;
  reg(channel, PLX9080_DMALADR0) = descriptor.local_address;
  reg(channel, PLX9080_DMASIZ0) = descriptor.bytes & PLX9080_DMASIZ_BYTES;
  reg(channel, PLX9080_DMADPR0) = descriptor.next;
  state.descriptor = pointer;
  state.needs_descriptor = false;
  state.rules->loaded(pointer, descriptor);
  begin_block(channel);
}

void DmaEngine::move_burst(unsigned channel) {
  const auto [pci_address, local_address, left] = position(channel);
  const bool to_pci = (reg(channel, PLX9080_DMADPR0) & PLX9080_DMADPR_TO_PCI) != 0;
  const bool fixed = (reg(channel, PLX9080_DMAMODE0) & PLX9080_DMAMODE_FIXED_LOCAL) != 0;

  // The bus transfers as many of the offered bytes as it can before another process could observe
  // the transfer. That is correct only for memory. A register may have a side effect on each
  // access, so registers get one access at a time.
  unsigned offer = std::min({left, to_page_end(pci_address), to_page_end(local_address)});
  Extent extent = has_work(1 - channel) ? Extent::kOneBurst : Extent::kWhileQuiet;
  if (fixed || local_address >= RC1000_CARD_LOCAL_BOARD) {
    offer = std::min({left, to_page_end(pci_address), local_width(channel)});
    extent = Extent::kWhole;
  }

  const auto injection = take_injection(channel, offer);
  if (channels_[channel].stalled) return;
  const bool corrupts = injection && injection->kind == pci::DmaFaults::kParityError;

  const Picoseconds began = now();
  if (to_pci) on_local(channel, tlm::TLM_READ_COMMAND, local_address, buffer_.data(), offer);
  if (to_pci && corrupts) buffer_[0] ^= injection->bit;
  const auto command = to_pci ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND;
  if (!on_pci(channel, command, pci_address, buffer_.data(), offer, extent,
              injection ? injection->abort() : tlm::TLM_OK_RESPONSE))
    return;
  const unsigned moved = request_.transaction.moved;
  if (moved == 0) return;
  if (corrupts) chip_.function.note_parity_error(!to_pci);
  if (!to_pci && corrupts) buffer_[0] ^= injection->bit;
  if (!to_pci) on_local(channel, tlm::TLM_WRITE_COMMAND, local_address, buffer_.data(), moved);

  reg(channel, PLX9080_DMAPADR0) = pci_address + moved;
  reg(channel, PLX9080_DMALADR0) = local_address + (fixed ? 0 : moved);
  reg(channel, PLX9080_DMASIZ0) = left - moved;
  if (recorder_.active()) record_burst(channel, {pci_address, local_address, left}, to_pci, began);
}

void DmaEngine::begin_block(unsigned channel) {
  probes_[channel].loaded(position(channel),
                          (reg(channel, PLX9080_DMADPR0) & PLX9080_DMADPR_TO_PCI) != 0);
  channels_[channel].is_starting = true;
  channels_[channel].block_start = reg(channel, PLX9080_DMAPADR0);
  channels_[channel].injection = faults_.choose(reg(channel, PLX9080_DMASIZ0));
  chip_.function.maybe_inject_removal(probes_[channel].cause());
}

std::optional<pci::DmaFaults::Injection> DmaEngine::take_injection(unsigned channel,
                                                                   unsigned& offer) {
  Channel& state = channels_[channel];
  if (!state.injection) return std::nullopt;
  const auto [pci_address, local_address, left] = position(channel);
  if (left > state.injection->bytes_left) {
    offer = std::min(offer, left - state.injection->bytes_left);
    return std::nullopt;
  }
  const pci::DmaFaults::Injection injection = *std::exchange(state.injection, std::nullopt);
  faults_.announce(injection,
                   fmt::format("at local address {:#x}, DMA channel {}", local_address, channel),
                   probes_[channel].fault_site(local_address));
  state.stalled = injection.kind == pci::DmaFaults::kStall;
  if (injection.kind == pci::DmaFaults::kRetryStorm)
    state.retried_until = now() + injection.duration;
  return injection;
}

void DmaEngine::record_burst(unsigned channel, const DmaProbe::Position& first, bool to_pci,
                             Picoseconds began) {
  const pci::Transaction& burst = request_.transaction;
  MemoryAccess access = local_side(first.local_address, burst.moved, local_word_time(channel),
                                   now(), burst.far_side_done);
  probes_[channel].spent(0, access.end - access.start);
  if (burst.merged) probes_[channel].merged(first, burst.merged);
  probes_[channel].moved(position(channel));
  if (!chip_.local_watcher) return;
  access.cause = probes_[channel].cause();
  access.writes = !to_pci;
  access.spread_from = std::min(began, access.start);
  if (burst.merged) {
    access.bursts = std::make_shared<const std::function<void(const AccessWatcher&)>>(
        std::bind_front(report_each_access, burst.merged, first.local_address));
  }
  chip_.local_watcher(access);
}

void DmaEngine::end_block(unsigned channel) {
  Channel& state = channels_[channel];
  const std::uint32_t mode = reg(channel, PLX9080_DMAMODE0);
  const std::uint32_t flags = reg(channel, PLX9080_DMADPR0);
  if ((mode & PLX9080_DMAMODE_CHAIN) == 0) {
    finish(channel);
    return;
  }
  if ((mode & PLX9080_DMAMODE_CLEAR_COUNT) != 0 &&
      (state.descriptor & PLX9080_DMADPR_IN_PCI) == 0) {
    std::uint32_t zero = 0;
    on_local(channel, tlm::TLM_WRITE_COMMAND,
             (state.descriptor & PLX9080_DMADPR_NEXT) + offsetof(plx9080_descriptor, bytes), &zero,
             sizeof zero);
  }
  probes_[channel].descriptor_done();
  if ((flags & PLX9080_DMADPR_INTERRUPT) != 0) {
    raise_interrupt(channel);
    chip_.changed.notify(sc_core::SC_ZERO_TIME);
  }
  state.needs_descriptor = state.is_starting = true;
  if ((flags & PLX9080_DMADPR_LAST) != 0) finish(channel);
}

void DmaEngine::finish(unsigned channel) {
  Channel& state = channels_[channel];
  probes_[channel].stopped(state.aborting ? "aborted by the host" : nullptr);
  if (!state.aborting && done_address_ == DoneAddress::kStartOfBlock)
    reg(channel, PLX9080_DMAPADR0) = state.block_start;
  state.running = false;
  state.aborting = false;
  if ((reg(channel, PLX9080_DMAMODE0) & PLX9080_DMAMODE_DONE_INTERRUPT) != 0) {
    raise_interrupt(channel);
  }
  chip_.changed.notify(sc_core::SC_ZERO_TIME);
}

bool DmaEngine::on_pci(unsigned channel, tlm::tlm_command command, std::uint32_t address,
                       void* data, unsigned bytes, Extent extent,
                       tlm::tlm_response_status forced_abort) {
  Channel& state = channels_[channel];
  const bool limit_retries =
      (chip_.registers[PLX9080_INTCSR] & PLX9080_INTCSR_RETRY_ABORT_ENABLE) != 0;
  const bool fetches = state.needs_descriptor;
  request_.prepare(command, address, data, bytes, probes_[channel].cause(),
                   (fetches ? kNextDescriptor : kBusAddress)[channel]);
  request_.transaction.extent = extent;
  request_.transaction.retry_limit = limit_retries ? kRetryLimit : 0;
  request_.transaction.pacing = {kFifoWords[channel] * pci::kWordBytes, kIdleClocks,
                                 local_word_time(channel)};
  request_.transaction.retried_until = state.retried_until;
  request_.transaction.forced_abort = forced_abort;
  request_.transaction.withdrawn = [this, channel] {
    return was_reset_ || channels_[channel].aborting || !has_work(channel);
  };
  const Picoseconds began = now();
  const bool succeeded = chip_.function.master(request_);
  if (!request_.transaction.timed) {  // the bus has not applied the local bus's speed limit
    wait_until(began + divide_up(bytes, pci::kWordBytes) * local_word_time(channel));
  }
  probes_[channel].spent(request_.transaction.bus_time, 0);
  if (succeeded) return !was_reset_;

  if (!was_reset_) {
    probes_[channel].stopped(pci::abort_name(request_.get_response_status()));
    state.running = false;
    state.aborting = false;
  }
  last_abort_ = {channel, request_.transaction.retried_out, true};
  chip_.changed.notify(sc_core::SC_ZERO_TIME);
  if (fetches && state.rules && request_.transaction.abort_info.rule == Rule::kDmaUnmapped)
    state.rules->found_no_memory(address);
  chip_.function.flag_abort(
      request_, fmt::format("DMA channel {}{}", channel, fetches ? ", fetching a descriptor," : ""),
      fetches ? Rule::kBadDescriptor : Rule::kDmaUnmapped);
  return false;
}

void DmaEngine::on_local(unsigned channel, tlm::tlm_command command, std::uint32_t address,
                         void* data, unsigned bytes) {
  // The local bus cannot signal an error, so the response is ignored.
  local_payload_.prepare(
      command, address, data, bytes, probes_[channel].cause(),
      (channels_[channel].needs_descriptor ? kNextDescriptor : kLocalAddress)[channel]);
  sc_core::sc_time delay;
  chip_.local->b_transport(local_payload_, delay);
  synchronise(delay);
}

unsigned DmaEngine::local_width(unsigned channel) const {
  return std::min(1U << field_of(reg(channel, PLX9080_DMAMODE0), PLX9080_DMAMODE_WIDTH),
                  pci::kWordBytes);
}

Picoseconds DmaEngine::local_word_time(unsigned channel) const {
  const std::uint32_t mode = reg(channel, PLX9080_DMAMODE0);
  const unsigned transfers = pci::kWordBytes / local_width(channel);
  const unsigned address_cycle = (mode & PLX9080_DMAMODE_BURST) != 0 ? 0 : 1;
  const unsigned clocks = address_cycle + 1 + field_of(mode, PLX9080_DMAMODE_WAIT_STATES);
  return local_clock_.time_of(Edge{transfers} * clocks);
}

}  // namespace rc1000::board
