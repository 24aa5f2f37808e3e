#include "models/gpu/fermi/timed_launch.h"

#include "base/ratio.h"
#include "models/gpu/fermi/multiprocessors.h"
#include "models/gpu/simt/executor.h"

namespace rc1000::fermi {
namespace {

// A wave is as many groups as are resident at once.
constexpr std::uint64_t kWavesInARun = 2;
constexpr std::uint64_t kMaxRuns = 16;
constexpr std::uint64_t kUniformRuns =
    4;  // are enough if all groups execute equally many instructions
// Sizes of traces, in instructions and cache lines.
constexpr std::uint64_t kMaxRunSize = 12 << 20;
constexpr std::uint64_t kSmallSample = 1 << 20;
constexpr std::uint64_t kLargeSample = 20 << 20;
constexpr std::uint64_t kLongWarpSample = 1 << 17;
// In units of work.
constexpr std::uint64_t kShortWarp = 4096;
constexpr std::uint64_t kLongWarpFactor = 4;

// A kernel that could not otherwise run in such large groups is compiled with fewer registers.
unsigned register_limit(const simt::Launch& launch) {
  const unsigned for_a_warp =
      kRegisterFile / launch.group_warps() / kRegisterAllocation * kRegisterAllocation;
  return std::min(kMaxRegisters, for_a_warp / simt::kLanes);
}

Occupancy occupancy_of(const simt::Grid& grid, const MachineCode& code) {
  const unsigned warps = grid.launch.group_warps();
  const unsigned registers =
      divide_up(code.registers * simt::kLanes, kRegisterAllocation) * kRegisterAllocation;
  const std::pair<unsigned, const char*> limits[] = {
      {kMaxWarps / warps, "warps"},
      {kMaxGroups, "work-groups"},
      {kRegisterFile / registers / warps, "registers"},
      {simt::kMaxSharedBytes / std::max(grid.space.shared_bytes(), 1U), "local memory"}};
  const auto [groups, limit] =
      *std::ranges::min_element(limits, {}, &std::pair<unsigned, const char*>::first);
  return {groups, limit, code.registers, code.spilled_registers};
}

class Sampler {
 public:
  Sampler(const Card& card, const simt::Grid& grid, const RunOptions& options)
      : card_(card),
        grid_(grid),

        code_(lower(grid.kernel, register_limit(grid.launch))),
        timing_{.occupancy = occupancy_of(grid, code_)},
        wave_(std::uint64_t{card.multiprocessors} * timing_.occupancy.groups),
        groups_(std::min(grid.launch.group_count(), options.executed_groups)),
        executor_(grid,
                  {wave_, options.threads, options.tick, [this] { return observe_long_warp(); }}),
        model_(card, code_, timing_.occupancy.groups, grid.launch.group_warps()),
        traces_(grid, kMaxRunSize) {}

  TimedLaunch run() {
    const std::uint64_t length = kWavesInARun * wave_;
    const std::uint64_t stratum = std::max(length, divide_up(groups_, kMaxRuns));
    const std::uint64_t strata = divide_up(groups_, stratum);
    for (std::uint64_t i = 0; i < strata && !executor_.has_halted(); ++i) {
      // Offsets by the golden ratio do not coincide with any period of the grid.
      constexpr std::uint64_t kGoldenRatio = 40503;  // of 2^16
      const std::uint64_t slack =
          std::max(length, std::min(stratum, groups_ - i * stratum)) - length;
      const std::uint64_t first = i * stratum + (slack * (i * kGoldenRatio & 0xFFFF) >> 16);
      if (i > 0 && !is_worth_timing(i, strata)) continue;
      executor_.run_until(first);
      time_groups(first, std::min(first + length, groups_));
    }
    executor_.run_until(groups_);
    estimate();

    const simt::Effects& effects = executor_.effects();
    return {std::move(timing_), executor_.has_halted(), executor_.is_idempotent(),
            effects.violations, effects.printed};
  }

 private:
  bool is_worth_timing(std::uint64_t stratum, std::uint64_t strata) const {
    if (sample_size_ > kLargeSample * stratum / strata) return false;
    const simt::Workload& workload = executor_.effects().workload;
    return sample_size_ < kSmallSample * stratum / strata || workload.least != workload.most ||
           stratum % divide_up(strata, kUniformRuns) == 0;
  }

  void time_groups(std::uint64_t first, std::uint64_t end) {
    traces_.reset(end - first);
    executor_.run_until(end, [&](std::uint64_t group, unsigned warp) {
      return &traces_.groups[group - first][warp];
    });
    sample_size_ += traces_.size;
    for (GroupTrace& trace : traces_.groups) {
      if (!trace.front().has_finished) return;  // the launch has halted
      const WarpTrace& longest = *std::ranges::max_element(trace, {}, &WarpTrace::recorded_work);
      if (!longest_warp_ || longest.recorded_work > longest_warp_->recorded_work)
        longest_warp_ = longest;
      model_.dispatch(std::move(trace));
      if (timing_.timed_groups++ == wave_) first_replacement_ = model_.progress();
    }
    if (first == 0)
      executor_.watch_long_warps(std::max(
          kShortWarp, kLongWarpFactor * executor_.effects().workload.latest.rbegin()->first));
  }

