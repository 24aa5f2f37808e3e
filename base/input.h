// Where a job's bytes come from: a file, a pipe, or a seed.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "sw/fastaes/job.h"

namespace rc1000::cli {

class Input {
 public:
  virtual ~Input() = default;

  // As fastaes::Job::read. Throws Failure.
  virtual std::size_t read(std::uint64_t offset, std::span<std::uint8_t> buffer) = 0;
  fastaes::Reader reader() {
    return [this](std::uint64_t offset, auto buffer) { return read(offset, buffer); };
  }
  // Unknown for a pipe.
  virtual std::optional<std::uint64_t> size() const = 0;
};

// "-" is standard input. If several jobs will read it, a pipe is first copied to a temporary file,
// so that a fast device never waits for a slow one.
std::unique_ptr<Input> open_input(const std::string& path, bool shared);

// The bytes must outlast it.
std::unique_ptr<Input> input_in_memory(std::span<const std::uint8_t> bytes);

// What follows the first `bytes` of an input, which have been read.
std::unique_ptr<Input> rest_of(std::unique_ptr<Input> input, std::uint64_t bytes);

enum SeededStream { kSeededData, kSeededKey, kSeededIv };

// A job with a key of 128 bits and a first counter, and nothing else.
fastaes::Job seeded_cipher(std::uint64_t seed);

// Each `stream` of a seed is another sequence, the same on every computer.
std::unique_ptr<Input> seeded_input(std::uint64_t seed, std::uint64_t stream, std::uint64_t size);

}  // namespace rc1000::cli
