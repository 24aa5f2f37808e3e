// The one waveform writer: the models' signals and the RTL's, on one time base.
//
// Changes do not arrive in order. The FPGA lags the kernel, a burst is described when it is over,
// and some changes are known ahead. So they wait here, and are sorted and written once no earlier
// one can come. That is kLateness behind the kernel, or behind the source that lags most.
//
// Before the window a change only sets the signal's first value. A trigger makes the window's start
// follow the run, `before` behind, until it fires.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "traces/wave/trigger.h"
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
    Picoseconds reached = kForever;  // it has given every change before this
    std::function<void()> catch_up;  // if it can be asked to come up to the present
  };
  using Net = std::uint32_t;

  // Several periods of the slowest clock.
  static constexpr Picoseconds kLateness = 10'000'000;

  // Throws Error if the name will not do. Nothing is written before open().
  explicit Waveform(Options options);

  const Options& options() const { return options_; }
  bool is_vcd() const;

  // Nothing if the path is outside the scopes. With `net`, the path is another name of that one.
  std::optional<Net> declare(Declaration declaration, std::optional<Net> net = {});
  const std::vector<Declaration>& declarations() const { return declarations_; }
  Lag& add_lag() { return lags_.emplace_back(); }

  // `words` has as many as the net needs, the least significant first.
  void set(Net net, Picoseconds time, const std::uint32_t* words);

  void fire(std::string_view event, Picoseconds time);
  bool armed() const { return armed_; }
  // Is called when the window has become known.
  void when_disarmed(std::function<void()> callback) {
    on_disarming_.push_back(std::move(callback));
  }
  // What will be shown, or while armed, what may yet be.
  const Window& shown() const { return shown_; }

  // These throw Error; after one, changes are dropped.
  void open();
  // The kernel has reached `now`. Writes what can be, if enough has gathered.
  void settle(Picoseconds now);
  // In a hurry, the file ends where the source that lags most has got to.
  void close(Picoseconds now, bool in_a_hurry);
  // Lets go of the file without touching it.
  void abandon() { static_cast<void>(file_.release()); }

 private:
  struct Value {
    unsigned bits = 0;
    std::vector<std::uint32_t> words;    // empty until it is first set
    std::vector<std::uint32_t> written;  // as the file has it
    Picoseconds since = 0;
    bool changes = false;  // in the file
  };
  struct Change {
    Picoseconds time;
    Net net;
    std::uint32_t first_word;
  };

  static std::size_t words_in(const Value& value) { return (value.bits + 31) / 32; }
  Picoseconds horizon(Picoseconds now) const;
  void disarm();
  void apply(Net net, Picoseconds time, const std::uint32_t* words);
  void take_changes_before(Picoseconds limit);
  void write_values(Picoseconds time, std::span<const Net> nets);
  void finish(Picoseconds end);

  Options options_;
  std::string absolute_path_;  // the program may change its folder
  std::unique_ptr<WaveFile> file_;
  std::vector<Declaration> declarations_;
  std::size_t declared_ = 0;  // to the file
  std::vector<Value> values_;
  std::deque<Lag> lags_;

  Window shown_;
  bool armed_;
  std::vector<std::function<void()>> on_disarming_;
  std::optional<Picoseconds> fired_;
  std::optional<Picoseconds> written_through_;

  std::vector<Change> changes_;
  std::vector<std::uint32_t> words_;
  std::size_t enough_changes_ = 0;
  std::string digits_;
};

}  // namespace rc1000::traces
