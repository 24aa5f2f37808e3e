// Traces as people read them.
#pragma once

#include <span>
#include <string>

#include "base/units.h"
#include "traces/analysis/summary.h"

namespace rc1000::cli {

std::vector<std::string> transaction_heading();
std::vector<std::string> transaction_row(const traces::Transaction& transaction);
// A table of those.
std::string transactions_text(std::span<const traces::Transaction> transactions);

std::string summary_text(const traces::Trace& trace, const traces::Summary& summary);

}  // namespace rc1000::cli
