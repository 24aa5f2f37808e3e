// The interface to the logic that the Fpga module runs: a datapath in the TLM shell (the C++ model
// of the logic around a datapath), or a board design (RTL that drives the FPGA's pins directly).
//
// The logic is plain C++ with no SystemC process. The Fpga module advances it to the current time,
// applies its outputs, sets its inputs, and asks when its outputs can next change.
#pragma once

#include <rc1000/card.h>
#include <rc1000/regs/bridge.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "models/fpga/design_file/jitter.h"
#include "models/fpga/logic/design.h"
#include "models/tlm/clock.h"
#include "traces/recorder/recorder.h"

namespace rc1000 {
class WrittenWords;
}

namespace rc1000::fpga {

class Bank;
struct Probes;

inline constexpr Edge kSynchroniserStages = 2;

struct Clocks {
  Clock memory;
  Clock core;
  rc1000_jitter jitter{};

  // The first edge of one clock at which logic can act on a change in the other clock domain. The
  // change happens at `time`, or after the memory edge `edge`.
  Edge into_core(Picoseconds time) const { return through_synchroniser(core.edge_after(time), 0); }
  Edge into_memory(Edge edge) const { return through_synchroniser(edge + 1, 1); }

 private:
  // With jitter, the first flip-flop settles to the old value at some edges, which adds one cycle.
  Edge through_synchroniser(Edge sampling, unsigned domain) const {
    const bool late =
        jitter.probability != 0 && design_file::jitter_applies(jitter, 2 * sampling + domain);
    return sampling + kSynchroniserStages + (late ? 1 : 0);
  }
};

// A reset lasts for at least this many edges of each clock.
inline constexpr Edge kResetEdges = 16;

// Logic that is not idle is stepped at each multiple of this many memory edges, with or without
// shortcuts (the speed optimisations, such as skipping idle edges). This limits the length of a
// batch of cycles.
inline constexpr Edge kInspectionEdges = 4096;

inline Edge inspection_after(Edge edge) {
  return edge - edge % kInspectionEdges + kInspectionEdges;
}

// The resources that the Fpga module provides to its logic. They outlive every loaded design.
struct Context {
  const Clocks& clocks;
  std::array<Bank*, RC1000_CARD_BANKS> banks;
  Recorder& recorder;
  Probes& probes;
  rc1000_environment environment;
  bool shortcuts;
  bool fast = false;                    // OpenSSL replaces the datapath
  WrittenWords* written = nullptr;      // null if writes are not tracked
  std::string path = {};                // the FPGA's name in recordings
  std::uint16_t stall_probability = 0;  // on a bus design's buses, in units of 2^-16
};

// An access to one word of a bus design's register window.
struct WindowAccess {
  bool writes = false;
  bool is_bridge = false;  // it is to the bridge's registers, not to a slave
  std::uint32_t address = 0;
  unsigned enables = 0;
  std::uint32_t data = 0;
  Cause cause;

  // Whether it can make the design do something.
  bool is_command() const {
    return writes &&
           (!is_bridge || address == RC1000_BRIDGE_STREAM_START || address >= RC1000_BRIDGE_PORTS);
  }
};

class Logic {
 public:
  struct Inputs {
    bool reset = true;  // while set, the ports are inactive and the outputs are low
    std::optional<std::uint8_t> control;
    Cause control_cause;
    bool status_ready = false;
    unsigned bank_grant = 0;
    bool gpo = false;
    unsigned host_request = 0;  // these two are only for a bus design
    std::optional<WindowAccess> window;
  };
  // The transfers at one edge.
  struct Effects {
    bool control_taken = false;
    std::optional<std::uint8_t> status;
    Cause status_cause;
    std::optional<std::uint32_t> window_data;  // the access to the window has ended
  };

  virtual ~Logic() = default;

  // Advances to `time`, which must be before both the current time and next_effect().
  virtual void run_through(Picoseconds time) = 0;
  // Advances to the current time, reports any violations, and returns the transfers at this edge.
  virtual Effects step(Picoseconds now) = 0;
  // Sets the inputs that every later edge samples. Call it after step(), and after the clock rates
  // have been updated.
  virtual void drive(const Inputs& inputs, Picoseconds now) = 0;

  // Returns the first memory edge at which an output can change with the current inputs, or kNever.
  // The caller guarantees that the inputs stay constant through `steady_until`.
  virtual Edge next_effect(Picoseconds now, Picoseconds steady_until) = 0;

  virtual unsigned bank_request() const = 0;
  virtual Cause request_cause(unsigned bank) const = 0;
  virtual bool gpi() const = 0;

  virtual bool irq() const { return false; }

  virtual bool idle() const = 0;
  // Whether it is idle, or only answers reads.
  virtual bool is_quiet() const { return idle(); }
  // For hang reports. history() continues "the design NAME", or is empty.
  virtual std::string history() const { return {}; }
  virtual std::string explain_timeout(const WindowAccess& /*access*/) const { return {}; }
  // A halted design is not evaluated until it is loaded again.
  virtual bool halted() const = 0;
  virtual void halt(Picoseconds now) = 0;
  // Runs the RTL's final blocks, and reports any failure that has not been reported yet.
  virtual void finish() = 0;
};

}  // namespace rc1000::fpga
