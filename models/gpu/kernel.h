// What makes the bytes of a launch. The GPU model takes one of these, and supplies the time itself.
#pragma once

#include <rc1000/ciphers.h>

#include <cstdint>
#include <span>

#include "base/error.h"

namespace rc1000::gpu {

inline constexpr std::size_t kBlockBytes = RC1000_BLOCK_BYTES;

constexpr unsigned rounds_for(std::size_t key_bytes) {
  return static_cast<unsigned>(key_bytes / 4 + 6);
}

class Kernel {
 public:
  virtual ~Kernel() = default;

  // Does now what the first run() would have to. Throws Error.
  virtual void prepare() {}

  // AES-CTR in place, on whole blocks. Throws Error.
  virtual void run(std::span<std::uint8_t> data, std::span<const std::uint8_t> key,
                   std::span<const std::uint8_t, 16> counter) = 0;
};

}  // namespace rc1000::gpu
