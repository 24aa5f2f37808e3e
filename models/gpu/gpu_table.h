// Generated from models/gpu/gpu.rdl by `./dev registers`. Do not edit.
// clang-format off
#pragma once

#include "models/tlm/register_file.h"

namespace rc1000::gpu_table {

inline constexpr Field kFields[] = {
  {"MAGIC", 0xFFFFFFFF, Access::kReadOnly},
  {"KIB", 0xFFFFFFFF, Access::kReadOnly},
  {"BUSY", 0x00000001, Access::kOneSets},
  {"CODE", 0x000000FF, Access::kReadOnly},
  {"ADDRESS", 0xFFFFFFC0, Access::kReadWrite},
  {"LOG2", 0x0000000F, Access::kReadWrite},
  {"COUNT", 0xFFFFFFFF, Access::kReadWrite},
  {"COUNT", 0xFFFFFFFF, Access::kReadOnly},
  {"DONE", 0x00000001, Access::kReadWrite},
  {"FAULT", 0x00000002, Access::kReadWrite},
  {"DONE", 0x00000001, Access::kOneClears},
  {"FAULT", 0x00000002, Access::kOneClears},
  {"HALF", 0xFFFFFFFF, Access::kReadOnly},
  {"HALF", 0xFFFFFFFF, Access::kReadOnly},
};

inline constexpr Register kRegisters[] = {
  {"ID", 0x00, 4, 0x55504756, {kFields + 0, 1}},
  {"MEMORY", 0x04, 4, 0x00000000, {kFields + 1, 1}},
  {"RESET", 0x08, 4, 0x00000000, {kFields + 2, 1}},
  {"FAULT", 0x0C, 4, 0x00000000, {kFields + 3, 1}},
  {"QUEUE_BASE", 0x10, 4, 0x00000000, {kFields + 4, 1}},
  {"QUEUE_SIZE", 0x14, 4, 0x00000000, {kFields + 5, 1}},
  {"SUBMITTED", 0x18, 4, 0x00000000, {kFields + 6, 1}},
  {"RETIRED", 0x1C, 4, 0x00000000, {kFields + 7, 1}},
  {"IRQ_ENABLE", 0x20, 4, 0x00000000, {kFields + 8, 2}},
  {"IRQ_PENDING", 0x24, 4, 0x00000000, {kFields + 10, 2}},
  {"TIMER_LOW", 0x30, 4, 0x00000000, {kFields + 12, 1}},
  {"TIMER_HIGH", 0x34, 4, 0x00000000, {kFields + 13, 1}},
};

}  // namespace rc1000::gpu_table
