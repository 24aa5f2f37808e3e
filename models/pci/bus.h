// The conventional PCI bus: 32 bits wide, counted in clocks.
//
// A master's b_transport() blocks for arbitration, the address phase and the data phases. The
// target sees the access when its last data phase completes. A burst ends when the master's FIFO
// is exhausted, the target disconnects, or the latency timer has run out while another master
// waits. A target that is too slow for its first data phase retries until it has the data.
//
// Shortcut: bursts that end before the SystemC kernel's next event are merged into one wait and one
// copy. No process can run in between, so all times and data are unchanged. Bursts are not merged
// inside the window of a waveform or a detailed trace. Similarly, a master gets the bus without
// waiting for the arbiter if no other master can request it first.
#pragma once

#include <systemc>

#include "models/pci/arbiter.h"
#include "models/pci/burst.h"
#include "models/pci/bus_probe.h"
#include "models/pci/segment.h"
#include "models/tlm/clock.h"

namespace rc1000::pci {

class Bus : public Segment {
 public:
  struct Params {
    Hertz clock = 0;
    bool merge_bursts = true;
  };
  struct Counters {
    std::uint64_t bursts = 0;
    std::uint64_t retries = 0;
    std::uint64_t tenures = 0;  // grants of the bus; a run of merged bursts is one
  };

  Bus(const sc_core::sc_module_name& name, const Params& params, Recorder& recorder);

  const Counters& counters() const { return counters_; }

 private:
  // One master's transaction, which may need many tenures (grants of the bus).
  struct Progress {
    unsigned master;
    tlm::tlm_generic_payload& payload;
    Transaction& transaction;
    Picoseconds quiet_until;   // no other process runs before this
    Picoseconds won = 0;       // when the bus was granted for the current tenure
    Edge data_ready = kNever;  // when a target that retried will have the data
    unsigned retries = 0;      // consecutive retries so far
  };
  // A sequence of back-to-back bursts.
  struct Run {
    Edge last;
    Edge far_side_done;
    Edge ready;  // when the master can request the bus again
    unsigned bytes;
    unsigned bursts;
    unsigned words;
    Edge clocks;  // from each address phase to its last data phase
  };
  using Outcome = BusProbe::Tenure::Outcome;

  void attached(const std::string& name, bool is_host) override;
  void end_of_elaboration() override;
  tlm::tlm_response_status carry(unsigned master, tlm::tlm_generic_payload& payload,
                                 Transaction& transaction, Picoseconds asked) override;
  // Returns the edge of the address phase.
  Edge acquire_bus(Progress& progress, Picoseconds asked, bool merge);
  Picoseconds quiet_until() const;
  tlm::tlm_response_status tenure(Progress& progress, Edge start);
  tlm::tlm_response_status move_data(Progress& progress, const Route& route,
                                     const BurstRules& rules, Edge start, unsigned wanted);
  Run plan_run(const Progress& progress, const BurstRules& rules, Edge start,
               unsigned wanted) const;
  void end_without_data(const Progress& progress, Outcome outcome, Edge start, Edge last);
  void record(const Progress& progress, const BusProbe::Tenure& tenure);

  Clock clock_;
  bool merge_bursts_;
  Arbiter arbiter_{clock_};
  Counters counters_;
  Recorder& recorder_;
  BusProbe probe_;
};

}  // namespace rc1000::pci
