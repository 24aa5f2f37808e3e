// The timing of global and private memory: each multiprocessor's L1 cache and ports, the L2 cache,
// and the DRAM channels. It holds tags, and no data. Every launch starts with empty caches.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/gpu/fermi/card.h"
#include "models/gpu/fermi/counters.h"

namespace rc1000::fermi {

// Set-associative, with least-recently-used replacement.
class Cache {
 public:
  struct Entry {
    std::uint64_t line = UINT64_MAX;
    std::uint64_t last_use = 0;
    Cycles ready = 0;
    std::uint8_t valid = 0;  // a bit for each sector
    std::uint8_t dirty = 0;
  };

  Cache(std::uint64_t bytes, unsigned ways);

  Entry* find(std::uint64_t line);
  // Returns the line's entry, which has no valid sector if it is new.
  Entry& allocate(std::uint64_t line);

 private:
  Entry* set_of(std::uint64_t line);

  unsigned ways_;
  std::vector<Entry> entries_;
  std::uint64_t uses_ = 0;
};

class MemorySystem {
 public:
  // One pass of the load-store unit.
  struct Request {
    unsigned multiprocessor;
    std::uint64_t line;
    unsigned sectors;  // a bit for each
    Cycles now;        // when the warp became ready. Requests must be made in this order
    Cycles start;      // of the pass
    Counters& counters;
  };
  struct Reply {
    Cycles accepted;  // the load-store unit stalls until then
    Cycles done;
  };

  explicit MemorySystem(const Card& card);

  Reply load(const Request& request);
  Reply store(const Request& request);
  Reply store_private(const Request& request);
  Reply update_atomically(const Request& request, unsigned collisions);

  // When the last request has left its queue.
  Cycles drained() const;

 private:
  struct Port {
    Cache l1{kL1Bytes, kL1Ways};
    std::array<Cycles, kL1Misses> misses{};  // when each of the latest ends
    std::size_t oldest_miss = 0;
    Queue reads;
    Queue writes;
  };
  struct Channel {
    std::array<Queue, kSlicesInAChannel> slices;
    std::array<Queue, kSlicesInAChannel> atomic_units;
    Queue dram;
    // The controller reorders requests to avoid conflicts, so the latest rows count as open.
    Cache open_rows{kDramBanks * kLineBytes, kDramBanks};
  };

  Channel& channel_of(std::uint64_t line);
  // These return the time at which the request leaves its last queue, or at which its data is
  // ready.
  Cycles use(Queue& queue, Resource resource, Cycles service, const Request& request);
  Cycles read_dram(const Request& request, unsigned sectors);
  Cycles write_dram(const Request& request, unsigned sectors);
  Cycles read_l2(const Request& request, unsigned sectors);
  Cycles write_l2(const Request& request);

  Cycles sector_cycles_;
  std::vector<Port> ports_;
  Cache l2_;
  std::vector<Channel> channels_;
  Cycles drained_ = 0;
};

}  // namespace rc1000::fermi
