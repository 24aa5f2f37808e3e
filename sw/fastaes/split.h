// One job on several devices at once, each taking a share by its speed.
//
// The input goes in rounds, since its length may be unknown. Each round is shared by the speeds
// that the round before has shown. So the first is small, and they grow to a limit that bounds
// memory.
#pragma once

#include "sw/fastaes/job.h"

namespace rc1000::fastaes {

struct Split {
  std::uint64_t bytes = 0;
  rc1000_time total = 0;
  std::vector<Result> shares;  // each device's rounds, summed
};

// Ignores `job.device`, and with several devices `job.blocks_per_key`. A device that does not do
// AES is refused. A lone device takes the job whole, as in run(). A round with a mismatch is the
// last, and is not written.
Split run_split(rc1000_node* node, std::span<Device* const> devices, const Job& job);

}  // namespace rc1000::fastaes
