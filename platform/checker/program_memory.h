// Asks the operating system whether a program's buffer is accessible, without risking a crash.
#pragma once

#include <cstdint>
#include <span>

namespace rc1000::platform {

// Whether the whole buffer is mapped in this process. free() unmaps large blocks.
bool is_in_address_space(std::span<const std::uint8_t> buffer);

// Each tries the first and the last byte, and changes neither.
bool is_readable(std::span<std::uint8_t> buffer);
bool is_writable(std::span<std::uint8_t> buffer);

}  // namespace rc1000::platform
