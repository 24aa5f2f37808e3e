// Monitors a shell's status bytes, and reports each command that the shell rejects. The shell is
// the logic around a datapath that executes the host's commands. The monitor uses only the status
// port, so it works for both the TLM shell and the RTL shell.
#pragma once

#include <cstdint>

#include "traces/recorder/recorder.h"

namespace rc1000::fpga {

class CommandMonitor {
 public:
  explicit CommandMonitor(Recorder& recorder) : recorder_(recorder) {}

  // Called for each status byte that the shell sends to the host.
  void sent(std::uint8_t byte, const Cause& cause);
  void reset() { rest_of_reply_ = 0; }

 private:
  Recorder& recorder_;
  unsigned rest_of_reply_ = 0;  // bytes of the current reply that are still to come
};

}  // namespace rc1000::fpga
