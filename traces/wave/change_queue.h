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

  std::size_t size() const { return size_; }
  // Whether the initial values have been taken for the file.
  bool has_begun() const { return has_begun_; }
  // The last time that has been written.
  const std::optional<Picoseconds>& written_through() const { return written_through_; }
  // For each net, whether it has changed in the file.
  std::vector<bool> changed_nets() const;

  // Removes the changes before `limit` from the queue. Those up to `start` become initial values.
  // If there are later times to write, this gives the file any new declarations, and returns true.
  bool take_before(Picoseconds limit, Picoseconds start, std::span<const Declaration> declarations,
                   WaveFile& file);
  // Writes what was taken, in order. Meanwhile, another thread may call add(), size() and
  // has_begun(). Throws Error.
  void write_taken(Picoseconds start, WaveFile& file);
  void clear();

 private:
  struct Value {
    std::uint32_t first_word = 0;  // in latest_ and written_
    Picoseconds since = 0;
    bool is_set = false;
    bool is_written = false;
    bool changes = false;  // in the file
  };
  // Changes that were added consecutively, and have the same time. They are sorted as a unit.
  struct Batch {
    Picoseconds time;
    std::size_t begin;  // in log_
    std::size_t end;
  };

  template <typename Visit>
  void for_each_taken(const Batch& batch, Visit visit);
  void write_values(Picoseconds time, std::span<const Net> nets, WaveFile& file);

  static constexpr std::size_t kCacheLineBytes = 64;

  std::vector<std::uint32_t> word_counts_;  // by net

  // For each change, its net and its words.
  alignas(kCacheLineBytes) std::vector<std::uint32_t> log_;
  std::vector<Batch> batches_;
  std::size_t size_ = 0;
  bool has_begun_ = false;
  std::size_t declared_ = 0;  // to the file

  // write_taken() changes only these.
  alignas(kCacheLineBytes) std::vector<std::uint32_t> taken_log_;
  std::vector<Batch> taken_batches_;
  std::vector<Value> values_;
  std::vector<std::uint32_t> latest_;
  std::vector<std::uint32_t> written_;  // the values that were last written to the file
  std::optional<Picoseconds> written_through_;
};

}  // namespace rc1000::traces
