// Computes the lanes' output with OpenSSL, and their timing from calibration runs.
#include "models/fpga/shell/fast_engine.h"

#include <algorithm>

#include "models/fpga/probes/probes.h"

namespace rc1000::fpga {
namespace {

// The lengths of the two calibration runs, in blocks. The short run is long enough to fill the
// deepest FIFOs. Each run is measured to about one clock, so their difference gives the period per
// block to about 0.01%.
constexpr std::uint32_t kShortRun = 512;
constexpr std::uint32_t kLongerRun = kShortRun + 2048;
constexpr std::size_t kMaxCachedCalibrations = 1024;

// Returns conditions under which the core never waits for memory.
Conditions with_a_perfect_memory(Conditions conditions) {
  conditions.memory_clock = 16 * conditions.core_clock;
  conditions.fifo_depth = RC1000_SHELL_MAX_FIFO_DEPTH;
  conditions.access_cycles = 1;
  return conditions;
}

}  // namespace

FastEngine::FastEngine(Design design, const Context& context)
    : design_(std::move(design)), context_(context) {}

void FastEngine::load_key(unsigned /*size*/, std::span<const std::uint8_t> key, Picoseconds now) {
  key_.assign(key.begin(), key.end());
  send(now);
}

void FastEngine::load_counter(unsigned lane, std::span<const std::uint8_t> counter,
                              Picoseconds now) {
  std::ranges::copy(counter, counters_[lane].begin());
  send(now);
}

Cause FastEngine::start_lane(unsigned lane, const Lane::Job& job, Edge edge, const Cause& cause) {
  const Picoseconds time = context_.clocks.memory.time_of(edge);
  runs_[lane] = Run{.job = job, .cipher = {key_, counters_[lane]}, .reached = time};
  plan(lane, edge);
  return probe(lane) != nullptr ? probe(lane)->fast_run_started(job.blocks, time, cause) : cause;
}

void FastEngine::retuned(Picoseconds now) {
  for (unsigned lane = 0; lane < design_->lanes; ++lane) {
    if (!runs_[lane]) continue;
    runs_[lane]->reached = now;
    plan(lane, context_.clocks.memory.edge_by(now));
  }
}

void FastEngine::plan(unsigned lane, Edge edge) {
  const auto& [memory, core, jitter] = context_.clocks;
  Run& run = *runs_[lane];
  const Conditions conditions{memory.rate(), core.rate(), run.job.fifo_depth, run.job.access_cycles,
                              key_.size()};
  const std::uint32_t left = run.job.blocks - run.done;
  run.done_before = run.done;
  run.from = run.reached;
  run.until = kForever;
  if (!failure_.empty()) return;
  try {
    run.until = memory.time_of(edge + memory_clocks_for(lane, conditions, left));
    if (probe(lane) == nullptr) return;
    const Conditions perfect = with_a_perfect_memory(conditions);
    run.core_time =
        std::min(Clock(perfect.memory_clock).time_of(memory_clocks_for(lane, perfect, left)),
                 run.until - run.from);
  } catch (const Error& failure) {
    if (run.until == kForever) failure_ = failure.what();
  }
}

Edge FastEngine::memory_clocks_for(unsigned lane, const Conditions& conditions,
                                   std::uint32_t blocks) {
  const auto measured = [&](std::uint32_t count) {
    const std::pair key(conditions, count);
    if (!calibrated_.contains(key)) {
      if (calibrated_.size() == kMaxCachedCalibrations) calibrated_.clear();
      calibrated_.emplace(key, calibrate(design_, conditions, context_.clocks.jitter, count));
    }
    return calibrated_.at(key)[lane];
  };
  if (blocks <= kShortRun) return measured(blocks);
  const Edge first = measured(kShortRun);
  return first + scale_up(earlier_by(measured(kLongerRun), first), blocks - kShortRun,
                          kLongerRun - kShortRun);
}

Edge FastEngine::earliest_finish(unsigned lane, Edge /*done*/) const {
  const Picoseconds until = runs_[lane]->until;
  return until != kForever ? context_.clocks.memory.edge_by(until) : kNever;
}

void FastEngine::run_through(Picoseconds time) {
  const Clocks& clocks = context_.clocks;
  if (due_ != kNever && due_ <= clocks.core.edge_by(time)) {
    answered_at_ = clocks.into_memory(clocks.memory.edge_by(clocks.core.time_of(due_)));
    due_ = kNever;
  }
  for (unsigned lane = 0; lane < design_->lanes; ++lane) {
    if (!runs_[lane] || runs_[lane]->until == kForever) continue;
    const Picoseconds until = runs_[lane]->until;
    advance(lane, std::min(time, until));
    if (time >= until) finish(lane, until);
  }
}

void FastEngine::advance(unsigned lane, Picoseconds time) {
  Run& run = *runs_[lane];
  const Picoseconds duration = run.until - run.from;
  const auto done = static_cast<std::uint32_t>(
      run.done_before + scale_down(run.job.blocks - run.done_before, time - run.from, duration));
  if (done == run.done) return;
  const std::uint32_t blocks = done - run.done;
  context_.banks[lane]->rewrite(std::size_t{run.done} * RC1000_BLOCK_BYTES,
                                std::size_t{blocks} * RC1000_BLOCK_BYTES,
                                [&run](std::span<std::uint8_t> data) { run.cipher.crypt(data); });
  if (probe(lane) != nullptr) {
    probe(lane)->fast_run_progressed(blocks, run.job.access_cycles, run.reached, time,
                                     scale_down(time - run.reached, run.core_time, duration));
  }
  run.done = done;
  run.reached = time;
}

void FastEngine::stop_lanes(Picoseconds now) {
  for (unsigned lane = 0; lane < design_->lanes; ++lane) {
    if (runs_[lane]) finish(lane, now);
  }
}

void FastEngine::finish(unsigned lane, Picoseconds time) {
  const Run& run = *runs_[lane];
  if (probe(lane) != nullptr) probe(lane)->fast_run_stopped(run.done == run.job.blocks, time);
  runs_[lane].reset();
}

LaneProbe* FastEngine::probe(unsigned lane) const {
  return context_.probes.lanes.empty() ? nullptr : &context_.probes.lanes[lane];
}

}  // namespace rc1000::fpga
