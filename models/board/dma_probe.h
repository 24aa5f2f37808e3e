// Records the activity of one DMA channel: each run from START to its end, each descriptor, and the
// channel's state. A transfer in block mode counts as one descriptor. Track and Signal are handles
// for recording, not SystemC channels. A Cause identifies a trace record and the host API call that
// led to it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "models/pci/burst.h"
#include "traces/recorder/recorder.h"
#include "traces/wave/backlog.h"

namespace rc1000::board {

class DmaProbe {
 public:
  // The current values of the channel's address and count registers.
  struct Position {
    std::uint32_t pci_address;
    std::uint32_t local_address;
    std::uint32_t bytes_left;
  };

  DmaProbe(Recorder& recorder, const std::string& path);

  // run() is the latest run. cause() is the current descriptor, or the run if there is none.
  const Cause& run() const { return run_; }
  const Cause& cause() const { return in_descriptor_ ? descriptor_ : run_; }
  FaultSite fault_site(std::uint32_t local_address) const {
    return {path_, cause(), local_address};
  }

  void started(const Cause& cause, bool chained);
  // The channel has begun to read a descriptor, and has loaded a block's addresses and count.
  void fetching();
  void loaded(const Position& position, bool to_pci);
  // Adds the time for which one transaction occupied each bus.
  void spent(Picoseconds on_pci, Picoseconds on_local_bus);
  void moved(const Position& position);
  // Call this before moved(), if several bursts have moved the data from the position `first`.
  void merged(const Position& first, std::shared_ptr<const pci::MergedBursts> bursts);
  void descriptor_done();
  // `why` is null if the run completed normally.
  void stopped(const char* why);

 private:
  struct MergedMove {
    Position first;
    std::shared_ptr<const pci::MergedBursts> bursts;
  };

  void show(const Position& position, Picoseconds time) const;
  void write_signals(const MergedMove& move) const;

  Recorder& recorder_;
  std::string path_;
  Track runs_;
  Track descriptors_;
  Signal state_;
  Signal pci_address_;
  Signal local_address_;
  Signal bytes_left_;
  traces::Backlog<MergedMove> pending_signals_;

  Cause run_;
  Cause descriptor_;
  bool in_descriptor_ = false;
  std::uint32_t left_ = 0;
  Picoseconds pci_time_ = 0;
  Picoseconds local_time_ = 0;
};

}  // namespace rc1000::board
