// Follows one byte through a trace, from the driver's buffer through a device and back.
#pragma once

#include <string>
#include <vector>

#include "traces/store/trace.h"

namespace rc1000::traces {

struct Journey {
  std::string device;  // the device's title, such as "GPU"
  std::uint64_t address = 0;
  std::optional<std::uint64_t> local_address;  // nullopt if the byte never left the host
  // In order of time: the transactions that carried the byte, their causes and their interrupts.
  std::vector<Transaction> steps;
  std::string device_name;
};

// Returns a journey for each device that received the byte. `offset` is a position in the
// concatenation of the buffers that were mapped for a device to read. For a job it is therefore the
// offset in the input, even if several cards share the job.
std::vector<Journey> follow(const Trace& trace, std::uint64_t offset);

}  // namespace rc1000::traces
