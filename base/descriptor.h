// An open file descriptor, with reads and writes that do all that they are asked.
#pragma once

#include <unistd.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

namespace rc1000::cli {

// Members return -1 or false, with errno set, when the system refuses.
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

  // From `offset`, or else from where the stream is. Short only at the end of the file.
  ssize_t read(std::span<std::uint8_t> buffer, std::optional<std::uint64_t> offset) const;
  bool write(std::span<const std::uint8_t> data) const;
  bool write(std::string_view text) const {
    return write({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
  }
  bool close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

 private:
  // After a failed call: whether to try again, having waited for `event` if the stream is one that
  // does not block.
  bool should_retry(short event) const;

  int number_;
};

}  // namespace rc1000::cli
