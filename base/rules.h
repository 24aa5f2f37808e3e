// The rules of the checker, which detects a driver's or a design's misuse of the hardware. The
// settings check.*, the diagnostics and docs/checker.md use this table.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace rc1000 {

enum class Rule {
  kDecodeOff,
  kUnmappedAccess,
  kMisalignedAccess,
  kWrongWidth,
  kReadOnlyWrite,
  kReservedWrite,
  kWriteAborted,
  kReadAborted,
  kLocalAddressUnmapped,
  kClockOutOfRange,

  kDmaWithoutBusMastering,
  kDmaUnmapped,
  kDmaAfterFree,
  kDmaDirection,
  kDmaWrongDevice,
  kDmaAborted,
  kBufferChangedInFlight,
  kMissingSync,
  kBadDescriptor,
  kEndlessChain,
  kChannelBusy,

  kBankNotOwned,
  kSramNeverWritten,
  kControlPortOverrun,
  kNoDesign,
  kNoKey,
  kCommandRefused,
  kCoreClockAboveRating,
  kSramAccessTooFast,
  kDesignFault,
  kDesignSilent,
  kBusProtocol,
  kBusError,
  kBusTimeout,
  kGpuFault,
  kKernelOutOfBounds,
  kKernelDivergentBarrier,
  kKernelRace,
  kKernelEndless,
  kDeviceFault,

  kLinuxMemoryError,
  kLinuxLocking,
  kLinuxSleepInAtomic,
  kLinuxDmaApi,
  kLinuxWarning,
  kTimeStandsStill,

  kAcknowledgeNotFlushed,
  kInterruptNotAcknowledged,
  kHandlerSleeps,
  kUnlockedReadModifyWrite,
  kDeadlock,
  kTimeout,
  kEndlessPoll,
  kLongWait,
  kBadCall,
  kUncaughtException,
  kLeak
};

inline constexpr std::size_t kRuleCount = static_cast<std::size_t>(Rule::kLeak) + 1;

// The action taken when a rule is violated.
enum class Policy { kAbort, kFail, kWarn, kOff };
inline constexpr std::string_view kPolicyNames[] = {"abort", "fail", "warn", "off"};

struct RuleInfo {
  Rule rule;
  std::string_view name;  // does not change between releases
  Policy policy;          // the default policy
  std::string_view meaning;
  std::string_view fix;  // the default advice, which a violation may override
};

const std::array<RuleInfo, kRuleCount>& rule_table();

inline const RuleInfo& info_of(Rule rule) {
  return rule_table()[static_cast<std::size_t>(rule)];
}

}  // namespace rc1000
