// A check that follows the program's calls of the host API.
#pragma once

#include "platform/checker/callers.h"

namespace rc1000::platform {

class CallObserver {
 public:
  virtual ~CallObserver() = default;

  // Before any of the call's time has passed.
  virtual void before_call(const Cause& /*call*/) {}
  // If this flags a violation against a call that was to succeed, the call fails, and this is
  // called again with the new status.
  virtual void after_call(const Call& /*call*/, rc1000_status /*status*/) {}
  // After the last posted writes have completed.
  virtual void at_close(const Cause& /*closing*/) {}
};

}  // namespace rc1000::platform
