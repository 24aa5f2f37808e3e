// The one waveform writer: the models' signals and the RTL's, on one time base.
//
// Changes do not arrive in time order. The FPGA model lags the SystemC kernel, a burst is recorded
// when it is over, and some changes are known in advance. So changes are queued, and are sorted and
// written once no earlier change can arrive. That time is kLateness behind the kernel, or behind
// the source of changes that lags most.
//
// A change before the window only sets the signal's initial value. Until a trigger fires, the
// window's start follows the current time at a distance of `before`.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/background_task.h"
#include "base/triggers.h"
#include "traces/wave/change_queue.h"
#include "traces/wave/condition_watch.h"
#include "traces/wave/wave_file.h"

namespace rc1000::traces {

class Waveform {
 public:
  struct Options {
    std::string path;    // ends in .fst or .vcd
    Window window;       // what is shown; with a trigger, when it may fire
    std::string scopes;  // a list of patterns (paths.h); empty for everything
    std::string trigger{trigger::kNone};
    Picoseconds before = 0;
    Picoseconds after = 0;
  };
  // A source whose changes can be later than kLateness.
  struct Lag {
    Picoseconds reached = kForever;  // the source has reported every change before this time
    Picoseconds earliest_trigger = kForever;  // it can fire no trigger before this time
    std::function<void()> catch_up;           // optional: advances it to the present
  };
  using Net = ChangeQueue::Net;

  // Several periods of the slowest clock.
  static constexpr Picoseconds kLateness = 10'000'000;

  // Throws Error if the name is invalid. Nothing is written before open().
  explicit Waveform(Options options);

  const Options& options() const { return options_; }
  bool is_vcd() const;

  // Returns nullopt if the path is outside `scopes`, unless the trigger names it. With `net`, the
  // path is an alias of that net.
  std::optional<Net> declare(Declaration declaration, std::optional<Net> net = {});
  const std::vector<Declaration>& declarations() const { return declarations_; }
  Lag& add_lag() { return lags_.emplace_back(); }

  // `words` is the value in 32-bit words, the least significant first.
  void set(Net net, Picoseconds time, const std::uint32_t* words);

  void fire(std::string_view event, Picoseconds time);
  // has_fired(): the trigger has fired, or there is none. armed(): an event is awaited, so a source
  // may defer its changes. It may not for a condition, which is tested on those changes.
  bool has_fired() const { return !armed_; }
  bool armed() const { return armed_ && !condition_; }
  // Why a condition can never hold, or else empty.
  std::string trigger_problem() const { return condition_ ? condition_->problem() : ""; }
  // Registers a function to call when the trigger fires, or the run ends without it.
  void when_disarmed(std::function<void()> callback) {
    on_disarming_.push_back(std::move(callback));
  }
  // The time that will be shown. Before the trigger fires, the time that may still be shown.
  const Window& shown() const { return shown_; }
  // The earliest time that may still be shown, given where the trigger can still fire.
  Picoseconds needed_from() const;
  // True while close() asks the sources for their last changes.
  bool is_closing() const { return is_closing_; }

  // open(), settle(), flush() and close() throw Error. After an error, changes are dropped.
  void open(NewFile::Readers readers = NewFile::Readers::kAsBefore);
  // `now` is the SystemC kernel's time. If enough changes are queued, another thread writes those
  // that no later arrival can precede.
  void settle(Picoseconds now);
  // Waits for that thread. Throws Error.
  void finish_writing();
  // Brings every source that lags up to the present.
  void catch_up();
  // Tests a condition on the last changes. Call it before close().
  void end_of_run(Picoseconds now);
  // Makes the file readable up to the time of the source that lags most. It changes nothing in
  // the finished file.
  void flush(Picoseconds now);
  // Finishes the file. After an interrupt, the file ends at the time of the source that lags most.
  void close(Picoseconds now, bool is_interrupted);

  // Null before open().
  NewFile* file() {
    writing_.wait();
    return disk_file_ ? &*disk_file_ : nullptr;
  }
  // In a child of fork(): stops writing, and leaves the file as it is.
  void abandon() {
    writing_.abandon();
    file_.reset();
    is_finished_ = false;
  }

 private:
  Picoseconds horizon(Picoseconds now) const;
  void fire_at(Picoseconds time);
  void test_condition(Picoseconds limit);
  void disarm();
  template <typename Write>
  void write_or_drop(Write write);
  void write_through(Picoseconds end, ChangeQueue& queue, WaveFile& file) const;
  void finish(Picoseconds end);

  Options options_;
  std::string absolute_path_;  // the program may change its working directory
  std::optional<NewFile> disk_file_;
  std::unique_ptr<WaveFile> file_;  // null once it is finished, or has failed
  std::vector<Declaration> declarations_;
  std::deque<Lag> lags_;

  Window shown_;
  bool armed_;
  std::optional<ConditionWatch> condition_;
  std::vector<std::function<void()>> on_disarming_;
  std::optional<Picoseconds> fired_;

  ChangeQueue queue_;
  std::size_t enough_changes_ = 0;
  std::optional<Picoseconds> flushed_through_;
  bool is_closing_ = false;
  bool is_finished_ = false;
  std::size_t declared_in_file_ = 0;  // when it was finished
  BackgroundTask writing_;            // while it runs, it owns *file_
};

}  // namespace rc1000::traces
