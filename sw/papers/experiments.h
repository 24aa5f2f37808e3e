// What each paper has measured, measured again here.
#pragma once

#include "sw/cli/reproduce/figures.h"

namespace rc1000::cli {

Measures measure_rc1000_paper(const platform::Settings& settings);
Measures measure_hls_paper(const platform::Settings& settings);
Measures measure_parallelism_paper(const platform::Settings& settings);
Measures measure_finalists_paper(const platform::Settings& settings);
Measures estimate_finalists_areas();
Measures measure_cluster_paper(const platform::Settings& settings);

}  // namespace rc1000::cli
