// Follows a shell's status bytes, and flags each command that it refuses. It sees only the port, so
// it serves the TLM shell and the RTL one alike.
#pragma once

#include <cstdint>

#include "traces/recorder/recorder.h"

namespace rc1000::fpga {

class CommandMonitor {
 public:
  explicit CommandMonitor(Recorder& recorder) : recorder_(recorder) {}

  void sent(std::uint8_t byte, const Cause& cause);
  void reset() { rest_of_reply_ = 0; }

 private:
  Recorder& recorder_;
  unsigned rest_of_reply_ = 0;  // in bytes
};

}  // namespace rc1000::fpga
