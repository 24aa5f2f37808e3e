// Receives what the RTL prints. A $warning becomes a diagnostic, and all other text goes to the
// `print` callback. It also forwards the RTL's coverage.
#pragma once

#include <rc1000/design.h>

#include <functional>
#include <set>
#include <string>

#include "traces/recorder/recorder.h"

namespace rc1000::fpga {

class RtlOutput {
 public:
  using Cover = std::function<void(const rc1000_cover_point& point)>;

  // The functions may be empty.
  RtlOutput(Recorder& recorder, std::function<void(const char* text)> print, Cover cover)
      : recorder_(recorder), print_(std::move(print)), cover_(std::move(cover)) {}

  // Returns the environment with callbacks to this object.
  rc1000_environment attached_to(rc1000_environment environment);

 private:
  void take(const char* text);

  Recorder& recorder_;
  std::function<void(const char* text)> print_;
  Cover cover_;
  std::set<std::string> files_;  // file names that Cause objects point to
};

}  // namespace rc1000::fpga
