// The models' interface for reporting diagnostics, transactions, counters and signals.
//
// A model creates its Tracks, Counters and Signals in its constructor, and names them by dotted
// paths. Each is a small handle for recording (not a SystemC channel), which does nothing unless
// the run is recorded. Recording never waits and never notifies an event, so it cannot change a
// run. A Cause identifies the trace record and the host API call that led to an event.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "base/diagnostics.h"
#include "traces/store/record.h"
#include "traces/store/trace_writer.h"
#include "traces/wave/waveform.h"

namespace rc1000 {

// One component's transactions of one kind. `describe` returns a Record, and is called only if
// there is a trace. add() returns the Cause to use for the transaction's children.
class Track {
 public:
  explicit operator bool() const { return trace_ != nullptr; }

  // A record without an end time stays open until end() is called.
  template <typename Describe>
  Cause add(const Cause& cause, Describe describe) const {
    if (trace_ == nullptr) return cause;
    return cause.through(trace_->add(id_, cause.id, describe()));
  }
  // Adds one of the many small transactions that are recorded only with trace.detail, and only
  // within trace.window.
  template <typename Describe>
  void add_detail(const Cause& cause, Picoseconds start, Picoseconds end, Describe describe) const {
    if (!wants_detail(start, end)) return;
    Record record = describe();
    record.start = start;
    record.end = end;
    trace_->add(id_, cause.id, std::move(record));
  }
  bool wants_detail(Picoseconds start, Picoseconds end) const {
    if (trace_ == nullptr) return false;
    const std::optional<Window>& detail = trace_->options().detail;
    return detail && detail->overlaps(start, end);
  }

  // find() returns null, and end() does nothing, unless `added` is open on this track.
  Record* find(const Cause& added) const {
    return trace_ != nullptr ? trace_->find(id_, added.id) : nullptr;
  }
  void end(const Cause& added, Picoseconds time) const {
    if (trace_ != nullptr) trace_->end(id_, added.id, time);
  }

 private:
  friend class Recorder;

  traces::TraceWriter* trace_ = nullptr;
  std::uint64_t id_ = 0;
};

// A quantity summed over each interval of time. An amount whose interval has already been written
// is added to the current interval.
class Counter {
 public:
  void add(Picoseconds time, std::uint64_t amount) const { spread(time, time, amount); }
  // Adds the duration from `start` to `end`, multiplied by `weight`.
  void add_time(Picoseconds start, Picoseconds end, std::uint64_t weight = 1) const {
    if (end > start && weight != 0) spread(start, end, (end - start) * weight);
  }
  // Distributes `amount` proportionally among the intervals from `start` to `end`.
  void spread(Picoseconds start, Picoseconds end, std::uint64_t amount) const {
    if (tally_ == nullptr) return;
    if (end < tally_->end) {
      tally_->sum += amount;
    } else {
      spread_over_intervals(start, end, amount);
    }
  }

 private:
  friend class Recorder;

  void spread_over_intervals(Picoseconds start, Picoseconds end, std::uint64_t amount) const;

  traces::TraceWriter* trace_ = nullptr;
  traces::TraceWriter::Tally* tally_ = nullptr;
};

// A waveform signal of up to 32 bits, which starts at 0. The time of a change may be in the future,
// or up to Waveform::kLateness in the past.
class Signal {
 public:
  explicit operator bool() const { return waveform_ != nullptr; }

  template <typename Value>
  void set(Picoseconds time, Value value) const {
    const auto word = static_cast<std::uint32_t>(value);
    if (waveform_ != nullptr) waveform_->set(net_, time, &word);
  }

 private:
  friend class Recorder;

  traces::Waveform* waveform_ = nullptr;
  traces::Waveform::Net net_ = 0;
};

// Where a fault was injected.
struct FaultSite {
  std::string component;
  Cause cause;  // the affected transaction, or its parent
  std::optional<std::uint64_t> local_address = {};
};

class Recorder {
 public:
  // `trace` and `waveform` may be null. They must outlive the recorder's handles.
  struct Outputs {
    traces::TraceWriter* trace;
    traces::Waveform* waveform;
    std::function<void(bool checks_signals)> tick;  // lets the files' owner flush them
  };

