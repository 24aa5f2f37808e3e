// Loops that may never end. No loop can be proved endless from outside, so there are two degrees.
//
// An endless poll repeats its calls exactly, with nothing left that could end it. A long wait only
// repeats its lines while no device gets anywhere: it may count, watch the time, or rely on a
// thread.
#pragma once

#include <cstdint>
#include <optional>

#include "platform/host_api/call.h"

namespace rc1000::platform {

// One turn of what may be a polling loop.
struct Poll {
  enum class Kind { kRead, kWrite, kDelay, kWait };

  Kind kind;
  std::uint64_t value = 0;
  const rc1000_device* device = nullptr;
  std::optional<unsigned> bar = {};  // none for configuration space
  std::uint64_t offset = 0;
};

void note_poll(Machine& machine, const Call& call, const Poll& poll);

// At the end of every timed call.
void note_call(Machine& machine, const Call& call, rc1000_status status);

// For each PollWatch of the machine.
bool may_end_a_poll(Machine& machine);
bool gets_anywhere(Machine& machine);

}  // namespace rc1000::platform
