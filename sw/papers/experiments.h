// Repeats each paper's experiments.
#pragma once

#include <map>
#include <string>

#include "sw/papers/workload.h"

namespace rc1000::papers {

// Simulated values, by the names that a data file's `measure` uses.
using Measurements = std::map<std::string, double>;

Measurements measure_rc1000_paper(const Setup& setup);
Measurements measure_hls_paper(const Setup& setup);
Measurements measure_parallelism_paper(const Setup& setup);
Measurements measure_finalists_paper(const Setup& setup);
Measurements estimate_finalists_areas();
Measurements measure_cluster_paper(const Setup& setup);
Measurements measure_gpu_timings(const Setup& setup);

}  // namespace rc1000::papers
