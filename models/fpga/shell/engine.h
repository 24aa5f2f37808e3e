// What the TLM shell commands: the lanes, and whatever turns their blocks into others.
#pragma once

#include <span>
#include <string>

#include "models/fpga/shell/lane.h"

namespace rc1000::fpga {

class Engine {
 public:
  virtual ~Engine() = default;

  // Messages to the core domain. Each is sent at `now`, which the engine must have reached. All but
  // the first need the answer to the message before.
  virtual void enter_reset(Picoseconds now) = 0;
  virtual void leave_reset(Picoseconds now) = 0;
  virtual void load_key(unsigned size, std::span<const std::uint8_t> key, Picoseconds now) = 0;
  virtual void load_counter(unsigned lane, std::span<const std::uint8_t> counter,
                            Picoseconds now) = 0;
  // The first memory edge that can act on the answer; kNever until the message has been delivered.
  virtual Edge answered_at() const = 0;

  // As the members of Lane.
  virtual Cause start_lane(unsigned lane, const Lane::Job& job, Edge edge, const Cause& cause) = 0;
  virtual void stop_lanes(Picoseconds now) = 0;
  virtual bool running(unsigned lane) const = 0;
  virtual Edge earliest_finish(unsigned lane, Edge done) const = 0;

  // Does all that happens up to and at `time`.
  virtual void run_through(Picoseconds time) = 0;
  // A clock has been given another rate at `now`, which the engine has reached.
  virtual void retuned(Picoseconds /*now*/) {}
  // Nothing is on its way to the datapath, and edges would change nothing in it.
  virtual bool idle() const = 0;

  // What has gone wrong with the datapath, or nothing.
  virtual std::string failure() const = 0;
  virtual void halt() = 0;
  // Runs the RTL's final blocks.
  virtual void finish() {}
};

}  // namespace rc1000::fpga
