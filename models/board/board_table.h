// Generated from models/board/board.rdl by `./dev registers`. Do not edit.
// clang-format off
#pragma once

#include "models/tlm/register_file.h"

namespace rc1000::board_table {

inline constexpr Field kFields[] = {
  {"MAGIC", 0xFFFFFFFF, Access::kReadOnly},
  {"HZ", 0xFFFFFFFF, Access::kReadWrite},
  {"HZ", 0xFFFFFFFF, Access::kReadWrite},
  {"BANKS", 0x0000000F, Access::kWriteOnly},
  {"BANKS", 0x0000000F, Access::kWriteOnly},
  {"HOST", 0x0000000F, Access::kReadOnly},
  {"FPGA", 0x000000F0, Access::kReadOnly},
  {"WAITING", 0x00000F00, Access::kReadOnly},
  {"DATA", 0x000000FF, Access::kWriteOnly},
  {"DATA", 0x000000FF, Access::kReadOnly},
  {"VALID", 0x00000100, Access::kReadOnly},
  {"STATUS_FULL", 0x00000001, Access::kReadOnly},
  {"CONTROL_FULL", 0x00000002, Access::kReadOnly},
  {"CONFIGURED", 0x00000004, Access::kReadOnly},
  {"HAS_WINDOW", 0x00000008, Access::kReadOnly},
  {"INTERRUPT", 0x00000010, Access::kReadOnly},
  {"ASSERT", 0x00000001, Access::kReadWrite},
  {"STATUS_FULL", 0x00000001, Access::kReadWrite},
  {"CONTROL_EMPTY", 0x00000002, Access::kReadWrite},
  {"BANKS_GRANTED", 0x00000004, Access::kReadWrite},
  {"DESIGN", 0x00000008, Access::kReadWrite},
  {"STATUS_FULL", 0x00000001, Access::kReadOnly},
  {"CONTROL_EMPTY", 0x00000002, Access::kReadOnly},
  {"BANKS_GRANTED", 0x00000004, Access::kReadOnly},
  {"DESIGN", 0x00000008, Access::kReadOnly},
  {"BRIDGE", 0x00000001, Access::kReadWrite},
  {"PAGE", 0xFFFFF800, Access::kReadWrite},
};

inline constexpr Register kRegisters[] = {
  {"ID", 0x00, 4, 0x4B314352, {kFields + 0, 1}},
  {"MCLK", 0x04, 4, 0x00000000, {kFields + 1, 1}},
  {"VCLK", 0x08, 4, 0x00000000, {kFields + 2, 1}},
  {"BANK_REQUEST", 0x10, 4, 0x00000000, {kFields + 3, 1}},
  {"BANK_RELEASE", 0x14, 4, 0x00000000, {kFields + 4, 1}},
  {"BANK_STATUS", 0x18, 4, 0x00000000, {kFields + 5, 3}},
  {"CONTROL", 0x20, 4, 0x00000000, {kFields + 8, 1}},
  {"STATUS", 0x24, 4, 0x00000000, {kFields + 9, 2}},
  {"FPGA_STATE", 0x28, 4, 0x00000000, {kFields + 11, 5}},
  {"FPGA_RESET", 0x2C, 4, 0x00000000, {kFields + 16, 1}},
  {"IRQ_ENABLE", 0x30, 4, 0x00000000, {kFields + 17, 4}},
  {"IRQ_PENDING", 0x34, 4, 0x00000000, {kFields + 21, 4}},
  {"WINDOW_BASE", 0x38, 4, 0x00000000, {kFields + 25, 2}},
};

}  // namespace rc1000::board_table
