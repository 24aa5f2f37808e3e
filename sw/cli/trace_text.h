// Formats transactions and summaries as text.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "traces/analysis/summary.h"
#include "traces/store/trace.h"

namespace rc1000::cli {

std::vector<std::string> transaction_heading();
std::vector<std::string> transaction_row(const traces::Transaction& transaction);
// Returns a table with that heading and a row for each transaction.
std::string transactions_text(std::span<const traces::Transaction> transactions);

std::string summary_text(const traces::Trace& trace, const traces::Summary& summary);

}  // namespace rc1000::cli
