// The reference implementation of counter mode, against which every device's output is checked.
// OpenSSL provides AES, and Crypto++ provides MARS, RC6, Serpent and Twofish.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "sw/fastaes/device.h"

namespace rc1000::fastaes {

// Encrypts the next part of the stream, less than 2 GiB at a time. `out` may be `in.data()`.
using ReferenceStream = std::function<void(std::span<const std::uint8_t> in, std::uint8_t* out)>;

// `cipher` is one of RC1000_CIPHER_*. Throws Error for a key that is not 16, 24 or 32 bytes.
ReferenceStream open_reference(unsigned cipher, std::span<const std::uint8_t> key,
                               const Counter& first);

}  // namespace rc1000::fastaes
