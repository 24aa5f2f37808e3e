// The core domain: the datapath, and what drives its ports.
//
// Resets, keys and counters come from the memory domain as messages, one at a time. Each crosses
// through a synchroniser, and so does the answer that it has been delivered. The datapath is
// clocked in stretches, each as long as its inputs are known to stay as they are.
#pragma once

#include <rc1000/design.h>

#include <span>
#include <string>

#include "models/fpga/lane.h"
#include "models/fpga/logic.h"

namespace rc1000::fpga {

class DatapathProbe;

class CoreDomain {
 public:
  // A datapath that lets this many edges pass without a transfer, though one is due, has failed.
  static constexpr Edge kPatience = 65536;

  // Starts in reset at `now`.
  CoreDomain(const Design& design, std::span<Lane> lanes, const Surroundings& surroundings,
             Picoseconds now);

  const rc1000_design& design() const { return datapath_.design(); }

  // Nothing is on its way to the datapath, and edges would change nothing in it.
  bool at_rest() const { return ports_.idle != 0 && message_ == Message::kNone; }

  // Each is sent at `now`, which the domain must have reached. All but the first need the answer to
  // the message before.
  void enter_reset(Picoseconds now) { send(Message::kEnterReset, now); }
  void leave_reset(Picoseconds now) { send(Message::kLeaveReset, now); }
  void load_key(unsigned size, std::span<const std::uint8_t> key, Picoseconds now);
  void load_counter(unsigned lane, std::span<const std::uint8_t> counter, Picoseconds now);
  // The first memory edge that can act on the answer; kNever until the message has been delivered.
  Edge answered_at() const { return answered_at_; }

  // A lane has started, so the datapath's time to answer begins again.
  void lane_started() { last_transfer_ = edge_; }

  // Runs the datapath and the lanes through every edge up to and at `time`. RTL that has failed
  // makes no more transfers.
  void run_through(Picoseconds time);

  // What has gone wrong with the datapath, or nothing. shell_checker.sv makes the same checks.
  std::string failure() const;
  void halt() { halted_ = true; }

 private:
  enum class Message { kNone, kEnterReset, kLeaveReset, kKey, kCounter };

  void send(Message message, Picoseconds now);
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
  DatapathProbe* probe_;  // null unless there is a waveform
  rc1000_datapath_ports ports_{.reset = 1};
  Edge edge_;  // the last one given
  Edge last_transfer_;

  Message message_ = Message::kNone;
  unsigned counter_lane_ = 0;
  Edge due_ = kNever;
  Edge answered_at_ = 0;

  unsigned overflowing_lanes_ = 0;  // they gave a block that they had not been given
  bool halted_ = false;
};

}  // namespace rc1000::fpga