  explicit Recorder(Diagnostics::Listener listener = {}, Outputs outputs = {});
  // A recorder for one of several devices. It shares all state with `machine`, and starts each
  // diagnostic with the device's `title`.
  Recorder(const Recorder& machine, std::string device, std::string title);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  // The watcher is also called for duplicates, because each may have to fail a call.
  using Watcher = std::function<void(const Diagnostic&, bool is_new)>;
  void watch(Watcher watcher) { shared_->watcher = std::move(watcher); }

  // The function may replace each violation with its root cause.
  void on_violation(std::function<void(Violation&)> revise) { shared_->revise = std::move(revise); }

  void report(Diagnostic diagnostic);
  void report(Violation violation, Picoseconds time);
  // Records an injected fault. The trace gets every injection, but only the first of each kind on
  // each device is reported as a diagnostic. Returns the id of its trace record, or 0 without a
  // trace.
  std::uint64_t inject(const std::string& kind, const std::string& effect, unsigned node,
                       const FaultSite& site, Picoseconds time);
  Diagnostics& checker() { return shared_->diagnostics; }
  bool checks(Rule rule) const { return shared_->diagnostics.policy(rule) != Policy::kOff; }
  // Whether an operation that violates the rule still proceeds.
  bool tolerates(Rule rule) const { return shared_->diagnostics.policy(rule) >= Policy::kWarn; }
  const std::vector<Diagnostic>& diagnostics() const { return shared_->diagnostics.all(); }

  Track track(std::string component, std::string kind) const;
  Counter counter(std::string component, std::string name, std::string unit) const;
  Signal signal(std::string path, unsigned bits = 1) const;
  Signal signal(std::string path, const traces::States& states) const;
  void fire(std::string_view trigger, Picoseconds time) const {
    if (outputs_.waveform != nullptr) outputs_.waveform->fire(trigger, time);
  }

  // From now on, the trace omits the plaintext and the ciphertext.
  void redact_data() { shared_->redacts_data = true; }
  bool redacts_data() const { return shared_->redacts_data; }

  bool active() const { return trace() != nullptr || waveform() != nullptr; }
  traces::TraceWriter* trace() const { return outputs_.trace; }
  traces::Waveform* waveform() const { return outputs_.waveform; }

  // Whether the waveform may show some of this time.
  bool shows(Picoseconds start, Picoseconds end) const {
    return waveform() != nullptr && waveform()->shown().overlaps(start, end);
  }
  // The first time from `now` on that the waveform or the detailed trace records, or kForever. A
  // model must not take a shortcut that hides activity at that time.
  // This ignores a waveform that is waiting for an event as its trigger.
  Picoseconds next_detailed_time(Picoseconds now) const;
  // The same for such a waveform alone. It allows a shortcut if the activity can be computed later
  // (traces/wave/backlog.h).
  Picoseconds next_buffered_time(Picoseconds now) const {
    return waveform() != nullptr && waveform()->armed() ? next_time_in(waveform()->shown(), now)
                                                        : kForever;
  }

  // A model that can be busy for a long time calls this regularly, at points where it is safe to
  // write the files and to advance the FPGA to the current time.
  void tick() const {
    if (outputs_.tick) outputs_.tick(true);
  }
  // Like tick(), for a point at which the files could not be completed. A pending signal, such as
  // Ctrl-C, waits for the next tick().
  void tick_without_signals() const {
    if (outputs_.tick) outputs_.tick(false);
  }

  // An sc_signal cannot carry a Cause. So the module that drives it stores the Cause of each bit
  // here, and the modules that read it call cause_on().
  void set_cause_on(const void* wire, const Cause& cause, unsigned bit = 0) {
    shared_->causes_on_wires[{wire, bit}] = cause;
  }
  Cause cause_on(const void* wire, unsigned bit = 0) const;

 private:
  struct Shared {
    Diagnostics diagnostics;
    Watcher watcher;
    std::function<void(Violation&)> revise;
    bool redacts_data = false;
    std::set<std::pair<std::string, std::string>> injected_kinds;  // {fault kind, device}
    std::map<std::pair<const void*, unsigned>, Cause> causes_on_wires;
  };

  static Picoseconds next_time_in(const Window& window, Picoseconds now);
  Signal declare(traces::Declaration declaration) const;
  void add_device(Diagnostic& diagnostic) const;
  void record(const Diagnostic& found) const;

  Outputs outputs_;
  std::shared_ptr<Shared> shared_;
  Track violations_;
  std::string device_;
  std::string title_;
};

}  // namespace rc1000
