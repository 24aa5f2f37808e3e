#include "models/gpu/simt/executor.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "base/ratio.h"
#include "models/gpu/simt/memory_instructions.h"

namespace rc1000::simt {
namespace {

// A thread's share of one round. It is long enough to hide the thread's start, and it bounds the
// stores that a speculation buffers.
constexpr std::uint64_t kStepsInARound = 1 << 19;
constexpr unsigned kMaxFailedSpeculations = 8;
// A group that does not finish within this may be waiting for a later one.
constexpr std::uint64_t kStepsBeforeNextGroup = 1 << 16;

}  // namespace

struct Executor::Speculation {
  explicit Speculation(const Grid& grid) : group(grid, effects) {}

  Effects effects;
  Group group;
  bool has_finished = false;
};

Executor::Executor(const Grid& grid, Options options) : grid_(grid), options_(std::move(options)) {
  effects_.observe_long_warp = options_.observe_long_warp;
  effects_.footprints.resize(grid.space.regions().size());
  if (grid.kernel.communicates || grid.space.has_aliases()) options_.threads = 1;
  if (!grid.kernel.communicates) options_.resident_groups = 1;
  // The user's program may have changed the rounding mode, or may flush subnormal numbers to zero.
  std::fegetenv(&callers_environment_);
  std::fesetenv(FE_DFL_ENV);
}

Executor::~Executor() {
  std::fesetenv(&callers_environment_);
}

void Executor::run_until(std::uint64_t end, const Observers& observers) {
  if (has_halted_) return;
  try {
    if (!observers && next_ == 0)
      run_in_order(std::min<std::uint64_t>(end, options_.resident_groups), {});
    while (!observers && options_.threads > 1 && next_ + 1 < end &&
           (end - next_) * (effects_.steps / next_) > kStepsInARound / 8) {
      run_in_parallel(end);
    }
    run_in_order(end, observers);
  } catch (const Halt&) {
    has_halted_ = true;
  }
}

void Executor::run_in_order(std::uint64_t end, const Observers& observers) {
  std::size_t running = 0;  // the first members of groups_
  std::uint64_t last_start = effects_.steps;
  std::uint64_t last_finish = effects_.steps;
  while (next_ < end || running > 0) {
    if (next_ < end && running < options_.resident_groups &&
        (running == 0 || effects_.steps - last_start > kStepsBeforeNextGroup)) {
      if (running == groups_.size()) groups_.push_back(std::make_unique<Group>(grid_, effects_));
      std::function<WarpObserver*(unsigned)> observer_of;
      if (observers) observer_of = [&](unsigned warp) { return observers(next_, warp); };
      groups_[running++]->start(next_, observer_of);
      ++next_;
      last_start = effects_.steps;
    }
    for (std::size_t i = 0; i < running; ++i) {
      if (!groups_[i]->advance()) continue;
      std::swap(groups_[i], groups_[--running]);
      last_finish = effects_.steps;
    }
    if (effects_.steps - last_finish > grid_.limits.instructions) groups_.front()->report_endless();
    if (effects_.steps >= next_tick_ && options_.tick) {
      next_tick_ = effects_.steps + kStepsInARound;
      options_.tick();
    }
  }
}

void Executor::run_in_parallel(std::uint64_t end) {
  const std::uint64_t first = next_;
  const std::uint64_t share = std::min(divide_up(end - first, options_.threads),
                                       divide_up(kStepsInARound, effects_.steps / next_));
  const auto end_of = [&](std::size_t thread) {
    return std::min(end, first + (thread + 1) * share);
  };
  const std::size_t helpers =
      std::min<std::size_t>(options_.threads, divide_up(end - first, share)) - 1;
  while (speculations_.size() < helpers)
    speculations_.push_back(std::make_unique<Speculation>(grid_));

  // Only this round's writes can conflict with a speculation.
  std::vector<Extent> earlier;
  earlier.reserve(effects_.footprints.size());
  for (Effects::Footprint& footprint : effects_.footprints)
    earlier.push_back(std::exchange(footprint.written, {}));
  {
    std::vector<std::jthread> threads;
    threads.reserve(helpers);
    for (std::size_t i = 0; i < helpers; ++i)
      threads.emplace_back([&, i, long_warp = effects_.long_warp] {
        speculate(*speculations_[i], end_of(i), end_of(i + 1), long_warp);
      });
    run_in_order(end_of(0), {});
  }
  std::vector<Extent> written;
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    written.push_back(effects_.footprints[i].written);
    effects_.footprints[i].written.include(earlier[i]);
  }
  for (std::size_t i = 0; i < helpers; ++i) {
    if (!accept(*speculations_[i], written)) {
      if (++failed_speculations_ == kMaxFailedSpeculations) options_.threads = 1;
      return;
    }
    next_ = end_of(i + 1);
  }
}

void Executor::speculate(Speculation& speculation, std::uint64_t first, std::uint64_t end,
                         std::uint64_t long_warp) const {
  Effects& effects = speculation.effects;
  effects.pending.clear();
  effects = {.footprints = std::vector<Effects::Footprint>(grid_.space.regions().size()),
             .long_warp = long_warp,
             .is_speculative = true,
             .pending = std::move(effects.pending)};
  speculation.has_finished = false;
  try {
    for (std::uint64_t index = first; index < end; ++index) {
      const std::uint64_t limit = effects.steps + grid_.limits.instructions;
      speculation.group.start(index);
      while (!speculation.group.advance()) {
        if (effects.steps > limit) return;
      }
    }
    speculation.has_finished = true;
  } catch (const Halt&) {
    return;  // the groups run again in order, which reports any violation
  } catch (const std::bad_alloc&) {
    return;
  }
}

bool Executor::accept(const Speculation& speculation, std::vector<Extent>& written) {
  const Effects& effects = speculation.effects;
  if (!speculation.has_finished) return false;
  for (std::size_t i = 0; i < written.size(); ++i) {
    if (effects.footprints[i].read.overlaps(written[i])) return false;
  }
  for (std::size_t i = 0; i < written.size(); ++i) {
    written[i].include(effects.footprints[i].written);
    effects_.footprints[i].written.include(effects.footprints[i].written);
    effects_.footprints[i].read.include(effects.footprints[i].read);
  }
  std::ranges::for_each(effects.pending, commit);
  effects_.steps += effects.steps;
  effects_.workload.add(effects.workload);
  return true;
}

bool Executor::is_idempotent() const {
  return !grid_.space.has_aliases() && !grid_.kernel.prints && effects_.violations.empty() &&
         std::ranges::none_of(effects_.footprints, [](const Effects::Footprint& footprint) {
           return footprint.read.overlaps(footprint.written);
         });
}

}  // namespace rc1000::simt
