// The interface of a check that observes the program's host API calls. A Cause identifies a call
// and its source location.
#pragma once

#include "platform/checker/callers.h"

namespace rc1000::platform {

class CallObserver {
 public:
  virtual ~CallObserver() = default;

  // Called before the call consumes any simulated time.
  virtual void before_call(const Cause& /*call*/) {}
  // Called when the call ends. If this function reports a violation for a call that would have
  // succeeded, the call fails, and this function is called again with the new status.
  virtual void after_call(const Call& /*call*/, rc1000_status /*status*/) {}
  // Called in rc1000_close(), after the last posted writes have completed.
  virtual void at_close(const Cause& /*closing*/) {}
};

}  // namespace rc1000::platform
