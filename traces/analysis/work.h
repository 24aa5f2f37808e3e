// The time that devices spent on uploads, processing and downloads, from a trace's records.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "traces/store/trace.h"

namespace rc1000::traces {

// The union of intervals of time. They must be added in order of their start.
struct Coverage {
  Picoseconds time = 0;
  Window span{kForever, 0};
  std::vector<Window> intervals;  // disjoint, and in order

  void add(Picoseconds start, Picoseconds end);
  // The covered time that lies within `window`.
  Picoseconds overlap(const Window& window) const;
};

struct Activity {
  Coverage coverage;
  std::uint64_t bytes = 0;     // excluding retries
  std::uint64_t repeated = 0;  // further bytes, in retries. The times include them
  Picoseconds bus = 0;
  Picoseconds local_bus = 0;
};

// A device's activity by phase. Uploads and downloads are DMA transfers. Processing is a run of a
// lane (one copy of the datapath), the work of a board design, or a GPU kernel.
struct Work {
  Activity upload;
  Activity processing;
  Activity download;
  Coverage any;
};

// Adds each transfer or processing record of these components to the Work that `owner` returns for
// the record's component. An empty `components` means all components.
void survey_work(const Trace& trace, const std::vector<std::string>& components,
                 const std::function<Work&(std::string_view component)>& owner);

// A user's device does not record its processing. This counts the time before each of its DMA
// transfers and interrupts, since the register write or transfer that preceded it.
void add_response_times(const Trace& trace, const std::string& component, Work& work);

// A bus design that uses no bank does its work behind its registers. This counts the accesses to
// its slaves, and the time from a write to the interrupt that followed it.
void add_slave_times(const Trace& trace, const std::string& card, Work& work);

// Returns the bus time of these devices' DMA within `when`. A transfer's bus time is assumed to be
// spread evenly over its duration.
Picoseconds bus_time_within(const Trace& trace, const std::vector<std::string>& components,
                            const Coverage& when);

}  // namespace rc1000::traces
