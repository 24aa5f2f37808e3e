#include "traces/recorder/recorder.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/units.h"

namespace rc1000 {

void Counter::spread_over_intervals(Picoseconds start, Picoseconds end,
                                    std::uint64_t amount) const {
  if (start >= tally_->end) trace_->advance(*tally_, start);
  while (end > tally_->end) {
    const auto share = static_cast<std::uint64_t>(static_cast<__uint128_t>(amount) *
                                                  (tally_->end - start) / (end - start));
    tally_->sum += share;
    amount -= share;
    start = tally_->end;
    trace_->advance(*tally_, start);
  }
  tally_->sum += amount;
}

Recorder::Recorder(Diagnostics::Listener listener, Outputs outputs)
    : outputs_(std::move(outputs)),
      shared_(std::make_shared<Shared>(Shared{Diagnostics(std::move(listener))})),
      violations_(track("machine", "diagnostic")) {}

Recorder::Recorder(const Recorder& machine, std::string device, std::string title)
    : outputs_(machine.outputs_),
      shared_(machine.shared_),
      violations_(machine.violations_),
      device_(std::move(device)),
      title_(std::move(title)) {}

void Recorder::add_device(Diagnostic& diagnostic) const {
  if (device_.empty()) return;
  diagnostic.device = device_;
  diagnostic.message = fmt::format("{}: {}", title_, diagnostic.message);
}

void Recorder::report(Diagnostic diagnostic) {
  add_device(diagnostic);
  const bool is_new = shared_->diagnostics.report(diagnostic);
  if (is_new) record(diagnostic);
  if (shared_->watcher) shared_->watcher(diagnostic, is_new);
}

void Recorder::report(Violation violation, Picoseconds time) {
  if (shared_->revise) shared_->revise(violation);
  if (auto diagnostic = shared_->diagnostics.classify(std::move(violation), time)) {
    report(*std::move(diagnostic));
  }
}

std::uint64_t Recorder::inject(const std::string& kind, const std::string& effect, unsigned node,
                               const FaultSite& site, Picoseconds time) {
  // The diagnostic has no cause, because the driver did not cause the fault.
  Diagnostic fault{Severity::kWarning, "fault-injected",
                   fmt::format("{} was injected at {}: {}", kind, format_instant(time), effect),
                   time};
  add_device(fault);
  const bool is_first =
      shared_->injected_kinds.emplace(kind, device_).second && shared_->diagnostics.report(fault);
  fire(trigger::kDiagnostic, time);
  const Cause recorded = violations_.add(site.cause, [&] {
    Record record{fault.rule, name_of(fault.severity), time, time, {}, site.local_address};
    record.details.add("message", fault.message).add("setting", kind);
    record.details.add("node", node).add("component", site.component);
    return record;
  });
  if (is_first && shared_->watcher) shared_->watcher(fault, true);
  return recorded.id;
}

void Recorder::record(const Diagnostic& found) const {
  fire(trigger::kDiagnostic, found.time_ps);
  violations_.add(found.cause, [&found] {
    Record record{found.rule, name_of(found.severity), found.time_ps, found.time_ps};
    record.details.add("message", found.message);
    if (!found.device.empty()) record.details.add("device", found.device);
    if (!found.place.empty()) record.details.add("register", found.place);
    if (!found.fix.empty()) record.details.add("mend", found.fix);
    if (!found.state.empty()) {
      record.details.add("state", fmt::to_string(fmt::join(found.state, ". ")));
    }
    if (found.cause.file != nullptr) {
      record.details.add("file", found.cause.file).add("line", found.cause.line);
    }
    return record;
  });
}

Track Recorder::track(std::string component, std::string kind) const {
  Track track;
  track.trace_ = trace();
  if (track) track.id_ = trace()->add_track(std::move(component), std::move(kind));
  return track;
}

Counter Recorder::counter(std::string component, std::string name, std::string unit) const {
  Counter counter;
  counter.trace_ = trace();
  if (trace() != nullptr) {
    counter.tally_ = &trace()->add_counter(std::move(component), std::move(name), std::move(unit));
  }
  return counter;
}

Signal Recorder::signal(std::string path, unsigned bits) const {
  return declare({std::move(path), bits});
}

Signal Recorder::signal(std::string path, const traces::States& states) const {
  // A viewer draws one bit as a line, with no room for a name.
  const auto bits = static_cast<unsigned>(std::bit_width(states.names.size() - 1));
  return declare({std::move(path), std::max(bits, 2U), 0, states});
}

Signal Recorder::declare(traces::Declaration declaration) const {
  Signal signal;
  if (waveform() == nullptr) return signal;
  if (const auto net = waveform()->declare(std::move(declaration))) {
    signal.waveform_ = waveform();
    signal.net_ = *net;
    signal.set(0, 0);
  }
  return signal;
}

// An activity shortly before or after the window may still record changes inside it.
Picoseconds Recorder::next_time_in(const Window& window, Picoseconds now) {
  constexpr Picoseconds kMargin = traces::Waveform::kLateness;
  if (earlier_by(now, kMargin) > window.to) return kForever;
  return std::max(now, earlier_by(window.from, kMargin));
}

Picoseconds Recorder::next_detailed_time(Picoseconds now) const {
  Picoseconds next = kForever;
  if (waveform() != nullptr && !waveform()->armed()) next = next_time_in(waveform()->shown(), now);
  if (trace() == nullptr) return next;
  const std::optional<Window>& detail = trace()->options().detail;
  return detail ? std::min(next, next_time_in(*detail, now)) : next;
}

Cause Recorder::cause_on(const void* wire, unsigned bit) const {
  const auto found = shared_->causes_on_wires.find({wire, bit});
  return found != shared_->causes_on_wires.end() ? found->second : Cause{};
}

}  // namespace rc1000