  // A warp that is much longer than all before it may run other code, so the rest of it is
  // recorded.
  simt::WarpObserver* observe_long_warp() {
    const std::uint64_t work = executor_.effects().long_warp;
    executor_.watch_long_warps(kLongWarpFactor * work);
    TraceSet& traces = long_warps_.try_emplace(work, grid_, kLongWarpSample).first->second;
    traces.reset(1);
    return &traces.groups[0][0];
  }

  Cycles cycles_for_each_work(const WarpTrace& warp) const {
    Multiprocessors alone(card_, code_, 1, 1);
    alone.dispatch({warp});
    alone.drain();
    return alone.progress().time / static_cast<double>(alone.progress().work);
  }

  void estimate() {
    if (timing_.timed_groups == 0) return;
    const Multiprocessors::Progress last_dispatch = model_.progress();
    model_.drain();
    const Multiprocessors::Progress end = model_.progress();
    const std::uint64_t all_groups = grid_.launch.group_count();
    const std::uint64_t executed = executor_.effects().workload.total;
    const double work = static_cast<double>(executed) * static_cast<double>(all_groups) /
                        static_cast<double>(groups_);
    const double scale = work / static_cast<double>(end.work);
    Counters total;
    for (std::size_t i = 0; i < code_.lines.size(); ++i) {
      Counters counters = model_.lines()[i];
      for (double& count : counters.events) count *= scale;
      for (double& busy : counters.busy) busy *= scale;
      timing_.lines.push_back({code_.lines[i], counters});
      total.add(counters);
    }
    timing_.cycles = end.time * scale;
    if (end.work == executed && groups_ == all_groups) return;  // everything was timed

    // While groups replace each other, the rate includes neither the launch's start nor its tail.
    if (timing_.timed_groups < all_groups && last_dispatch.work > 0) {
      const bool is_long =
          timing_.timed_groups > 3 * wave_ && last_dispatch.work > 2 * first_replacement_.work;
      const Multiprocessors::Progress from =
          is_long ? first_replacement_ : Multiprocessors::Progress{};
      timing_.cycles = last_dispatch.time + (work - static_cast<double>(last_dispatch.work)) *
                                                (last_dispatch.time - from.time) /
                                                static_cast<double>(last_dispatch.work - from.work);
    }
    timing_.cycles = std::max(timing_.cycles, latest_group_end(total, work));
    for (std::size_t i = 0; i < kResources; ++i)
      timing_.cycles =
          std::max(timing_.cycles, busy_cycles(total, static_cast<Resource>(i), card_, all_groups));
  }

  // A long group ends after the others, whether or not it was timed. It takes at least the time of
  // its longest warp alone, and that of its work on one multiprocessor.
  Cycles latest_group_end(const Counters& total, double work) const {
    // By the least work of the warps to which they apply.
    std::map<std::uint64_t, Cycles> rates{{0, cycles_for_each_work(*longest_warp_)}};
    for (const auto& [least, traces] : long_warps_) {
      if (traces.groups[0][0].recorded_work > kShortWarp / 2)
        rates[least] = cycles_for_each_work(traces.groups[0][0]);
    }
    double group_cycles = 0;
    for (std::size_t i = 0; i < kL2Slices; ++i)
      group_cycles =
          std::max(group_cycles, busy_cycles(total, static_cast<Resource>(i), card_, 1) / work);

    Cycles latest = 0;
    const auto all_groups = static_cast<double>(grid_.launch.group_count());
    for (const auto& [length, group] : executor_.effects().workload.latest) {
      const Cycles warp_cycles = std::prev(rates.upper_bound(group.longest_warp))->second;
      // It starts when this share of the groups has finished.
      const double earlier =
          std::max(0.0, 1 - static_cast<double>(groups_ - group.index + wave_) / all_groups);
      latest = std::max(latest, earlier * timing_.cycles +
                                    std::max(static_cast<double>(group.longest_warp) * warp_cycles,
                                             static_cast<double>(group.work) * group_cycles));
    }
    return latest;
  }

  const Card& card_;
  const simt::Grid& grid_;

  MachineCode code_;
  LaunchTiming timing_;
  std::uint64_t wave_;
  std::uint64_t groups_;
  simt::Executor executor_;
  Multiprocessors model_;
  TraceSet traces_;
  std::uint64_t sample_size_ = 0;
  std::optional<WarpTrace> longest_warp_;  // of the sample
  std::map<std::uint64_t, TraceSet> long_warps_;
  Multiprocessors::Progress first_replacement_;
};

}  // namespace

TimedLaunch run_launch(const Card& card, const simt::Grid& grid, const RunOptions& options) {
  return Sampler(card, grid, options).run();
}

}  // namespace rc1000::fermi
