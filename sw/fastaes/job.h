// Runs a counter-mode job. Input of any length is streamed through a device in chunks. Each chunk
// is checked against the reference library (OpenSSL or Crypto++) before it is written. A job uses
// two chunks of memory, or four if it reads ahead.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sw/fastaes/device.h"

namespace rc1000::fastaes {

inline constexpr const char* kOutOfMemory =
    "this computer has too little memory for the job's buffers; lower gpu.chunk or cluster.round, "
    "or raise the limit of `ulimit -v`";

using Reader = std::function<std::size_t(std::uint64_t offset, std::span<std::uint8_t> buffer)>;
using Writer = std::function<void(std::span<const std::uint8_t> output)>;

struct Job {
  Device* device = nullptr;
  std::vector<std::uint8_t> key;
  Counter iv{};
  // Fills the buffer from `offset` in the input, and returns the bytes put there: fewer only at
  // the end. Offsets come in order. Neither callback takes simulated time, and either may throw.
  Reader read;
  Writer write;
  // If not 0, the cipher key is incremented, as one big-endian number, after every `blocks_per_key`
  // blocks. The counter is not reset.
  std::uint64_t blocks_per_key = 0;
  // Whether another thread may call `read` for the next chunk, while the device works on this one.
  bool may_read_ahead = false;
};

// A Reader and a Writer for data in memory. The input and the output may be the same buffer.
Reader reader_of(std::span<const std::uint8_t> input);
Writer writer_to(std::uint8_t* output);

struct Result {
  std::uint64_t bytes = 0;
  rc1000_time start = 0;
  rc1000_time total = 0;  // from the first driver call to the last byte back in host memory
  rc1000_time end = 0;    // later than start + total for a share that has waited for others
  transfer_times transfers{};
  Device::Timers processing;  // with several cards, `processing.cards` has each one's work
  unsigned cipher = RC1000_CIPHER_AES;
  std::size_t nodes = 1;
  std::uint64_t keys = 1;
  Verification verification = Verification::kAgainstTheReference;
  // The offset of the first wrong output. The job stops at that chunk, and does not write it.
  std::optional<std::uint64_t> first_mismatch;
};

// Starts the jobs at the same simulated instant, each in a host thread and on a device of its own,
// and waits for all. If one throws, the others stop after their chunk and the exception is passed
// on.
std::vector<Result> run(rc1000_node* node, std::span<const Job> jobs);

}  // namespace rc1000::fastaes
