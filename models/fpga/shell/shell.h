// The shell, which is the logic around a datapath. It receives commands (shell_protocol.h),
// requests banks, runs the lanes (one stream of blocks for each SRAM bank), keeps the timers and
// sends status bytes. All of this runs on the memory clock.
//
// The model matches rtl/shell at every edge, which tests verify. It can predict the earliest change
// of its outputs, so it runs behind the SystemC kernel, and simulates past edges only when
// necessary.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "models/fpga/logic/logic.h"
#include "models/fpga/shell/engine.h"

namespace rc1000::fpga {

class Shell final : public Logic {
 public:
  // Starts in reset at `now`.
  Shell(const Design& design, const Context& context, Picoseconds now);

  void run_through(Picoseconds time) override;
  Effects step(Picoseconds now) override;
  void drive(const Inputs& inputs, Picoseconds now) override;
  Edge next_effect(Picoseconds now, Picoseconds steady_until) override;

  unsigned bank_request() const override { return waiting_ | working_; }
  Cause request_cause(unsigned bank) const override { return start_causes_[bank]; }
  bool gpi() const override { return working_ != 0; }

  bool idle() const override { return halted_ || (working_ == 0 && engine_->idle()); }
  bool halted() const override { return halted_; }
  void halt(Picoseconds now) override;
  void finish() override;

 private:
  struct Timer {
    Edge total = 0;
    Edge since = kNever;  // kNever while the timer is stopped

    Edge read(Edge edge) const { return total + (since != kNever ? edge - since : 0); }
    void run(bool on, Edge edge) { *this = {read(edge), on ? edge : kNever}; }
  };

  Edge next_busy_edge() const;
  Effects clock_control(Picoseconds now);
  void follow_lanes(unsigned starting);
  void check_input(unsigned lane) const;
  void check_ratings() const;
  void run_timers();
  void inspect_datapath(Picoseconds now);
  void stop_lanes(Picoseconds now);
  // Stops every lane, and clears the cipher key, the FIFO depth and access cycles, the timers and
  // any partly received command.
  void reset(Picoseconds now);

  // take() appends a control byte to the command. complete_command() executes and records the
  // command, and queues any error reply.
  void take(std::uint8_t byte, Picoseconds now);
  void complete_command(Picoseconds now);
  // Each returns an error code, or 0.
  unsigned execute(std::span<const std::uint8_t> command, Picoseconds now);
  unsigned configure(unsigned& setting, unsigned value, bool valid);
  unsigned load_key(unsigned size, std::span<const std::uint8_t> key, Picoseconds now);
  unsigned arm(unsigned lane, std::span<const std::uint8_t> arguments, Picoseconds now);
  unsigned start(unsigned lanes);
  void identify();
  void read_timers();

  const Context& context_;
  Track commands_;
  Design design_;
  std::unique_ptr<Engine> engine_;
  Edge edge_;  // the last memory edge reached
  Inputs inputs_;

  bool resetting_ = false;     // the core domain is still in reset
  Edge released_at_ = kNever;  // the first edge that sees the reset pin deasserted

  std::vector<std::uint8_t> command_;  // the bytes received so far
  std::uint64_t secret_bytes_ = 0;     // bit n is set if byte n of the command is secret
  bool command_complete_ = false;      // the command is executed at the next edge
  std::deque<std::uint8_t> reply_;     // no command is accepted until this has been sent
  unsigned fifo_depth_ = 0;
  unsigned access_cycles_ = 0;
  bool has_key_ = false;
  bool halted_ = false;  // the RTL has failed
  bool awake_ = true;    // the datapath may be busy

  // Masks of lanes, in the order in which a lane passes through them.
  unsigned armed_ = 0;
  unsigned waiting_ = 0;  // started, but the bank is not yet granted
  unsigned working_ = 0;
  unsigned finished_ = 0;  // finished, but not yet reported to the host
  std::array<std::uint32_t, RC1000_MAX_LANES> blocks_{};

  Picoseconds command_began_ = 0;
  Cause command_cause_;  // the latest command, or its first byte while it is incomplete
  Cause finish_cause_;   // the run that finished last
  std::array<Cause, RC1000_MAX_LANES> start_causes_;
  std::array<Cause, RC1000_MAX_LANES> runs_;

  Timer any_lane_timer_;
  std::array<Timer, RC1000_MAX_LANES> lane_timers_;
};

}  // namespace rc1000::fpga
