// Splits one job among several devices, in proportion to their speeds.
//
// The input is processed in batches, called rounds (not cipher rounds), since its length may be
// unknown. Each round is divided by the speeds measured in the previous round. The first round is
// therefore small, and later rounds grow to a limit that bounds memory.
#pragma once

#include "sw/fastaes/job.h"

namespace rc1000::fastaes {

struct Split {
  std::uint64_t bytes = 0;
  rc1000_time total = 0;
  std::vector<Result> shares;  // each device's rounds, summed
};

// Ignores `job.device`. With several devices it also ignores `job.blocks_per_key`. A device whose
// cipher is not AES is rejected. A single device runs the whole job, as in run(). If a round has
// wrong output, that round is not written and the job stops.
Split run_split(rc1000_node* node, std::span<Device* const> devices, const Job& job);

}  // namespace rc1000::fastaes
