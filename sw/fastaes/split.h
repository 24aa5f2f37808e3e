// One job on several devices at once, each taking a share by its speed.
//
// The input is processed in rounds, since its length may be unknown. Each round is divided by the
// speeds measured in the previous round. The first round is therefore small, and later rounds grow
// to a limit that bounds memory.
#pragma once

#include "sw/fastaes/job.h"

namespace rc1000::fastaes {

struct Split {
  std::uint64_t bytes = 0;
  rc1000_time total = 0;
  std::vector<Result> shares;  // each device's rounds, summed
};

// Ignores `job.device`, and with several devices `job.blocks_per_key`. A device that does not do
// AES is rejected. A single device takes the whole job, as in run(). A round with a mismatch is the
// last, and is not written.
Split run_split(rc1000_node* node, std::span<Device* const> devices, const Job& job);

}  // namespace rc1000::fastaes
