#include "models/fpga/probes/datapath_probe.h"

#include <algorithm>

namespace rc1000::fpga {
namespace {

// In the window, the waveform gets its turn to write after this many edges.
constexpr Edge kSliceEdges = 32;

}  // namespace

Edge DatapathProbe::Stretch::edges_before(Picoseconds time) const {
  if (clocks.core.time_of(edge + 1) >= time) return 0;
  return std::min(edges, clocks.core.edge_by(time - 1) - edge);
}

DatapathProbe::DatapathProbe(Recorder& recorder, RtlSignals& signals, const Clocks& clocks,
                             std::deque<LaneProbe>& lanes, std::function<void()> catch_up)
    : recorder_(recorder),
      waveform_(*recorder.waveform()),
      lag_(waveform_.add_lag()),
      signals_(signals),
      clocks_(clocks),
      lanes_(lanes) {
  lag_.catch_up = std::move(catch_up);
}

void DatapathProbe::loaded(const Design& design, std::uint64_t seed, Picoseconds now) {
  signals_.declare(design);
  active_ = true;
  if (waveform_.armed())
    follower_.emplace(design, rc1000_environment{.seed = seed, .is_replica = 1});
  lag_.reached = reached_ = now;
}

void DatapathProbe::unloaded() {
  if (!std::exchange(active_, false)) return;
  for (LaneProbe& lane : lanes_) lane.set_showing(false, reached_);
  follow(true);  // a trigger may yet come, and this is the last chance to show what went before
  signals_.stop_watching();
  follower_.reset();
  log_.clear();
  lag_.reached = kForever;
}

Edge DatapathProbe::clock(Instance& datapath, rc1000_datapath_ports& ports, Edge edge, Edge edges,
                          std::uint32_t flags) {
  settle();
  if (!active_) return datapath.clock(ports, edges, flags);

  Stretch stretch{clocks_, edge, edges};
  const Edge unseen = stretch.edges_before(waveform_.shown().from);
  if (unseen > 0) stretch.edges = unseen;
  const Picoseconds time = std::max({reached_, clocks_.core.tuned_at(), clocks_.memory.tuned_at()});
  for (LaneProbe& lane : lanes_) lane.set_showing(unseen == 0, time);

  if (follower_) log_.push_back({stretch, ports});
  const Edge given = follower_ || unseen > 0 ? datapath.clock(ports, stretch.edges, flags)
                                             : show(datapath, ports, stretch);
  reached_ = clocks_.core.time_of(edge + given);
  if (follower_ && given != 0) log_.back().stretch.edges = given;
  return given;
}

void DatapathProbe::failed() {
  if (!active_) return;
  // The shell will find the failure later, when its causes have long left the log.
  waveform_.fire(trigger::kDiagnostic, reached_);
  unloaded();
}

void DatapathProbe::settle() {
  if (!active_) return;
  follow(!waveform_.armed());
  lag_.reached = earlier_by(reached_, waveform_.armed() ? waveform_.options().before : 0);
  // Lanes draw a little into the past, so they go on for a while after the window.
  if (earlier_by(reached_, traces::Waveform::kLateness) > waveform_.shown().to) unloaded();
  if (reached_ >= waveform_.shown().from) recorder_.tick();
}

void DatapathProbe::follow(bool to_the_end) {
  while (follower_ && !log_.empty()) {
    auto& [stretch, ports] = log_.front();
    const bool armed = waveform_.armed();
    const Edge unseen = stretch.edges_before(
        armed ? earlier_by(reached_, waveform_.options().before) : waveform_.shown().from);
    if (!to_the_end && unseen == 0) return;

    const Edge given =
        unseen > 0 ? follower_->clock(ports, unseen) : show(*follower_, ports, stretch);
    stretch.edge += given;
    stretch.edges -= given;
    const Picoseconds time = stretch.clocks.core.time_of(stretch.edge);
    if (given == 0 || stretch.edges == 0) log_.pop_front();
    if (unseen > 0) continue;
    lag_.reached = time;
    recorder_.tick();
  }
}

Edge DatapathProbe::show(Instance& datapath, rc1000_datapath_ports& ports, const Stretch& stretch) {
  const Clock& core = stretch.clocks.core;
  const Picoseconds start = core.time_of(stretch.edge);
  const Edge edges = signals_.shows_edges() ? std::min(stretch.edges, kSliceEdges) : stretch.edges;
  if (start > waveform_.shown().to) {
    signals_.stop_watching();
    return datapath.clock(ports, stretch.edges);
  }

  showing_ = &stretch;
  signals_.watch(datapath, start, [this](std::uint64_t cycle, std::uint32_t clock) {
    const Edge edge = showing_->edge + 1 + cycle;
    return clock != 0 ? showing_->clocks.core.time_of(edge)
                      : showing_->clocks.core.halfway_to(edge);
  });
  const Edge given = datapath.clock(ports, edges, signals_.in_view() ? RC1000_CLOCK_NEVER_REST : 0);
  showing_ = nullptr;
  signals_.draw(stretch.clocks, start, core.time_of(stretch.edge + given));
  return given;
}

}  // namespace rc1000::fpga
