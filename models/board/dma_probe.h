// What one DMA channel records: each run from START to its end, each descriptor, and its state.
// A transfer in block mode counts as one descriptor.
#pragma once

#include <cstdint>
#include <string>

#include "traces/recorder/recorder.h"

namespace rc1000::board {

class DmaProbe {
 public:
  // The channel's registers, as they follow the transfer.
  struct Position {
    std::uint32_t pci_address;
    std::uint32_t local_address;
    std::uint32_t bytes_left;
  };

  DmaProbe(Recorder& recorder, const std::string& path);

  // The latest run, and the descriptor in hand or else the run.
  const Cause& run() const { return run_; }
  const Cause& cause() const { return in_descriptor_ ? descriptor_ : run_; }
  FaultSite fault_site(std::uint32_t local_address) const {
    return {path_, cause(), local_address};
  }

  void started(const Cause& cause, bool chained);
  void fetching();
  void loaded(const Position& position, bool to_pci);
  // The time that one transaction took of each bus.
  void spent(Picoseconds on_pci, Picoseconds on_local_bus);
  void moved(const Position& position);
  void descriptor_done();
  // `why` is null if the run came to its end.
  void stopped(const char* why);

 private:
  Recorder& recorder_;
  std::string path_;
  Track runs_;
  Track descriptors_;
  Signal state_;
  Signal pci_address_;
  Signal local_address_;
  Signal bytes_left_;

  Cause run_;
  Cause descriptor_;
  bool in_descriptor_ = false;
  std::uint32_t left_ = 0;
  Picoseconds pci_time_ = 0;
  Picoseconds local_time_ = 0;
};

}  // namespace rc1000::board
