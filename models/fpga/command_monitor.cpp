// Turns the shell's error status bytes into diagnostics.
#include "models/fpga/command_monitor.h"

#include <fmt/core.h>
#include <rc1000/shell_protocol.h>

#include "models/tlm/reporting.h"

namespace rc1000::fpga {

void CommandMonitor::sent(std::uint8_t byte, const Cause& cause) {
  if (rest_of_reply_ > 0) {
    --rest_of_reply_;
    return;
  }
  const auto rejected = [&](Rule rule, const char* what, const char* fix) {
    flag(recorder_,
         {rule, fmt::format("the shell rejected {}, with the status byte {:#04x}", what, byte),
          "CONTROL.DATA", cause, fix});
  };
  switch (byte) {
    case RC1000_SHELL_IDENTIFY:
      rest_of_reply_ = RC1000_SHELL_IDENTITY_BYTES;
      return;
    case RC1000_SHELL_READ_TIMERS:
      rest_of_reply_ = RC1000_SHELL_TIMERS * RC1000_SHELL_TIMER_BYTES;
      return;
    case RC1000_SHELL_ERROR | RC1000_SHELL_NO_KEY:
      return rejected(Rule::kNoKey, "to start a lane that has no key", "");
    case RC1000_SHELL_ERROR | RC1000_SHELL_UNKNOWN_COMMAND:
      return rejected(Rule::kCommandRefused, "a byte that is no command",
                      "check that the command before it had the right number of bytes");
    case RC1000_SHELL_ERROR | RC1000_SHELL_BAD_ARGUMENT:
      return rejected(Rule::kCommandRefused, "a command with a bad argument",
                      "a lane and a key size must be the design's; a block count is 1 to 131072, a "
                      "FIFO depth a power of two from 2 to 64, and access cycles 1 to 16");
    case RC1000_SHELL_ERROR | RC1000_SHELL_LANE_BUSY:
      return rejected(Rule::kCommandRefused, "a command while a lane is busy",
                      "wait for the lane's RC1000_SHELL_DONE first; it needs its bank to finish");
    case RC1000_SHELL_ERROR | RC1000_SHELL_NOT_ARMED:
      return rejected(Rule::kCommandRefused, "to start a lane that is not armed",
                      "send RC1000_SHELL_ARM before each start");
    default:
      return;
  }
}

}  // namespace rc1000::fpga
