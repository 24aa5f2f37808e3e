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
constexpr std::uint64_t kMaxStepsInARun = 4 << 20;
constexpr std::uint64_t kMinStepsOfAWarp = 2048;
constexpr std::uint64_t kFewTimedSteps = 1 << 20;
constexpr std::uint64_t kMaxTimedSteps = 16 << 20;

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
        options_(options),
        code_(lower(grid.kernel, register_limit(grid.launch))),
        timing_{.occupancy = occupancy_of(grid, code_)},
        wave_(std::uint64_t{card.multiprocessors} * timing_.occupancy.groups),
        groups_(std::min(grid.launch.group_count(), options.executed_groups)),
        executor_(grid, {wave_, options.threads, options.tick}),
        model_(card, code_, timing_.occupancy.groups, grid.launch.group_warps()) {}

  TimedLaunch run() {
    const std::uint64_t length = kWavesInARun * wave_;
    const std::uint64_t stratum =
        options_.times_every_group ? length : std::max(length, divide_up(groups_, kMaxRuns));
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
  bool is_worth_timing(std::uint64_t stratum, std::uint64_t strata) {
    if (options_.times_every_group) return true;
    if (recorded_steps_ > kMaxTimedSteps * stratum / strata) return false;
    if (recorded_steps_ < kFewTimedSteps * stratum / strata) return true;
    const simt::Effects& effects = executor_.effects();
    return effects.least_group_steps != effects.most_group_steps ||
           stratum % divide_up(strata, kUniformRuns) == 0;
  }

  void time_groups(std::uint64_t first, std::uint64_t end) {
    const unsigned warps = grid_.launch.group_warps();
    const std::uint64_t capacity =
        options_.times_every_group
            ? UINT64_MAX
            : std::max(kMinStepsOfAWarp,
                       kMaxStepsInARun / warps / std::min(groups_, kWavesInARun * wave_));
    std::vector<GroupTrace> traces(end - first, GroupTrace(warps, WarpTrace(grid_, capacity)));
    executor_.run_until(
        end, [&](std::uint64_t group, unsigned warp) { return &traces[group - first][warp]; });
    for (GroupTrace& trace : traces) {
      if (trace.front().executed_steps == 0) return;  // the launch has halted
      for (const WarpTrace& warp : trace) recorded_steps_ += warp.recorded_steps;
      model_.dispatch(std::move(trace));
      if (timing_.timed_groups++ == wave_) first_replacement_ = model_.progress();
    }
  }

  void estimate() {
    if (recorded_steps_ == 0) return;
    const Multiprocessors::Progress last_dispatch = model_.progress();
    model_.drain();
    const Multiprocessors::Progress end = model_.progress();
    // While groups replace each other, the rate includes neither the launch's start nor its tail.
    double cycles_per_step = end.time / static_cast<double>(end.steps);
    if (timing_.timed_groups > 3 * wave_ &&
        last_dispatch.steps - first_replacement_.steps > end.steps / 3) {
      cycles_per_step = (last_dispatch.time - first_replacement_.time) /
                        static_cast<double>(last_dispatch.steps - first_replacement_.steps);
    }
    const double steps = static_cast<double>(executor_.effects().steps) *
                         static_cast<double>(grid_.launch.group_count()) /
                         static_cast<double>(groups_);
    const auto timed_steps = static_cast<double>(end.steps);
    timing_.cycles =
        std::max(end.time + (steps - timed_steps) * cycles_per_step, model_.latest_warp_end());
    Counters total;
    for (std::size_t i = 0; i < code_.lines.size(); ++i) {
      Counters counters = model_.lines()[i];
      for (double& count : counters.events) count *= steps / timed_steps;
      for (double& busy : counters.busy) busy *= steps / timed_steps;
      timing_.lines.push_back({code_.lines[i], counters});
      total.add(counters);
    }
    // The estimate from a sample must not exceed the rate of any resource.
    for (std::size_t i = 0; i < kResources; ++i) {
      timing_.cycles = std::max(timing_.cycles, busy_cycles(total, static_cast<Resource>(i), card_,
                                                            grid_.launch.group_count()));
    }
  }

  const Card& card_;
  const simt::Grid& grid_;
  const RunOptions& options_;
  MachineCode code_;
  LaunchTiming timing_;
  std::uint64_t wave_;
  std::uint64_t groups_;
  simt::Executor executor_;
  Multiprocessors model_;
  std::uint64_t recorded_steps_ = 0;
  Multiprocessors::Progress first_replacement_;
};

}  // namespace

TimedLaunch run_launch(const Card& card, const simt::Grid& grid, const RunOptions& options) {
  return Sampler(card, grid, options).run();
}

}  // namespace rc1000::fermi
