// Round-robin arbitration for the PCI bus.
#include "models/pci/arbiter.h"

#include <algorithm>
#include <utility>

#include "models/pci/burst.h"
#include "models/tlm/kernel_time.h"

namespace rc1000::pci {

Edge Arbiter::request_edge(unsigned master, Picoseconds time) const {
  return std::max(clock_.edge_after(time), masters_[master].ready);
}

Edge Arbiter::acquire(unsigned master) {
  Edge& request = masters_[master].request;
  request = request_edge(master, now());
  requested_.notify();

  for (;;) {
    if (!owned_) {
      const Edge edge = std::max(request, free_);
      wait_until(clock_.time_of(edge));
      if (!owned_ && free_ > edge) continue;  // another master used the bus meanwhile
      if (!owned_ && winner_at(edge) == master) break;
    }
    sc_core::wait(released_);
  }
  return take(master, std::exchange(request, kNever));
}

std::optional<Edge> Arbiter::uncontended_at(Edge request) const {
  return !owned_ && competing_request() == kNever ? std::optional(std::max(request, free_))
                                                  : std::nullopt;
}

Edge Arbiter::take(unsigned master, Edge request) {
  const bool grant_moves_now = parked_ != master && request >= free_;
  parked_ = master;
  owned_ = true;
  return std::max(request, free_) + (grant_moves_now ? 1 : 0);
}

void Arbiter::release(Edge last, Edge ready) {
  masters_[parked_].ready = ready;
  // A target that added a delay of its own has held the bus beyond `last`.
  free_ = std::max(last, clock_.edge_by(now())) + kTurnoverClocks;
  owned_ = false;
  released_.notify();
}

Edge Arbiter::competing_request() const {
  return std::ranges::min(masters_, {}, &Master::request).request;
}

unsigned Arbiter::winner_at(Edge edge) const {
  unsigned master = parked_;
  do {
    master = (master + 1) % masters_.size();
  } while (masters_[master].request > edge);
  return master;
}

}  // namespace rc1000::pci
