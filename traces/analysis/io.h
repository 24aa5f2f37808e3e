// Programmed I/O, DMA and interrupts of each device, and the time in the program's calls. These
// totals cover the whole run on node 0, and assume nothing about what a device does.
#pragma once

#include <string>
#include <vector>

#include "traces/analysis/devices.h"

namespace rc1000::traces {

// The time of an access is that of the CPU's call. The time of a DMA is its time on the bus.
struct Traffic {
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
  Picoseconds time = 0;

  void add(std::uint64_t more_bytes, Picoseconds more_time) {
    ++count;
    bytes += more_bytes;
    time += more_time;
  }
};

struct Durations {
  std::uint64_t count = 0;
  Picoseconds mean = 0;
  Picoseconds max = 0;
};

struct RegisterUse {
  std::string name;
  std::uint64_t reads = 0;
  std::uint64_t writes = 0;
  Picoseconds time = 0;
};

struct DeviceIo {
  Device device;
  Traffic register_reads;
  Traffic register_writes;
  Traffic sram_reads;
  Traffic sram_writes;
  Traffic dma_from_host;
  Traffic dma_to_host;
  Traffic dma_from_devices;  // whichever of the two devices was the bus master
  Traffic dma_to_devices;
  double bus_share = 0;  // its bytes, as a share of those that all devices on its bus moved
  std::uint64_t interrupts = 0;
  Durations interrupt_latency;         // until a wait returned or a handler made its first call
  Durations interrupt_asserted;        // until the line fell
  std::vector<RegisterUse> registers;  // the ten most used, in descending order
};

// One thread's calls of one function.
struct CallTotals {
  std::string thread;
  std::string function;
  std::uint64_t count = 0;
  Picoseconds time = 0;
};

// Omits the devices that had no traffic and no interrupt.
std::vector<DeviceIo> io_of(const Trace& trace, const std::vector<Device>& devices);

// Returns the totals of the host API calls, in descending order of time.
std::vector<CallTotals> calls_of(const Trace& trace);

}  // namespace rc1000::traces
