// Captures a datapath's signals, including those from before a trigger.
#include "models/fpga/probes/datapath_probe.h"

#include <algorithm>

namespace rc1000::fpga {
namespace {

// Inside the capture window, the waveform is flushed after this many edges.
constexpr Edge kSliceEdges = 32;

}  // namespace

Edge DatapathProbe::Batch::edges_before(Picoseconds time) const {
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

void DatapathProbe::loaded(const Design& design, Instance& main, const Context& context,
                           Picoseconds now) {
  signals_.declare(design);
  active_ = true;
  main_ = &main;
  if (waveform_.armed()) replica_.emplace(design, context.environment, context.shortcuts);
  lag_.reached = lag_.earliest_trigger = reached_ = now;
}

void DatapathProbe::unloaded() {
  if (!std::exchange(active_, false)) return;
  for (LaneProbe& lane : lanes_) lane.set_showing(false, reached_);
  replay(true);  // a trigger may still fire, so write out the pre-trigger history now
  signals_.stop_watching();
  replica_.reset();
  log_.clear();
  lag_.reached = lag_.earliest_trigger = kForever;
}

Edge DatapathProbe::clock(rc1000_datapath_ports& ports, Edge edge, Edge edges,
                          std::uint32_t flags) {
  Instance& datapath = *main_;
  // Settling keeps the pre-trigger buffers small, and takes longer than a batch does.
  if (active_ &&
      (!waveform_.armed() || reached_ > lag_.earliest_trigger + traces::Waveform::kLateness))
    settle();
  if (!active_) return datapath.clock(ports, edges, flags);

  Batch batch{clocks_, edge, edges};
  const Edge uncaptured = batch.edges_before(waveform_.shown().from);
  if (uncaptured > 0) batch.edges = uncaptured;
  const Picoseconds time = std::max({reached_, clocks_.core.tuned_at(), clocks_.memory.tuned_at()});
  for (LaneProbe& lane : lanes_) lane.set_showing(uncaptured == 0, time);

  if (replica_) log_.emplace_back(batch, ports);
  const Edge given = replica_ || uncaptured > 0 ? datapath.clock(ports, batch.edges, flags)
                                                : show(datapath, ports, batch);
  reached_ = clocks_.core.time_of(edge + given);
  if (replica_ && given != 0) log_.back().batch.edges = given;
  return given;
}

void DatapathProbe::failed() {
  if (!active_) return;
  // Fire the trigger now. The shell detects the failure later, when the cycles that caused it are
  // no longer in the log.
  waveform_.fire(trigger::kDiagnostic, reached_);
  unloaded();
}

void DatapathProbe::settle() {
  if (!active_) return;
  lag_.earliest_trigger = reached_;
  if (waveform_.armed() && replica_ && replica_->takes_snapshots()) {
    log_.pop_front(
        replica_->follow(*main_, reached_, {log_.size()}, waveform_.needed_from(), clocks_)
            .batches);
  } else {
    replay(!waveform_.armed());
    signals_.write_if_last(*main_, clocks_, reached_);
  }
  lag_.reached = waveform_.armed() ? waveform_.needed_from() : reached_;
  // The lanes write signal changes slightly into the past, so the capture continues for a short
  // time after the window.
  if (earlier_by(reached_, traces::Waveform::kLateness) > waveform_.shown().to) unloaded();
  if (reached_ < waveform_.shown().from) return;
  if (replica_ && waveform_.armed()) {
    // The log can be replayed for a closing waveform only after this batch has returned.
    recorder_.tick_without_signals();
  } else {
    recorder_.tick();
  }
}

void DatapathProbe::replay(bool to_the_end) {
  while (replica_ && !log_.empty()) {
    auto& [batch, ports] = log_.front();
    const Edge uncaptured = batch.edges_before(waveform_.needed_from());
    if (!to_the_end && uncaptured == 0) return;

    const Edge given = uncaptured > 0 ? replica_->rtl().clock(ports, uncaptured)
                                      : show(replica_->rtl(), ports, batch);
    batch.edge += given;
    batch.edges -= given;
    const Picoseconds time = batch.clocks.core.time_of(batch.edge);
    if (given == 0 || batch.edges == 0) log_.pop_front();
    if (uncaptured > 0) continue;
    lag_.reached = time;
    recorder_.tick();
  }
}

Edge DatapathProbe::show(Instance& datapath, rc1000_datapath_ports& ports, const Batch& batch) {
  const Clock& core = batch.clocks.core;
  const Picoseconds start = core.time_of(batch.edge);
  const Edge edges = signals_.shows_edges() ? std::min(batch.edges, kSliceEdges) : batch.edges;
  if (start > waveform_.shown().to) {
    signals_.stop_watching();
    return datapath.clock(ports, batch.edges);
  }

  showing_ = &batch;
  signals_.watch(datapath, start, [this](std::uint64_t cycle, std::uint32_t clock) {
    const Edge edge = showing_->edge + 1 + cycle;
    return clock != 0 ? showing_->clocks.core.time_of(edge)
                      : showing_->clocks.core.halfway_to(edge);
  });
  const Edge given =
      datapath.clock(ports, edges, signals_.in_view() ? RC1000_CLOCK_NO_IDLE_SKIP : 0);
  showing_ = nullptr;
  signals_.write_signals(batch.clocks, start, core.time_of(batch.edge + given));
  return given;
}

}  // namespace rc1000::fpga
