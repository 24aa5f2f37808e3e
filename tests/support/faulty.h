// The commands of tests/rtl/faulty.sv, a test design that misbehaves on request. The host sends
// each as a byte to the control port.
#pragma once

#include <cstdint>

namespace rc1000::test::faulty {

enum Task : std::uint8_t {
  kCountRises = 1,  // of vclk, in 100 cycles of mclk
  kCountFalls,
  kCountReset,  // counts edges during reset, of the clock that had fewer
  kLookUp,
  kReadUngranted,  // word 0x123 of bank 2
  kWriteUngranted,
  kPrint,
  kFinish,
  kFatal,
  kAssert,
  kFatalOnVclk,
  kSpin,
  kFeignIdle,  // answers after 200 cycles, with idle_o high all along
  kShowRing,   // answers 0xA5 if an asynchronous reset has taken effect
  kRoll        // answers with a value from $urandom
};

}  // namespace rc1000::test::faulty
