// The changes of a waveform that are not yet in its file, and the value of each net. A net is one
// value in the file, which may have several signal names.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "traces/wave/wave_file.h"

namespace rc1000::traces {

class ChangeQueue {
 public:
  using Net = std::uint32_t;

  Net add_net(unsigned bits);

  // Queues a change. `words` is the value in 32-bit words, the least significant first.
  void add(Net net, Picoseconds time, const std::uint32_t* words);
  // Like add(), for a change that only sets the net's initial value in the file.
  void apply(Net net, Picoseconds time, const std::uint32_t* words);

  std::size_t size() const { return changes_.size(); }
  // The last time that has been written.
  const std::optional<Picoseconds>& written_through() const { return written_through_; }
  // For each net, whether it has changed in the file.
  std::vector<bool> changed_nets() const;

  // Removes the changes before `limit` from the queue. Those up to `start` become initial values,
  // and the others are written in order, after any new declarations. Throws Error.
  void write_before(Picoseconds limit, Picoseconds start, std::span<const Declaration> declarations,
                    WaveFile& file);
  void clear();

 private:
  struct Value {
    unsigned bits = 0;
    std::vector<std::uint32_t> words;    // empty until it is first set
    std::vector<std::uint32_t> written;  // the value that was last written to the file
    Picoseconds since = 0;
    bool changes = false;  // in the file
  };
  struct Change {
    Picoseconds time;
    Net net;
    std::uint32_t first_word;
  };

  std::size_t words_in(Net net) const { return (values_[net].bits + 31) / 32; }
  void write_values(Picoseconds time, std::span<const Net> nets, WaveFile& file);

  std::vector<Value> values_;
  std::vector<Change> changes_;
  std::vector<std::uint32_t> words_;
  std::size_t declared_ = 0;  // to the file
  std::optional<Picoseconds> written_through_;
  std::string digits_;
};

}  // namespace rc1000::traces
