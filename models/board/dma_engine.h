// The PLX 9080's two DMA channels, which share the chip's one PCI master.
//
// A channel moves one block, or follows a chain of descriptors. A burst is no longer than the
// channel's FIFO. The local bus runs in parallel with the PCI bus, so it affects timing only when
// it is the slower of the two. A channel's registers hold its working state, and are updated after
// each burst.
#pragma once

#include <rc1000/host.h>
#include <rc1000/regs/plx9080.h>

#include <array>
#include <cstdint>
#include <optional>
#include <systemc>
#include <tlm>

#include "models/board/chain_rules.h"
#include "models/board/dma_probe.h"
#include "models/pci/dma_faults.h"
#include "models/pci/function.h"
#include "models/tlm/clock.h"
#include "models/tlm/memory_access.h"
#include "models/tlm/register_file.h"
#include "traces/recorder/recorder.h"

namespace rc1000::board {

class DmaEngine : public sc_core::sc_module {
 public:
  static constexpr unsigned kChannels = 2;
  // Returns the offset of a channel's register, given the offset of the same register in channel 0.
  static constexpr std::uint32_t offset_for(unsigned channel, std::uint32_t offset) {
    return offset + channel * (PLX9080_DMAMODE1 - PLX9080_DMAMODE0);
  }

  // The parts of the chip that the engine works with.
  struct Chip {
    pci::Function& function;
    RegisterFile& registers;
    tlm::tlm_initiator_socket<>& local;
    sc_core::sc_event& changed;  // notified when an interrupt source has changed
    const AccessWatcher& local_watcher;
  };
  struct Abort {
    unsigned channel = 0;
    bool by_retries = false;
    bool has_happened = false;
  };
  // The address that DMAPADR contains when a channel has finished.
  enum class DoneAddress { kStartOfBlock, kEndOfBlock };

  DmaEngine(const sc_core::sc_module_name& name, const Chip& chip, Hertz local_clock,
            const pci::DmaFaults::Plan& faults, DoneAddress done_address, Recorder& recorder);

  // Whether the channel's interrupt is pending, and whether DMAMODE routes it to PCI.
  bool interrupt(unsigned channel) const { return channels_[channel].interrupt; }
  bool interrupt_to_pci(unsigned channel) const;
  const Abort& last_abort() const { return last_abort_; }
  const Cause& latest_run(unsigned channel) const { return probes_[channel].run(); }

  // State for deadlock and timeout reports.
  bool is_stalled(unsigned channel) const { return channels_[channel].stalled; }
  bool is_in_a_ring(unsigned channel) const;
  bool is_endless(unsigned channel) const;
  bool makes_progress(unsigned channel) const { return has_work(channel) && !is_endless(channel); }
  std::uint64_t starts() const { return starts_; }
  // A write of START without ENABLE since the last successful start, if any. The chip ignores such
  // a write.
  const std::optional<Cause>& ignored_start(unsigned channel) const {
    return channels_[channel].ignored_start;
  }

  // Called when a wait by the host has timed out. A descriptor ring may be the cause.
  void note_timeout();

  // Stops both channels at once.
  void reset();

 private:
  SC_HAS_PROCESS(DmaEngine);

  struct Channel {
    bool running = false;
    bool aborting = false;
    bool interrupt = false;
    bool needs_descriptor = false;
    bool is_starting = false;  // the next transaction is the first of a block or of a descriptor
    std::uint32_t descriptor = 0;   // the DMADPR value that pointed to the current block
    std::uint32_t block_start = 0;  // a bus address
    std::optional<ChainRules> rules;
    std::optional<Cause> ignored_start;

    std::optional<pci::DmaFaults::Injection> injection;  // a fault planned for the current block
    Picoseconds retried_until = 0;
    bool stalled = false;
  };

  // dma_registers.cpp
  void attach_registers(unsigned channel);
  // A channel's register, named by channel 0's offset.
  std::uint32_t& reg(unsigned channel, std::uint32_t offset) const;
  void write_csr(unsigned channel, const RegisterFile::Write& write);
  void start(unsigned channel, const Cause& cause);
  void check_mastering(unsigned channel, const Cause& cause);
  void check_other_channel(const RegisterFile::Write& write);
  // Reports a write to a running channel. `place` is the register or field that was written.
  void check_idle(unsigned channel, const std::string& place, const Cause& cause);

  void raise_interrupt(unsigned channel);
  bool has_work(unsigned channel) const;
  // Returns the channel to serve next, by the priority in MARBR.
  unsigned choose() const;
  DmaProbe::Position position(unsigned channel) const;

  void run();
  void fetch_descriptor(unsigned channel);
  void move_burst(unsigned channel);
  // end_block() ends one block and continues with the chain, if any. finish() stops the channel.
  void end_block(unsigned channel);
  void finish(unsigned channel);
  void begin_block(unsigned channel);
  // Returns the fault to inject now, if any. Otherwise reduces `offer` (the number of bytes offered
  // to the bus) so that the burst ends where the planned fault is due.
  std::optional<pci::DmaFaults::Injection> take_injection(unsigned channel, unsigned& offer);
  void record_burst(unsigned channel, const DmaProbe::Position& first, bool to_pci,
                    Picoseconds began);

  // These two run a transaction on the PCI bus and on the local bus. on_pci() returns false after
  // an abort or a reset.
  bool on_pci(unsigned channel, tlm::tlm_command command, std::uint32_t address, void* data,
              unsigned bytes, pci::Transaction::Extent extent,
              tlm::tlm_response_status forced_abort = tlm::TLM_OK_RESPONSE);
  void on_local(unsigned channel, tlm::tlm_command command, std::uint32_t address, void* data,
                unsigned bytes);
  unsigned local_width(unsigned channel) const;  // in bytes
  Picoseconds local_word_time(unsigned channel) const;

  Chip chip_;
  Clock local_clock_;
  DoneAddress done_address_;
  Recorder& recorder_;
  pci::DmaFaults faults_;
  std::array<Channel, kChannels> channels_;
  std::array<DmaProbe, kChannels> probes_;
  unsigned last_served_ = 1;
  std::uint64_t starts_ = 0;
  Abort last_abort_;
  bool was_reset_ = false;  // during the transaction in flight
  sc_core::sc_event commanded_;
  pci::Request request_;
  Payload local_payload_;
  // The FIFO, enlarged to hold merged bursts.
  std::array<std::uint8_t, RC1000_PAGE_BYTES> buffer_{};
};

}  // namespace rc1000::board
