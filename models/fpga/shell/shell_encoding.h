// How the shell's commands are laid out on the control port (include/rc1000/shell_protocol.h). The
// shell is the logic around a datapath that executes the host's commands.
#pragma once

#include <rc1000/ciphers.h>
#include <rc1000/shell_protocol.h>

#include <cstddef>
#include <cstdint>

namespace rc1000::fpga {

// Some commands carry an operand in their low four bits.
inline unsigned operand_of(std::uint8_t first) {
  return first & RC1000_SHELL_DETAIL;
}
inline unsigned opcode_of(std::uint8_t first) {
  return first > RC1000_SHELL_DETAIL ? first & ~RC1000_SHELL_DETAIL : first;
}

// The number of bytes that follow a command's first byte.
inline std::size_t argument_bytes(std::uint8_t first) {
  switch (opcode_of(first)) {
    case RC1000_SHELL_FIFO_DEPTH:
    case RC1000_SHELL_ACCESS_CYCLES:
      return 1;
    case RC1000_SHELL_LOAD_KEY:
      return operand_of(first) <= RC1000_KEY_256 ? RC1000_KEY_BYTES(operand_of(first)) : 0;
    case RC1000_SHELL_ARM:
      return RC1000_BLOCK_BYTES + RC1000_SHELL_COUNT_BYTES;
    default:
      return 0;
  }
}

}  // namespace rc1000::fpga
