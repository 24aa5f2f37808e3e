// What the FPGA's socket runs: a datapath in the TLM shell, or a board design.
//
// It is plain C++ with no process of its own. The socket brings it up to the present, acts on its
// outputs, gives it the inputs, and asks when to come back.
#pragma once

#include <rc1000/card.h>

#include <array>
#include <cstdint>
#include <optional>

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

  // The first edge of one clock at which logic can act on what has changed in the other's domain:
  // at `time`, or after the memory edge `edge`.
  Edge into_core(Picoseconds time) const { return through_synchroniser(core.edge_after(time), 0); }
  Edge into_memory(Edge edge) const { return through_synchroniser(edge + 1, 1); }

 private:
  // With jitter, the flip-flops that sample at some edges settle to the old value.
  Edge through_synchroniser(Edge sampling, unsigned domain) const {
    const bool late =
        jitter.chance != 0 && design_file::jitter_applies(jitter, 2 * sampling + domain);
    return sampling + kSynchroniserStages + (late ? 1 : 0);
  }
};

// A reset lasts for at least this many edges of each clock.
inline constexpr Edge kResetEdges = 16;

// Logic that is not at rest is visited at each multiple of this many memory edges, with or without
// shortcuts. That bounds a stretch.
inline constexpr Edge kInspectionEdges = 4096;

inline Edge inspection_after(Edge edge) {
  return edge - edge % kInspectionEdges + kInspectionEdges;
}

// What the socket lends to its logic. It outlasts them all.
struct Context {
  const Clocks& clocks;
  std::array<Bank*, RC1000_CARD_BANKS> banks;
  Recorder& recorder;
  Probes& probes;
  rc1000_environment environment;
  bool shortcuts;
  bool fast = false;                // OpenSSL stands in for a datapath
  WrittenWords* written = nullptr;  // null if nobody keeps track
};

class Logic {
 public:
  struct Inputs {
    bool reset = true;  // while it is set, the ports offer nothing and the outputs are low
    std::optional<std::uint8_t> control;
    Cause control_cause;
    bool status_ready = false;
    unsigned bank_grant = 0;
    bool gpo = false;
  };
  // The transfers at one edge.
  struct Effects {
    bool control_taken = false;
    std::optional<std::uint8_t> status;
    Cause status_cause;
  };

  virtual ~Logic() = default;

  // Catches up with a time before the present, which must be before next_effect() too.
  virtual void run_through(Picoseconds time) = 0;
  // Catches up with the present, and reports what there is to report.
  virtual Effects step(Picoseconds now) = 0;
  // After step(), with the clocks as they now are. Every later edge samples these.
  virtual void drive(const Inputs& inputs, Picoseconds now) = 0;

  // With the present inputs, no output changes before this memory edge; kNever if none ever does.
  // The inputs are sure to hold through `steady_until`.
  virtual Edge next_effect(Picoseconds now, Picoseconds steady_until) = 0;

  virtual unsigned bank_request() const = 0;
  virtual Cause request_cause(unsigned bank) const = 0;
  virtual bool gpi() const = 0;

  virtual bool idle() const = 0;
  // A halted design does no more until it is loaded again.
  virtual bool halted() const = 0;
  virtual void halt(Picoseconds now) = 0;
  // Runs the RTL's final blocks, and reports any failure that has not been reported yet.
  virtual void finish() = 0;
};

}  // namespace rc1000::fpga
