// Records the PCI bus's counters, bursts and signals. Track, Counter and Signal are handles for
// recording, not SystemC channels.
//
// As on a logic analyser, a phase appears in the clock period that ends at the edge which samples
// it. The clock signal toggles only while the bus is in use.
#pragma once

#include <string>
#include <tlm>
#include <vector>

#include "models/pci/burst.h"
#include "models/pci/transaction.h"
#include "models/tlm/clock.h"
#include "traces/recorder/recorder.h"
#include "traces/wave/backlog.h"

namespace rc1000::pci {

class BusProbe {
 public:
  // One grant of the bus.
  struct Tenure {
    enum class Outcome { kData, kRetry, kMasterAbort, kTargetAbort, kWithdrawn };

    Outcome outcome;
    Edge start;
    Edge last;
    // Several bursts may be merged into one tenure.
    unsigned bursts = 1;
    Edge clocks = last - start + 1;  // excludes the clocks between bursts
    unsigned bytes = 0;
    unsigned words = 0;
    unsigned clocks_per_word = 1;
    bool is_peer_to_peer = false;
  };

  BusProbe(Recorder& recorder, const std::string& path, const Clock& clock);

  // Masters are numbered in the order in which they are added.
  void add_master(const std::string& name, bool is_host);

  void requested(unsigned master, Edge request);
  void granted(unsigned master, Edge start);
  // `offset` is the position in the payload at which the tenure began. Returns the time for which
  // the tenure occupied the bus.
  Picoseconds ended(unsigned master, const tlm::tlm_generic_payload& payload,
                    const Transaction& transaction, unsigned offset, const Tenure& tenure);

 private:
  struct Master {
    std::string name;
    bool is_host;
    Signal request;
    Signal grant;
    Edge requested = 0;
  };

  struct BufferedTenure {
    Tenure tenure;
    Edge idle_clocks;
    unsigned master;
    unsigned command;
    std::uint64_t address;
    std::vector<std::uint8_t> data;
    std::shared_ptr<const MergedBursts> merged;  // null for a single burst
  };

  // The time at which a signal must change to be sampled at `edge`.
  Picoseconds driven_for(Edge edge) const { return clock_.time_of(edge > 0 ? edge - 1 : 0); }
  // Converts clocks to time, and adds them to `so_far`. The rounding makes the total independent of
  // how bursts were merged.
  Picoseconds time_for(Edge clocks, Edge& so_far) const;
  void write_signals(const BufferedTenure& buffered) const;
  // `offset` is the number of bytes that the tenure's earlier bursts have moved.
  void write_burst(const BufferedTenure& buffered, const Tenure& tenure, unsigned offset) const;

  Recorder& recorder_;
  std::string path_;
  const Clock& clock_;
  std::vector<Master> masters_;
  unsigned granted_ = 0;
  Edge counted_until_ = 0;
  Edge busy_clocks_ = 0;
  Edge data_clocks_ = 0;
  Edge wait_clocks_ = 0;
  traces::Waveform::Lag* lag_;

  Track bursts_;
  Counter busy_;
  Counter data_;
  Counter target_wait_;
  Counter arbitration_wait_;
  Counter to_device_;
  Counter to_host_;
  Counter between_devices_;  // only on a bus with several devices
  Signal clock_pin_;
  Signal master_;
  Signal command_;
  Signal phase_;
  Signal address_;
  Signal word_;
  traces::Backlog<BufferedTenure> pending_signals_;
};

}  // namespace rc1000::pci
