// Finds the job size at which the faster of the FPGA and the GPU changes, by running other sizes.
#pragma once

#include <rc1000/host.h>

#include <cstdint>
#include <functional>
#include <optional>

namespace rc1000::jobs {

// The total times of one job, transfers included.
struct Race {
  bool gpu_wins() const { return gpu < fpga; }

  std::uint64_t bytes = 0;
  rc1000_time fpga = 0;
  rc1000_time gpu = 0;
};

struct Crossover {
  Race smallest;                       // of the sizes that ran
  std::uint64_t largest_bytes = 0;     // likewise
  std::optional<std::uint64_t> bytes;  // from which the other device wins, to within 3%
};

// Sizes are multiples of `unit`, or of `whole_unit` if those fail. `run` returns nothing for a size
// that fails. The search goes beyond the known job only while the slower device is catching up.
Crossover find_crossover(const Race& known, std::uint64_t unit, std::uint64_t whole_unit,
                         std::uint64_t limit,
                         const std::function<std::optional<Race>(std::uint64_t)>& run);

}  // namespace rc1000::jobs
