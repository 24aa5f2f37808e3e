// The interface through which the TLM shell (the model of the logic around a datapath) controls the
// datapath and its lanes, each of which streams one SRAM bank. CoreDomain implements it with the
// RTL, and FastEngine with OpenSSL (simulation.fidelity=fast).
#pragma once

#include <span>
#include <string>

#include "models/fpga/shell/lane.h"

namespace rc1000::fpga {

class Engine {
 public:
  virtual ~Engine() = default;

  // Messages to the core clock domain. Each is sent at `now`, which the engine must have reached.
  // Except for enter_reset(), the previous message must have been acknowledged.
  virtual void enter_reset(Picoseconds now) = 0;
  virtual void leave_reset(Picoseconds now) = 0;
  virtual void load_key(unsigned size, std::span<const std::uint8_t> key, Picoseconds now) = 0;
  virtual void load_counter(unsigned lane, std::span<const std::uint8_t> counter,
                            Picoseconds now) = 0;
  // The first memory edge that can act on the acknowledgement; kNever until the message has been
  // delivered.
  virtual Edge answered_at() const = 0;

  // See the corresponding members of Lane.
  virtual Cause start_lane(unsigned lane, const Lane::Job& job, Edge edge, const Cause& cause) = 0;
  virtual void stop_lanes(Picoseconds now) = 0;
  virtual bool running(unsigned lane) const = 0;
  virtual Edge earliest_finish(unsigned lane, Edge done) const = 0;

  // Simulates up to and including `time`.
  virtual void run_through(Picoseconds time) = 0;
  // Called when a clock's rate has changed at `now`, which the engine has reached.
  virtual void retuned(Picoseconds /*now*/) {}
  // True if no message is pending and further edges would not change the datapath's state.
  virtual bool idle() const = 0;

  // Describes the datapath's failure, or returns an empty string.
  virtual std::string failure() const = 0;
  // Stops the datapath permanently.
  virtual void halt() = 0;
  // Runs the RTL's final blocks.
  virtual void finish() {}
};

}  // namespace rc1000::fpga
