// Declares the RTL's signals in the waveform, and forwards their changes to it.
#include "models/fpga/probes/rtl_signals.h"

#include <algorithm>

#include "base/paths.h"

namespace rc1000::fpga {
namespace {

// Writes a clock signal, beginning with the last rising edge at or before `start`, so that the
// signal has a value at `start`.
void write_clock(const Signal& signal, const Clock& clock, Picoseconds start, Picoseconds end) {
  if (!signal || end < clock.tuned_at()) return;
  const Edge last = clock.edge_by(end);
  for (Edge edge = clock.edge_by(std::max(start, clock.tuned_at())); edge <= last; ++edge) {
    if (clock.time_of(edge) > clock.tuned_at()) signal.set(clock.time_of(edge), true);
    if (clock.halfway_to(edge + 1) <= end) signal.set(clock.halfway_to(edge + 1), false);
  }
}

// `path` starts at the wrapper, whose instance is the user's top module.
void place_in_layout(const Interfaces& interfaces, std::string_view path,
                     traces::Declaration& declaration) {
  const std::vector<std::string_view> parts = parts_of(path);
  declaration.is_bridge = parts.size() < 3 || parts[1] != interfaces.instance;
  if (declaration.is_bridge || parts.size() > 3) return;
  const auto place_among = [&](const std::vector<std::string>& ports, const std::string& group) {
    const auto found = std::ranges::find(ports, parts[2]);
    declaration.position += found - ports.begin();
    if (found != ports.end()) declaration.group = group;
    return found != ports.end();
  };
  for (const Interfaces::Bus& bus : interfaces.buses) {
    if (place_among(bus.ports, bus.name)) return;
  }
  place_among(interfaces.other_ports, "ports");
}

}  // namespace

RtlSignals::RtlSignals(Recorder& recorder, std::string path)
    : waveform_(*recorder.waveform()),
      path_(std::move(path)),
      memory_clock_(recorder.signal(path_ + ".memory_clock")),
      core_clock_(recorder.signal(path_ + ".core_clock")) {}

void RtlSignals::declare(const Design& design) {
  const auto found = std::ranges::find(known_, design->create,
                                       [](const Known& known) { return known.design->create; });
  if (found != known_.end()) {
    design_ = &*found;
    return;
  }
  design_ = &known_.emplace_back(Known{design});
  if (design->kind == RC1000_DESIGN_BUS)
    design_->interfaces = Interfaces::parse(design->interfaces);
  const rc1000_signal_sink sink{
      this,
      // A design file of release 0.1.0 declares its signals only through this callback.
      [](void* self, std::uint32_t id, const char* path, std::uint32_t bits) {
        static_cast<RtlSignals*>(self)->add({id, path, bits});
      },
      [](void*, std::uint64_t, std::uint32_t) {}, [](void*, std::uint32_t, const std::uint32_t*) {},
      [](void* self, const rc1000_signal* signal) {
        static_cast<RtlSignals*>(self)->add(*signal);
      }};
  Instance(design, {.is_replica = 1}).watch(&sink);
}

void RtlSignals::add(const rc1000_signal& signal) {
  Known& known = *design_;
  if (known.top.empty()) choose_scope(signal.path);
  if (known.nets.size() <= signal.id) known.nets.resize(signal.id + 1);
  traces::Declaration declaration{.path = known.scope + signal.path,
                                  .bits = signal.bits,
                                  .in_rtl = true,
                                  .is_real = signal.is_real != 0};
  if (signal.has_range != 0) declaration.range = {signal.left, signal.right};
  if (known.interfaces) place_in_layout(*known.interfaces, signal.path, declaration);
  const auto net = waveform_.declare(std::move(declaration), known.nets[signal.id]);
  if (!net) return;
  known.nets[signal.id] = net;
  known.in_view = true;
}

// A design gets a separate scope if an earlier design's top module has the same name.
void RtlSignals::choose_scope(std::string_view first_path) {
  const std::string top(first_path.substr(0, first_path.find('.')));
  const bool taken = std::ranges::count(known_, top, &Known::top) > 0;
  design_->top = top;
  design_->scope = path_ + (taken ? ".design" + std::to_string(known_.size()) + "." : ".");
}

void RtlSignals::watch(Instance& instance, Picoseconds start, TimeConverter to_time) {
  if (!in_view() || watched_ != nullptr) return;
  instant_ = start;
  to_time_ = std::move(to_time);
  const rc1000_signal_sink sink{this, [](void*, std::uint32_t, const char*, std::uint32_t) {},
                                [](void* context, std::uint64_t when, std::uint32_t clock) {
                                  RtlSignals& self = *static_cast<RtlSignals*>(context);
                                  self.instant_ = self.to_time_(when, clock);
                                },
                                [](void* context, std::uint32_t id, const std::uint32_t* words) {
                                  const RtlSignals& self = *static_cast<RtlSignals*>(context);
                                  const auto& nets = self.design_->nets;
                                  if (const auto net = id < nets.size() ? nets[id] : std::nullopt) {
                                    self.waveform_.set(*net, self.instant_, words);
                                  }
                                },
                                [](void*, const rc1000_signal*) {}};
  instance.watch(&sink);
  watched_ = &instance;
}

void RtlSignals::stop_watching() {
  if (watched_ != nullptr) std::exchange(watched_, nullptr)->watch(nullptr);
}

void RtlSignals::write_if_last(Instance& instance, const Clocks& clocks, Picoseconds reached) {
  if (!waveform_.is_closing() || reached > waveform_.shown().from) return;
  watch(instance, reached, [reached](std::uint64_t, std::uint32_t) { return reached; });
  write_signals(clocks, reached, reached);
}

void RtlSignals::write_signals(const Clocks& clocks, Picoseconds start, Picoseconds end) const {
  write_clock(core_clock_, clocks.core, start, end);
  write_clock(memory_clock_, clocks.memory, start, end);
}

}  // namespace rc1000::fpga
