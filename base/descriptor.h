// An owned file descriptor. Reads and writes retry until they are complete.
#pragma once

#include <unistd.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace rc1000 {

// On failure, a member function returns -1 or false, and sets errno.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  explicit operator bool() const { return number_ >= 0; }
  int number() const { return number_; }
  // A path in /proc by which a child process can open the same file.
  std::string path() const;

  // Without an `offset`, these use the current position. A read is short only at the end of the
  // file.
  ssize_t read(std::span<std::uint8_t> buffer, std::optional<std::uint64_t> offset) const;
  bool write(std::span<const std::uint8_t> data, std::optional<std::uint64_t> offset = {}) const;
  bool write(std::string_view text, std::optional<std::uint64_t> offset = {}) const {
    return write({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()}, offset);
  }
  bool close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

 private:
  // After a failed call, returns whether to repeat it. On a non-blocking stream it waits for
  // `event`.
  bool should_retry(short event) const;

  int number_;
};

}  // namespace rc1000
