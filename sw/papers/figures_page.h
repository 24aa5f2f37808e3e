// The HTML page of the papers' figures: each chart with the simulated values beside the published
// ones, and each table.
#pragma once

#include <span>
#include <string>

#include "sw/papers/figures.h"

namespace rc1000::papers {

// `remark` says what has been changed from the paper's machine, if anything.
std::string figures_page(std::span<const Reproduction> reproductions, const std::string& remark);

}  // namespace rc1000::papers
