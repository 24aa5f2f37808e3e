// The pre-trigger buffer: defers signal changes while a waveform waits for its trigger.
//
// A PCI burst or a cipher block causes dozens of changes, and nearly all before the trigger would
// be discarded. So a probe (the code that records a model's signals) adds a compact event, and
// `draw` expands an event into changes only if it falls in the window. The last event before the
// window is expanded too, because it sets the initial values.
#pragma once

#include <deque>
#include <functional>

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

  // The event must change no signal after `end`, unless the next event repeats that change.
  void add(Picoseconds end, Event event) {
    if (!waveform_->armed()) return draw_(event);
    waiting_.emplace_back(end, std::move(event));
    while (waiting_.size() > 1 && waiting_[1].first < waveform_->shown().from) waiting_.pop_front();
  }

  // Expands all buffered events. Call it before setting the same signals directly.
  void flush() {
    for (const auto& [end, event] : waiting_) draw_(event);
    waiting_.clear();
  }

 private:
  Waveform* waveform_;
  std::function<void(const Event&)> draw_;
  std::deque<std::pair<Picoseconds, Event>> waiting_;
};

}  // namespace rc1000::traces
