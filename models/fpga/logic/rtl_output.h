// Receives what the RTL prints. A $warning becomes a diagnostic, and all other text goes to the
// `print` callback.
#pragma once

#include <rc1000/design.h>

#include <functional>
#include <set>
#include <string>

#include "traces/recorder/recorder.h"

namespace rc1000::fpga {

class RtlOutput {
 public:
  // `print` may be empty.
  RtlOutput(Recorder& recorder, std::function<void(const char* text)> print)
      : recorder_(recorder), print_(std::move(print)) {}

  // Returns the environment for an RTL instance. Its print callback points to this object.
  rc1000_environment environment(std::uint64_t seed);

 private:
  void take(const char* text);

  Recorder& recorder_;
  std::function<void(const char* text)> print_;
  std::set<std::string> files_;  // file names that Cause objects point to
};

}  // namespace rc1000::fpga
