// The registers of tests/platform/test_device.cpp, a user's device that can also misbehave.
#pragma once

#include <cstdint>

namespace rc1000::test::device {

inline constexpr std::uint16_t kVendor = 0x1234;
inline constexpr std::uint16_t kId = 0x7E57;

// In BAR0, which has a register map.
enum Offset : std::uint32_t {
  kScratch = 0x00,
  kAddress = 0x04,
  kLength = 0x08,
  kCommand = 0x0C,
  kStatus = 0x10,
  kSum = 0x14,         // of the bytes that were last read by DMA
  kSlow = 0x18,        // takes kSlowMicroseconds to read
  kDmaOnRead = 0x1C,   // starts a DMA as it is read
  kUnanswered = 0x20,  // gives an address error
  kHangs = 0x24,       // a read never returns
  kBuffer = 0x100,     // 256 bytes of memory
};
inline constexpr unsigned kSlowMicroseconds = 7;

enum Command : std::uint32_t {
  kSumInHandler = 1,  // the DMA runs inside b_transport()
  kSumInThread,
  kFillInThread,
  kInterruptAfter20Ms,
  kThrow,
  kLeaveResponseUnset,
  kNeverReturn,
  kDmaInMethod,
  kThrowNumber,
  kSumAfter5Ms,
};

// Bits of kStatus. Writing kDone clears it, and with it the interrupt.
inline constexpr std::uint32_t kDone = 1;
inline constexpr std::uint32_t kDmaFailed = 2;

}  // namespace rc1000::test::device
