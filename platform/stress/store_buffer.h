// Lets a thread's stores to coherent memory reach the devices out of order, as the schedule says.
//
// The simulator does not see stores. So it copies the memory when the program's code resumes, and
// compares it at the next call: the words that differ were stored with no barrier between them. For
// a while, a DMA then reads the old value of some of those words. A call that orders stores waits
// until that time is over.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "platform/checker/mapping_table.h"
#include "platform/stress/preemption.h"

namespace rc1000::platform {

class StoreBuffer {
 public:
  StoreBuffer(const Nodes& nodes, const std::deque<MappingTable>& mappings, Preemption& preemption);

  // The program's code is about to run, and has just stopped for a call.
  void resuming(const Caller& caller);
  void stopped();
  // A thread or a handler has returned, so no call follows its last stores.
  void returned() { running_ = nullptr; }
  // Blocks.
  void before_call(const Call& call);

 private:
  struct Copy {
    const std::uint8_t* memory;
    Cause allocated;
    std::vector<std::uint8_t> bytes;
  };
  struct Store {
    const std::uint8_t* word;
    std::uint32_t before;
    std::size_t offset;  // in its allocation
    Cause allocated;
  };
  struct Delayed {
    Perturbation chosen;
    const Caller* owner;
    Picoseconds start;
    Picoseconds end;
    std::string which;  // as in "2 of the 5 words that main stored"
    std::map<const std::uint8_t*, std::uint32_t> words;
  };

  void delay_some(const std::vector<Store>& stores, const Perturbation& chosen, const Call& call);
  void drain(const Call& call);
  void explain(const Delayed& delayed) const;
  void patch(std::span<const std::uint8_t> memory, std::uint8_t* read);

  Schedule& schedule_ = Schedule::instance();
  const std::deque<MappingTable>& mappings_;
  Preemption& preemption_;
  std::vector<Copy> copies_;
  const Caller* running_ = nullptr;
  std::map<const Caller*, std::vector<Store>> stores_;  // from stopped() to before_call()
  std::optional<Delayed> delayed_;
  sc_core::sc_event expired_;  // no burst is merged across it
};

}  // namespace rc1000::platform
