// Reports an interrupt handler that delays or waits for long.
#pragma once

#include "platform/checker/call_observer.h"

namespace rc1000::platform {

class HandlerSleepCheck final : public CallObserver {
 public:
  explicit HandlerSleepCheck(Recorder& recorder) : recorder_(recorder) {}

  void after_call(const Call& call, rc1000_status status) override;

 private:
  Recorder& recorder_;
};

}  // namespace rc1000::platform
