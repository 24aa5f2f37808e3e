#include "models/pci/arbiter.h"

#include <algorithm>

#include "models/base/kernel_time.h"
#include "models/pci/burst.h"

namespace rc1000::pci {

Edge Arbiter::request_edge(unsigned master) const {
  return std::max(clock_.edge_after(now()), masters_[master].ready);
}

Edge Arbiter::acquire(unsigned master) {
  Edge& request = masters_[master].request;
  request = request_edge(master);
  requested_.notify();

  Edge edge = 0;
  for (;;) {
    if (!owned_) {
      edge = std::max(request, free_);
      wait_until(clock_.time_of(edge));
      if (!owned_ && free_ > edge) continue;  // another master came and went meanwhile
      if (!owned_ && winner_at(edge) == master) break;
    }
    sc_core::wait(released_);
  }

  const bool grant_moves_now = parked_ != master && request >= free_;
  request = kNever;
  parked_ = master;
  owned_ = true;
  return grant_moves_now ? edge + 1 : edge;
}

void Arbiter::release(Edge last, Edge ready) {
  masters_[parked_].ready = ready;
  // A target that added a delay of its own has held the bus beyond `last`.
  free_ = std::max(last, clock_.edge_by(now())) + kTurnoverClocks;
  owned_ = false;
  released_.notify();
}

Edge Arbiter::rival() const {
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
