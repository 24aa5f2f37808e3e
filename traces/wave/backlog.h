// The pre-trigger buffer: defers signal changes while a waveform waits for its trigger.
//
// A PCI burst or a cipher block causes dozens of changes, and nearly all before the trigger would
// be discarded. So a probe (the code that records a model's signals) adds a compact event, and
// `draw` expands an event into changes only if it falls in the window. The last event before the
// window is expanded too, because it sets the initial values.
#pragma once

#include <functional>

#include "base/vector_queue.h"
#include "traces/wave/waveform.h"

namespace rc1000::traces {

template <typename Event>
class Backlog {
 public:
  // `waveform` may be null, if add() is never called.
  Backlog(Waveform* waveform, std::function<void(const Event&)> draw)
      : waveform_(waveform), draw_(std::move(draw)) {
    if (waveform != nullptr) waveform->when_disarmed([this] { flush(); });
  }
  Backlog(const Backlog&) = delete;
  Backlog& operator=(const Backlog&) = delete;

  // `describe` returns the event, which must change no signal after `end`, unless the next event
  // repeats that change.
  template <typename Describe>
  void add(Picoseconds end, Describe describe) {
    if (!waveform_->armed()) return draw_(describe());
    while (are_superseded(kDroppedAtOnce)) waiting_.pop_front(kDroppedAtOnce);
    waiting_.emplace_back(end, describe);
  }

  // Expands all buffered events. Call it before setting the same signals directly.
  void flush() {
    for (; !waiting_.empty(); waiting_.pop_front()) {
      if (!are_superseded(1)) draw_(waiting_.front().event);
    }
    waiting_.clear();
  }

 private:
  static constexpr std::size_t kDroppedAtOnce = 16;

  struct Entry {
    // The event is constructed in place, because a run has millions.
    template <typename Describe>
    Entry(Picoseconds time, Describe& describe) : end(time), event(describe()) {}

    Picoseconds end;
    Event event;
  };

  // Whether the first `count` events are followed by one that is also before the window.
  bool are_superseded(std::size_t count) {
    return waiting_.size() > count && waiting_[count].end < waveform_->shown().from;
  }

  Waveform* waveform_;
  std::function<void(const Event&)> draw_;
  VectorQueue<Entry> waiting_;
};

}  // namespace rc1000::traces
