// What the operating system knows of a buffer of the program's. None of this can fault.
#pragma once

#include <cstdint>
#include <span>

namespace rc1000::platform {

// Whether the program has all of this memory. free() gives a large block back to the system.
bool is_in_address_space(std::span<const std::uint8_t> buffer);

// Each tries the first and the last byte, and changes neither.
bool is_readable(std::span<std::uint8_t> buffer);
bool is_writable(std::span<std::uint8_t> buffer);

}  // namespace rc1000::platform
