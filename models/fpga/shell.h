// The shell round a datapath: it takes commands (shell_protocol.h), claims banks, runs the lanes,
// keeps the timers and sends status bytes. All of that is clocked by the memory clock.
//
// It is plain C++ with no process of its own. Whoever owns it sets the input pins, calls
// run_through(), and acts on the output pins.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "models/fpga/core_domain.h"
#include "models/fpga/lane.h"
#include "models/fpga/probes.h"

namespace rc1000::fpga {

class Shell {
 public:
  struct Inputs {
    std::optional<std::uint8_t> control;
    Cause control_cause;
    bool status_ready = false;
    unsigned bank_grant = 0;
  };
  // What happened at the last edge.
  struct Effects {
    bool control_taken = false;
    std::optional<std::uint8_t> status;
    Cause status_cause;
    bool lane_started = false;
    bool halted = false;  // the RTL was found to have failed
  };

  // Sampled at every edge after the time that the shell has reached.
  Inputs inputs;

  // `banks` has a port for each of the design's lanes.
  Shell(const Design& design, std::span<BankPort* const> banks, const Clocks& clocks,
        Picoseconds now, bool shortcuts, Probes& probes);

  const Instance& datapath() const { return core_.datapath(); }
  unsigned access_cycles() const { return access_cycles_; }
  unsigned bank_request() const { return waiting_ | working_; }
  // The command that started a lane, and so asks for its bank.
  const Cause& start_cause(unsigned lane) const { return start_causes_[lane]; }
  bool working() const { return working_ != 0; }

  // With the present inputs, no output changes before this memory edge; kNever if none ever does.
  Edge next_effect() const;

  // Catches up with `time`, which must not be later than next_effect().
  Effects run_through(Picoseconds time);

  // Stops every lane, and forgets the key, the settings, the timers and any half-sent command.
  void reset(Picoseconds now);

 private:
  struct Timer {
    Edge total = 0;
    Edge since = kNever;  // kNever while it is stopped

    Edge read(Edge edge) const { return total + (since != kNever ? edge - since : 0); }
    void run(bool on, Edge edge) { *this = {read(edge), on ? edge : kNever}; }
  };

  Effects step(Picoseconds time);
  void follow_lanes(Effects& effects);
  void run_timers();
  void inspect_datapath(Effects& effects, Picoseconds time);

  void take(std::uint8_t byte, Picoseconds now);
  // Each returns an error code, or 0.
  unsigned execute(std::span<const std::uint8_t> command, Picoseconds now);
  unsigned configure(unsigned& setting, unsigned value, bool valid);
  unsigned load_key(unsigned size, std::span<const std::uint8_t> key, Picoseconds now);
  unsigned arm(unsigned lane, std::span<const std::uint8_t> arguments, Picoseconds now);
  unsigned start(unsigned lanes);
  void identify();
  void read_timers();

  const Clocks& clocks_;
  bool shortcuts_;
  Track commands_;
  std::vector<Lane> lanes_;
  CoreDomain core_;
  Edge edge_;  // the last memory edge reached

  std::vector<std::uint8_t> command_;  // as far as it has come
  std::deque<std::uint8_t> reply_;     // no command is taken until this has gone out
  unsigned fifo_depth_ = 0;
  unsigned access_cycles_ = 0;
  bool has_key_ = false;
  bool halted_ = false;  // the RTL has failed
  bool awake_ = true;    // the datapath may be doing something

  // Masks of lanes, in the order in which a lane passes through them.
  unsigned armed_ = 0;
  unsigned waiting_ = 0;  // for its bank
  unsigned working_ = 0;
  unsigned finished_ = 0;  // and not yet announced
  std::array<std::uint32_t, RC1000_MAX_LANES> blocks_{};

  Picoseconds command_began_ = 0;
  Cause command_cause_;  // the latest command, or its first byte while the rest is to come
  Cause finish_cause_;   // the run that finished last
  std::array<Cause, RC1000_MAX_LANES> start_causes_;
  std::array<Cause, RC1000_MAX_LANES> runs_;

  Timer any_lane_timer_;
  std::array<Timer, RC1000_MAX_LANES> lane_timers_;
};

}  // namespace rc1000::fpga
