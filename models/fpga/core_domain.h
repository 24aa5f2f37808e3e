// The core domain: the datapath, and what drives its ports.
//
// Resets, keys and counters come from the memory domain through synchronisers, as blocks do. A
// lane's stream is held back until they have arrived. The datapath is clocked in stretches, each as
// long as its inputs are known to stay as they are.
#pragma once

#include <rc1000/design.h>

#include <array>
#include <span>

#include "models/fpga/datapath_probe.h"
#include "models/fpga/design.h"
#include "models/fpga/lane.h"

namespace rc1000::fpga {

class CoreDomain {
 public:
  // Starts in reset at `now`. Without shortcuts every edge is stepped and evaluated by itself.
  // `probe` is null unless there is a waveform.
  CoreDomain(Design design, std::span<Lane> lanes, const Clocks& clocks, Picoseconds now,
             bool shortcuts, DatapathProbe* probe);

  const Instance& datapath() const { return datapath_; }

  // Nothing is on its way to the datapath, and edges would change nothing in it.
  bool at_rest() const;

  // Each is sent at `now`, which the domain must have reached.
  void reset(Picoseconds now);
  void load_key(unsigned size, std::span<const std::uint8_t> key, Picoseconds now);
  void load_counter(unsigned lane, std::span<const std::uint8_t> counter, Picoseconds now);

  // Runs the datapath and the lanes through every edge up to and at `time`. RTL that has failed
  // makes no more handshakes.
  void run_through(Picoseconds time);

 private:
  Edge drive_inputs();
  void drive_streams(unsigned number, Edge& change);
  void take_outputs(Edge memory_edge, Picoseconds time);
  void advance_lanes(Edge memory_edge);
  // Whether what is due at `due` holds at the next edge. If not, lowers `change` to it.
  bool arrived(Edge due, Edge& change) const;

  Instance datapath_;
  std::span<Lane> lanes_;
  const Clocks& clocks_;
  bool shortcuts_;
  DatapathProbe* probe_;
  rc1000_datapath_ports ports_{};
  Edge edge_;  // the last one given

  // The edges at which what was sent arrives; kNever once it is delivered.
  Edge reset_due_ = kNever;
  Edge key_due_ = kNever;
  std::array<Edge, RC1000_MAX_LANES> counter_due_{};
};

}  // namespace rc1000::fpga
