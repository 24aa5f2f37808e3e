/* Generated from SystemRDL by `rc1000 device registers`. Do not edit. */
/* clang-format off */
#ifndef CRC32_REGISTERS_H
#define CRC32_REGISTERS_H

#define CRC32_SOURCE 0x00U
#define CRC32_LENGTH 0x04U
#define CRC32_CRC 0x08U
#define CRC32_CONTROL 0x0CU
#define CRC32_STATUS 0x10U

#define CRC32_LENGTH_BYTES 0x0001FFFFU
#define CRC32_LENGTH_BYTES_SHIFT 0U

#define CRC32_CONTROL_START 0x00000001U

#define CRC32_STATUS_BUSY 0x00000001U
#define CRC32_STATUS_DONE 0x00000002U
#define CRC32_STATUS_ERROR 0x00000004U

/* For rc1000::PciDevice::Bar::map. */
#define CRC32_REGISTER_MAP rc1000::RegisterMap{{ \
  {"SOURCE", 0x00U, 4, 0x00000000U, { \
    {"ADDRESS", 0xFFFFFFFFU, rc1000::RegisterMap::Access::kReadWrite}, \
  }}, \
  {"LENGTH", 0x04U, 4, 0x00000000U, { \
    {"BYTES", 0x0001FFFFU, rc1000::RegisterMap::Access::kReadWrite}, \
  }}, \
  {"CRC", 0x08U, 4, 0x00000000U, { \
    {"VALUE", 0xFFFFFFFFU, rc1000::RegisterMap::Access::kReadWrite}, \
  }}, \
  {"CONTROL", 0x0CU, 4, 0x00000000U, { \
    {"START", 0x00000001U, rc1000::RegisterMap::Access::kWriteOnly}, \
  }}, \
  {"STATUS", 0x10U, 4, 0x00000000U, { \
    {"BUSY", 0x00000001U, rc1000::RegisterMap::Access::kReadOnly}, \
    {"DONE", 0x00000002U, rc1000::RegisterMap::Access::kOneClears}, \
    {"ERROR", 0x00000004U, rc1000::RegisterMap::Access::kReadOnly}, \
  }}, \
}, { \
}}

#endif
