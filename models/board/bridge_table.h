// Generated from models/board/bridge.rdl by `./dev registers`. Do not edit.
// clang-format off
#pragma once

#include "models/tlm/register_file.h"

namespace rc1000::bridge_table {

inline constexpr Field kFields[] = {
  {"BYTES", 0xFFFFFFFF, Access::kReadOnly},
  {"DESIGN", 0x00000001, Access::kReadWrite},
  {"STREAM", 0x00000002, Access::kReadWrite},
  {"DESIGN", 0x00000001, Access::kOneClears},
  {"STREAM", 0x00000002, Access::kReadOnly},
  {"STREAMS", 0x0000FFFF, Access::kOneClears},
  {"NUMBER", 0x0000000F, Access::kReadWrite},
  {"ADDRESS", 0x007FFFFF, Access::kReadWrite},
  {"BYTES", 0x007FFFFF, Access::kWriteOnly},
  {"LAST", 0x80000000, Access::kWriteOnly},
  {"STOP", 0x00000001, Access::kWriteOnly},
  {"BYTES", 0x007FFFFF, Access::kReadOnly},
  {"LAST", 0x80000000, Access::kReadOnly},
  {"CYCLES", 0xFFFFFFFF, Access::kReadOnly},
};

inline constexpr Register kRegisters[] = {
  {"DIRECTORY_SIZE", 0x00, 4, 0x00000000, {kFields + 0, 1}},
  {"IRQ_ENABLE", 0x04, 4, 0x00000000, {kFields + 1, 2}},
  {"IRQ_STATUS", 0x08, 4, 0x00000000, {kFields + 3, 2}},
  {"STREAMS_DONE", 0x0C, 4, 0x00000000, {kFields + 5, 1}},
  {"STREAM_SELECT", 0x10, 4, 0x00000000, {kFields + 6, 1}},
  {"STREAM_ADDRESS", 0x14, 4, 0x00000000, {kFields + 7, 1}},
  {"STREAM_START", 0x18, 4, 0x00000000, {kFields + 8, 2}},
  {"STREAM_STOP", 0x1C, 4, 0x00000000, {kFields + 10, 1}},
  {"STREAM_RESULT", 0x20, 4, 0x00000000, {kFields + 11, 2}},
  {"STREAM_CYCLES", 0x24, 4, 0x00000000, {kFields + 13, 1}},
};

}  // namespace rc1000::bridge_table
