// Traces one byte from the driver's buffer through a device and back.
#pragma once

#include <string>
#include <vector>

#include "traces/store/trace.h"

namespace rc1000::traces {

struct Journey {
  std::string device;  // its title
  std::uint64_t address = 0;
  std::optional<std::uint64_t> local_address;  // nothing if it never left the host
  // In order of time: the transactions that carried the byte, their causes and their interrupts.
  std::vector<Transaction> steps;
  std::string device_name;
};

// `offset` counts through the buffers that were mapped for a device to read, in order, so for a job
// it is the offset in the input, even if several cards share the job. There is a journey for each
// device that was given the byte.
std::vector<Journey> follow(const Trace& trace, std::uint64_t offset);

}  // namespace rc1000::traces
