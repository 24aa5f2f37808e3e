// The core clock domain: the datapath, and the lanes and messages that drive its ports. A lane
// streams the blocks of one SRAM bank through the datapath.
//
// Resets, cipher keys and CTR-mode counters come from the memory clock domain as messages, one at a
// time. Each message and its acknowledgement pass through a synchroniser. The datapath is clocked
// in batches of cycles, each as long as its inputs are known to be constant.
#pragma once

#include <rc1000/design.h>

#include <span>
#include <string>
#include <vector>

#include "models/fpga/logic/logic.h"
#include "models/fpga/shell/engine.h"

namespace rc1000::fpga {

class DatapathProbe;

class CoreDomain final : public Engine {
 public:
  // The datapath has failed if an expected transfer does not occur within this many edges.
  static constexpr Edge kTimeoutEdges = 65536;

  // Starts in reset at `now`.
  CoreDomain(const Design& design, const Context& context, Picoseconds now);

  void enter_reset(Picoseconds now) override { send(Message::kEnterReset, now); }
  void leave_reset(Picoseconds now) override { send(Message::kLeaveReset, now); }
  void load_key(unsigned size, std::span<const std::uint8_t> key, Picoseconds now) override;
  void load_counter(unsigned lane, std::span<const std::uint8_t> counter, Picoseconds now) override;
  Edge answered_at() const override { return answered_at_; }

  Cause start_lane(unsigned lane, const Lane::Job& job, Edge edge, const Cause& cause) override;
  void stop_lanes(Picoseconds now) override;
  bool running(unsigned lane) const override { return lanes_[lane].running(); }
  Edge earliest_finish(unsigned lane, Edge done) const override {
    return lanes_[lane].earliest_finish(done);
  }

  // RTL that has failed makes no more transfers.
  void run_through(Picoseconds time) override;
  bool idle() const override { return ports_.idle != 0 && message_ == Message::kNone; }

  // shell_checker.sv makes the same checks.
  std::string failure() const override;
  void halt() override { halted_ = true; }
  void finish() override { datapath_.finish(); }

 private:
  enum class Message { kNone, kEnterReset, kLeaveReset, kKey, kCounter };

  void send(Message message, Picoseconds now);
  Edge drive_inputs();
  void drive_streams(unsigned number, Edge& change);
  void take_outputs(Edge memory_edge, Picoseconds time);
  void advance_lanes(Edge memory_edge);
  // Returns whether a change that is due at the edge `due` is visible at the next edge. If not,
  // lowers `change` to `due`.
  bool arrived(Edge due, Edge& change) const;

  Instance datapath_;
  std::vector<Lane> lanes_;
  const Clocks& clocks_;
  bool shortcuts_;
  DatapathProbe* probe_;  // null unless there is a waveform
  rc1000_datapath_ports ports_{.reset = 1};
  Edge edge_;  // the last edge that was run
  Edge last_transfer_;

  Message message_ = Message::kNone;
  bool was_sent_key_ = false;
  unsigned counter_lane_ = 0;
  Edge due_ = kNever;
  Edge answered_at_ = 0;

  unsigned overflowing_lanes_ = 0;  // lanes that output more blocks than they received
  bool halted_ = false;
};

}  // namespace rc1000::fpga
