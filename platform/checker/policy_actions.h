// What a finding does to the program: it passes the debugger's hook, and fails a call or aborts.
#pragma once

#include "platform/host_api/call.h"

namespace rc1000::platform {

// Hears of every diagnostic. One that is to fail a call fails its own, if that is still in
// progress, and otherwise waits for the thread that made it.
void judge(Machine& machine, const Diagnostic& diagnostic, bool is_new);

// Each throws what a finding has left for the caller, if anything: of this very call, or of any.
void fail_for_own_violation(const Call& call);
void fail_for_violations(const Call& call);

// A thread has ended, so main() answers for what it left.
void forget_caller(Machine& machine, ThreadId thread);

// The first failure that no call has returned.
std::optional<Error> unreported_failure(const Machine& machine);

// Closes the recording, and aborts where the program's own frames are on the stack.
void abort_program(Machine& machine, const std::string& reason);

}  // namespace rc1000::platform
