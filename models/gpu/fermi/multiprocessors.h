// An event model of the multiprocessors. It issues the instructions that warps have executed,
// through each multiprocessor's schedulers, scoreboards and functional units.
#pragma once

#include <cstdint>
#include <deque>
#include <queue>
#include <vector>

#include "models/gpu/fermi/card.h"
#include "models/gpu/fermi/counters.h"
#include "models/gpu/fermi/machine_code.h"
#include "models/gpu/fermi/memory_system.h"
#include "models/gpu/fermi/warp_trace.h"

namespace rc1000::fermi {

class Multiprocessors {
 public:
  struct Progress {
    Cycles time = 0;
    std::uint64_t work = 0;  // of the blocks that have been issued
  };

  Multiprocessors(const Card& card, const MachineCode& code, unsigned resident_groups,
                  unsigned group_warps);

  // Advances until a multiprocessor has room for the group, and starts it there.
  void dispatch(GroupTrace trace);
  // Advances until every group has finished.
  void drain();

  Progress progress() const { return {now_, work_}; }

  // By the index in MachineCode::lines.
  const std::vector<Counters>& lines() const { return lines_; }

 private:
  struct Multiprocessor {
    std::array<Queue, kSchedulers> schedulers;
    std::array<Queue, kLoadStoreUnit + 1> units;  // by Resource
    Queue launcher;
  };
  struct ResidentGroup {
    GroupTrace trace;
    unsigned running = 0;
    std::vector<std::uint32_t> at_barrier;
    Cycles latest = 0;  // arrival at the barrier, or exit
  };
  struct Pending {
    Cycles ready = 0;
    std::uint32_t line = 0;  // that computes it
  };
  struct ResidentWarp {
    std::uint32_t group = 0;
    unsigned multiprocessor = 0;
    unsigned scheduler = 0;
    const WarpTrace* trace = nullptr;
    std::size_t visit = 0;
    const Instruction* next = nullptr;  // null after the end of the trace
    const Instruction* last = nullptr;  // of the block
    std::vector<Pending> scoreboard;

    Cycles stores_done = 0;
  };
  // A warp can issue, or a group's place becomes vacant. The groups' numbers follow the warps'.
  using Wakeup = std::pair<Cycles, std::uint32_t>;

  void advance();
  void enter_block(ResidentWarp& warp);
  Pending operands_of(const ResidentWarp& warp) const;
  void skip_free_instructions(ResidentWarp& warp);
  void schedule(std::uint32_t number, Cycles earliest);
  void issue(std::uint32_t number);
  // These return the time at which the instruction has entered its unit.
  Cycles execute(ResidentWarp& warp, Cycles start);
  Cycles use_unit(const ResidentWarp& warp, Resource unit, Cycles service);
  Cycles access_memory(ResidentWarp& warp, Cycles start, Cycles& done);
  Cycles access_lines(ResidentWarp& warp, const WarpTrace::Access& access, Cycles start,
                      Cycles& done);
  void end_block(std::uint32_t number);
  void leave_block(ResidentWarp& warp);
  void finish_warp(ResidentWarp& warp, Cycles time);
  void release_if_complete(ResidentGroup& group);

  Card card_;
  const MachineCode& code_;
  MemorySystem memory_;
  std::vector<Multiprocessor> multiprocessors_;
  std::vector<ResidentGroup> groups_;
  std::vector<ResidentWarp> warps_;
  std::deque<std::uint32_t> vacant_;
  std::priority_queue<Wakeup, std::vector<Wakeup>, std::greater<>> wakeups_;
  std::vector<Counters> lines_;
  Cycles now_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace rc1000::fermi
