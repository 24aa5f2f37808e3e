#include "models/fpga/datapath_probe.h"

#include <algorithm>

namespace rc1000::fpga {
namespace {

// In the window, the waveform gets its turn to write after this many edges.
constexpr Edge kSliceEdges = 32;

// From its last rising edge by `start`, so that it has a value there.
void draw_clock(const Signal& signal, const Clock& clock, Picoseconds start, Picoseconds end) {
  if (!signal || end < clock.tuned_at()) return;
  const Edge last = clock.edge_by(end);
  for (Edge edge = clock.edge_by(std::max(start, clock.tuned_at())); edge <= last; ++edge) {
    if (clock.time_of(edge) > clock.tuned_at()) signal.set(clock.time_of(edge), true);
    if (clock.halfway_to(edge + 1) <= end) signal.set(clock.halfway_to(edge + 1), false);
  }
}

}  // namespace

Edge DatapathProbe::Stretch::edges_before(Picoseconds time) const {
  if (clocks.core.time_of(edge + 1) >= time) return 0;
  return std::min(edges, clocks.core.edge_by(time - 1) - edge);
}

DatapathProbe::DatapathProbe(Recorder& recorder, std::string path, const Clocks& clocks,
                             std::deque<LaneProbe>& lanes, std::function<void()> catch_up)
    : recorder_(recorder),
      waveform_(*recorder.waveform()),
      lag_(waveform_.add_lag()),
      path_(std::move(path)),
      clocks_(clocks),
      lanes_(lanes),
      memory_clock_(recorder.signal(path_ + ".memory_clock")),
      core_clock_(recorder.signal(path_ + ".core_clock")) {
  lag_.catch_up = std::move(catch_up);
}

const DatapathProbe::Known* DatapathProbe::find(const Design& design) const {
  const auto found = std::ranges::find(known_, design->create,
                                       [](const Known& known) { return known.design->create; });
  return found != known_.end() ? &*found : nullptr;
}

void DatapathProbe::declare(const Design& design) {
  if (find(design) != nullptr) return;
  // Designs may share the name of their top module, so all but the first get a scope of their own.
  known_.push_back(
      {design,
       path_ + (known_.empty() ? "." : ".design" + std::to_string(known_.size() + 1) + ".")});

  const rc1000_signal_sink sink{
      this,
      [](void* context, std::uint32_t id, const char* path, std::uint32_t bits) {
        DatapathProbe& probe = *static_cast<DatapathProbe*>(context);
        Known& known = probe.known_.back();
        if (known.nets.size() <= id) known.nets.resize(id + 1);
        const auto net = probe.waveform_.declare(
            {.path = known.scope + path, .bits = bits, .in_rtl = true}, known.nets[id]);
        if (!net) return;
        known.nets[id] = net;
        known.in_view = true;
      },
      [](void*, std::uint64_t, std::uint32_t) {},
      [](void*, std::uint32_t, const std::uint32_t*) {}};
  Instance(design).watch(&sink);
}

void DatapathProbe::loaded(const Design& design, Picoseconds now) {
  declare(design);
  design_ = find(design);
  if (waveform_.armed()) follower_.emplace(design);
  failed_ = false;
  lag_.reached = reached_ = now;
}

void DatapathProbe::unloaded() {
  follow(true);  // a trigger may yet come, and this is the last chance to show what went before
  stop_watching();
  design_ = nullptr;
  follower_.reset();
  log_.clear();
  lag_.reached = kForever;
}

Edge DatapathProbe::clock(Instance& datapath, rc1000_datapath_ports& ports, Edge edge, Edge edges,
                          std::uint32_t flags) {
  settle();
  if (design_ == nullptr) return datapath.clock(ports, edges, flags);

  Stretch stretch{clocks_, edge, edges};
  const Edge unseen = stretch.edges_before(waveform_.shown().from);
  if (unseen > 0) stretch.edges = unseen;
  const Picoseconds time = std::max({reached_, clocks_.core.tuned_at(), clocks_.memory.tuned_at()});
  for (LaneProbe& lane : lanes_) lane.set_showing(unseen == 0, time);

  if (follower_) log_.push_back({stretch, ports});
  const Edge given = follower_ || unseen > 0 ? datapath.clock(ports, stretch.edges, flags)
                                             : show(datapath, ports, stretch);
  reached_ = clocks_.core.time_of(edge + given);
  failed_ = given == 0;
  // The shell will find the failure later, when its causes have long left the log.
  if (failed_) waveform_.fire(trigger::kDiagnostic, reached_);
  if (follower_ && !failed_) log_.back().stretch.edges = given;
  return given;
}

void DatapathProbe::settle() {
  if (design_ == nullptr) return;
  follow(!waveform_.armed());
  lag_.reached = earlier_by(reached_, waveform_.armed() ? waveform_.options().before : 0);
  // Lanes draw a little into the past, so they go on for a while after the window.
  if (failed_ || earlier_by(reached_, traces::Waveform::kLateness) > waveform_.shown().to) {
    for (LaneProbe& lane : lanes_) lane.set_showing(false, reached_);
    unloaded();
  }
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
  const bool every_edge = design_->in_view || core_clock_ || memory_clock_;
  const Edge edges = every_edge ? std::min(stretch.edges, kSliceEdges) : stretch.edges;
  if (start > waveform_.shown().to) {
    stop_watching();
    return datapath.clock(ports, stretch.edges);
  }

  showing_ = &stretch;
  instant_ = start;
  if (design_->in_view && watched_ == nullptr) watch(datapath);
  const Edge given = datapath.clock(ports, edges, design_->in_view ? RC1000_CLOCK_NEVER_REST : 0);
  showing_ = nullptr;
  const Picoseconds end = core.time_of(stretch.edge + given);
  draw_clock(core_clock_, core, start, end);
  draw_clock(memory_clock_, stretch.clocks.memory, start, end);
  return given;
}

void DatapathProbe::watch(Instance& datapath) {
  const rc1000_signal_sink sink{
      this, [](void*, std::uint32_t, const char*, std::uint32_t) {},
      [](void* context, std::uint64_t cycle, std::uint32_t clock) {
        DatapathProbe& probe = *static_cast<DatapathProbe*>(context);
        const Clock& core = probe.showing_->clocks.core;
        const Edge edge = probe.showing_->edge + 1 + cycle;
        probe.instant_ = clock != 0 ? core.time_of(edge) : core.halfway_to(edge);
      },
      [](void* context, std::uint32_t id, const std::uint32_t* words) {
        const DatapathProbe& probe = *static_cast<DatapathProbe*>(context);
        const auto& nets = probe.design_->nets;
        if (const auto net = id < nets.size() ? nets[id] : std::nullopt) {
          probe.waveform_.set(*net, probe.instant_, words);
        }
      }};
  datapath.watch(&sink);
  watched_ = &datapath;
}

void DatapathProbe::stop_watching() {
  if (watched_ != nullptr) std::exchange(watched_, nullptr)->watch(nullptr);
}

}  // namespace rc1000::fpga
