// Generated from models/pci/config_space.rdl by `./dev registers`. Do not edit.
// clang-format off
#pragma once

#include "models/tlm/register_file.h"

namespace rc1000::pci_table {

inline constexpr Field kFields[] = {
  {"ID", 0x0000FFFF, Access::kReadOnly},
  {"ID", 0x0000FFFF, Access::kReadOnly},
  {"MEMORY", 0x00000002, Access::kReadWrite},
  {"MASTER", 0x00000004, Access::kReadWrite},
  {"PARITY_RESPONSE", 0x00000040, Access::kReadWrite},
  {"MASTER_PARITY_ERROR", 0x00000100, Access::kOneClears},
  {"DEVSEL", 0x00000600, Access::kReadOnly},
  {"SIGNALLED_TARGET_ABORT", 0x00000800, Access::kOneClears},
  {"RECEIVED_TARGET_ABORT", 0x00001000, Access::kOneClears},
  {"RECEIVED_MASTER_ABORT", 0x00002000, Access::kOneClears},
  {"DETECTED_PARITY_ERROR", 0x00008000, Access::kOneClears},
  {"REVISION", 0x000000FF, Access::kReadOnly},
  {"CODE", 0xFFFFFF00, Access::kReadOnly},
  {"SIZE", 0x000000FF, Access::kReadWrite},
  {"CLOCKS", 0x000000FF, Access::kReadWrite},
  {"ADDRESS", 0xFFFFFFF0, Access::kReadWrite},
  {"ADDRESS", 0xFFFFFFF0, Access::kReadWrite},
  {"ADDRESS", 0xFFFFFFF0, Access::kReadWrite},
  {"ADDRESS", 0xFFFFFFF0, Access::kReadWrite},
  {"ADDRESS", 0xFFFFFFF0, Access::kReadWrite},
  {"ADDRESS", 0xFFFFFFF0, Access::kReadWrite},
  {"VENDOR", 0x0000FFFF, Access::kReadOnly},
  {"DEVICE", 0xFFFF0000, Access::kReadOnly},
  {"NUMBER", 0x000000FF, Access::kReadWrite},
  {"PIN", 0x000000FF, Access::kReadOnly},
};

inline constexpr Register kRegisters[] = {
  {"VENDOR", 0x00, 2, 0x00000000, {kFields + 0, 1}},
  {"DEVICE", 0x02, 2, 0x00000000, {kFields + 1, 1}},
  {"COMMAND", 0x04, 2, 0x00000000, {kFields + 2, 3}},
  {"STATUS", 0x06, 2, 0x00000000, {kFields + 5, 6}},
  {"CLASS", 0x08, 4, 0x00000000, {kFields + 11, 2}},
  {"CACHE_LINE", 0x0C, 1, 0x00000000, {kFields + 13, 1}},
  {"LATENCY_TIMER", 0x0D, 1, 0x00000000, {kFields + 14, 1}},
  {"BAR0", 0x10, 4, 0x00000000, {kFields + 15, 1}},
  {"BAR1", 0x14, 4, 0x00000000, {kFields + 16, 1}},
  {"BAR2", 0x18, 4, 0x00000000, {kFields + 17, 1}},
  {"BAR3", 0x1C, 4, 0x00000000, {kFields + 18, 1}},
  {"BAR4", 0x20, 4, 0x00000000, {kFields + 19, 1}},
  {"BAR5", 0x24, 4, 0x00000000, {kFields + 20, 1}},
  {"SUBSYSTEM", 0x2C, 4, 0x00000000, {kFields + 21, 2}},
  {"INTERRUPT_LINE", 0x3C, 1, 0x00000000, {kFields + 23, 1}},
  {"INTERRUPT_PIN", 0x3D, 1, 0x00000001, {kFields + 24, 1}},
};

}  // namespace rc1000::pci_table
