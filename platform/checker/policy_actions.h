// Applies each diagnostic's policy to a program that uses the host API.
//
// With `fail`, the call that caused the diagnostic returns an error. If that call has already
// returned, a later call of the same thread does.
#pragma once

#include <optional>
#include <string>

#include "platform/checker/callers.h"
#include "platform/recording/recording.h"

namespace rc1000::platform {

// These throw the caller's pending failure, if any. The first considers only the current call; the
// second also considers earlier calls.
void fail_for_own_violation(const Call& call);
void fail_for_violations(const Call& call);

class PolicyActions {
 public:
  // Subscribes to the recording's diagnostics.
  PolicyActions(Callers& callers, Scheduler& scheduler, Recording& recording);

  // The first failure that no call has returned.
  std::optional<Error> unreported_failure() const;
  // Closes the recording, and aborts. The abort runs on the program's own stack, so that a
  // debugger's backtrace shows the program's code.
  void abort_program(const std::string& reason);

 private:
  void apply(const Diagnostic& diagnostic, bool is_new);
  void assign_failure(const Diagnostic& violation);

  Callers& callers_;
  Scheduler& scheduler_;
  Recording& recording_;
};

}  // namespace rc1000::platform
