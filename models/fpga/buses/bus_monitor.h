// Checks and records one bus of a design. This base class has the rules of a handshake, and a
// derived class has those of its protocol.
//
// The RTL runs ahead of the SystemC kernel. So every time is passed in, and violations are queued.
#pragma once

#include <rc1000/design.h>

#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "models/fpga/buses/channel.h"
#include "traces/recorder/recorder.h"

namespace rc1000::fpga {

class BusMonitor;

// What the monitors of one design share.
struct BusState {
  struct Activity {
    const BusMonitor* bus = nullptr;
    const char* what = "";  // such as "a write on"
    Picoseconds time = 0;
  };

  Recorder& recorder;
  std::string path;  // of the FPGA
  Cause access;      // the host's latest access to the window
  Cause last_write;  // which is taken to be the cause of the design's own transactions
  Activity latest;   // apart from the host's reads
  std::vector<std::pair<Violation, Picoseconds>> violations;
};

class BusMonitor {
 public:
  BusMonitor(const Interfaces::Bus& bus, BusState& state);
  virtual ~BusMonitor() = default;

  const Interfaces::Bus& bus() const { return bus_; }

  void sample(unsigned number, const rc1000_bus_sample& sample);
  // Records whatever has been transferred and is not yet in the trace.
  virtual void flush() {}
  // Adds a sentence for each transfer or response that has not happened.
  virtual void describe_waits(std::vector<std::string>& sentences) const;

 protected:
  // The beats of one transaction. They are kept only if there is a trace.
  struct Beats {
    void add(const BusChannel& channel, Role role, unsigned lanes, bool keeps_all);

    std::vector<std::uint8_t> data;
    std::vector<std::pair<std::string, unsigned>> enables;  // each value, and its repeats
  };
  struct Transaction {
    bool writes = false;
    std::uint64_t address = 0;  // in bytes
    Picoseconds start = 0;
    Cause cause;
    Beats beats;
    Details details;
  };

  // The channel holds the new sample in offered() and transferred(), and the previous one in
  // may_drop() and stays().
  virtual void offered(const BusChannel& /*channel*/) {}
  virtual void transferred(const BusChannel& channel) = 0;
  virtual bool may_drop(const BusChannel& /*channel*/, const BusChannel& /*next*/) { return false; }
  virtual void stays(const BusChannel& /*channel*/, const BusChannel& /*next*/) {}

  // Starts a transaction at the channel's address. It reports a master's address outside the banks.
  Transaction begin(const BusChannel& channel, bool writes);
  void record(Transaction transaction, const char* name);
  // Each `check` is reported once for each port until the next reset.
  void flag(Rule rule, const std::string& port, const char* check, std::string message,
            std::string fix);
  void flag_error_response(const Transaction& transaction, const std::string& port,
                           std::string_view response);
  std::string describe(const Transaction& transaction) const;
  bool is_slave() const { return bus_.window_bytes != 0; }
  Cause cause() const { return is_slave() ? state_.access : state_.last_write; }

  const Interfaces::Bus& bus_;
  BusState& state_;
  Track track_;
  std::vector<BusChannel> channels_;
  Picoseconds time_ = 0;  // of the sample

 private:
  void check_stall(const BusChannel& channel, const rc1000_bus_sample& sample);
  bool is_secret() const { return cause().is_secret || state_.recorder.redacts_data(); }

  std::set<std::pair<std::string, const char*>> reported_;
};

std::unique_ptr<BusMonitor> make_axi_monitor(const Interfaces::Bus& bus, BusState& state);
std::unique_ptr<BusMonitor> make_stream_monitor(const Interfaces::Bus& bus, BusState& state);
// For Wishbone and APB.
std::unique_ptr<BusMonitor> make_cycle_monitor(const Interfaces::Bus& bus, BusState& state);

}  // namespace rc1000::fpga
