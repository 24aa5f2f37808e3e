// A source of bytes: a file, a pipe or memory.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace rc1000 {

class Input {
 public:
  virtual ~Input() = default;

  // Fills the buffer, and returns the count, which is short only at the end. A pipe must be read in
  // order. Throws Error.
  virtual std::size_t read(std::uint64_t offset, std::span<std::uint8_t> buffer) = 0;
  auto reader() {
    return [this](std::uint64_t offset, std::span<std::uint8_t> buffer) {
      return read(offset, buffer);
    };
  }
  // Returns the size in bytes, or nullopt for a pipe.
  virtual std::optional<std::uint64_t> size() const = 0;
};

// "-" is standard input. `shared` means that several jobs will read the input. A pipe is then first
// copied to a temporary file, so that a fast device never waits for a slow one.
std::unique_ptr<Input> open_input(const std::string& path, bool shared);

// The bytes must outlive the input.
std::unique_ptr<Input> input_in_memory(std::span<const std::uint8_t> bytes);

// Returns the rest of `input` after its first `bytes` bytes, which the caller has already read.
std::unique_ptr<Input> rest_of(std::unique_ptr<Input> input, std::uint64_t bytes);

}  // namespace rc1000
