// A library's counter mode, as one stream: what every device's output is checked against. OpenSSL
// serves for AES, and Crypto++ for the other finalists.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "sw/fastaes/device.h"

namespace rc1000::fastaes {

// Gives the next bytes of the stream, less than 2 GiB at a time. `out` may be `in.data()`.
using ReferenceStream = std::function<void(std::span<const std::uint8_t> in, std::uint8_t* out)>;

// `cipher` is one of RC1000_CIPHER_*. Throws Error for a key that is not 16, 24 or 32 bytes.
ReferenceStream open_reference(unsigned cipher, std::span<const std::uint8_t> key,
                               const Counter& first);

}  // namespace rc1000::fastaes
