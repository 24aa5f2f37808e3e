// One byte's way from the driver's buffer through a device and back.
#pragma once

#include <string>
#include <vector>

#include "traces/store/trace.h"

namespace rc1000::traces {

struct Journey {
  std::string device;  // its title
  std::uint64_t address = 0;
  std::optional<std::uint64_t> local_address;  // nothing if it never left the host
  // In order of time: what carried the byte, with the calls behind that and the interrupts after.
  std::vector<Transaction> steps;
};

// `offset` counts through the buffers that were mapped for a device to read, in order, so for a job
// it is the offset in the input. There is a journey for each device that was given the byte.
std::vector<Journey> follow(const Trace& trace, std::uint64_t offset);

}  // namespace rc1000::traces
