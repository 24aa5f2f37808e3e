// The PCI bus's central arbiter. It is round robin, arbitrates during the current transaction
// (hidden arbitration), and parks the bus on the last master.
//
// A request is sampled at the first edge after it is made, so the order in which the SystemC kernel
// runs two masters at one instant cannot decide between them.
#pragma once

#include <optional>
#include <systemc>
#include <vector>

#include "models/tlm/clock.h"

namespace rc1000::pci {

class Arbiter {
 public:
  explicit Arbiter(const Clock& clock) : clock_(clock) {}

  void set_master_count(unsigned count) { masters_.resize(count); }

  // The edge that samples a request which `master` makes at that time.
  Edge request_edge(unsigned master, Picoseconds time) const;

  // Blocks until `master` owns the bus. Returns the edge of its address phase, which is now, or one
  // clock later if GNT# must first move to this master. A master makes one request at a time.
  Edge acquire(unsigned master);

  // The edge at which a request sampled at `request` would be granted, if no master owns or
  // requests the bus.
  std::optional<Edge> uncontended_at(Edge request) const;
  // Has the same result as acquire(), without waiting. Valid only if no other master can make a
  // request before the edge that uncontended_at() returns.
  Edge take(unsigned master, Edge request);

  // `last` is the edge of the last data phase. The owner will not request the bus again before
  // `ready`.
  void release(Edge last, Edge ready);

  // The edge at which the owner loses GNT# to a waiting master, or kNever.
  Edge competing_request() const;
  const sc_core::sc_event& requested() const { return requested_; }

 private:
  struct Master {
    Edge request = kNever;
    Edge ready = 0;
  };

  unsigned winner_at(Edge edge) const;

  const Clock& clock_;
  std::vector<Master> masters_;
  unsigned parked_ = 0;  // the current owner, or else the last owner
  bool owned_ = false;
  Edge free_ = 0;  // the first edge at which an address phase may come
  sc_core::sc_event requested_;
  sc_core::sc_event released_;
};

}  // namespace rc1000::pci
