// Puts off drawing while a waveform waits for its trigger.
//
// A burst or a block is dozens of changes, and until the trigger fires nearly all would be thrown
// away. So a probe hands over a small sketch, and only those that turn out to be in the window are
// drawn, with the one before them for the values that it leaves behind.
#pragma once

#include <deque>
#include <functional>

#include "traces/wave/waveform.h"

namespace rc1000::traces {

template <typename Sketch>
class Backlog {
 public:
  // `waveform` may be null, if add() is never called.
  Backlog(Waveform* waveform, std::function<void(const Sketch&)> draw)
      : waveform_(waveform), draw_(std::move(draw)) {
    if (waveform != nullptr) waveform->when_disarmed([this] { flush(); });
  }
  Backlog(const Backlog&) = delete;
  Backlog& operator=(const Backlog&) = delete;

  // Nothing that the sketch draws lies after `end`, except what the next one draws again.
  void add(Picoseconds end, Sketch sketch) {
    if (!waveform_->armed()) return draw_(sketch);
    waiting_.emplace_back(end, std::move(sketch));
    while (waiting_.size() > 1 && waiting_[1].first < waveform_->shown().from) waiting_.pop_front();
  }

  // Before the same signals are set in another way.
  void flush() {
    for (const auto& [end, sketch] : waiting_) draw_(sketch);
    waiting_.clear();
  }

 private:
  Waveform* waveform_;
  std::function<void(const Sketch&)> draw_;
  std::deque<std::pair<Picoseconds, Sketch>> waiting_;
};

}  // namespace rc1000::traces
