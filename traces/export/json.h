// Transactions and summaries as JSON (docs/trace-format.md), for scripts and the report.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "traces/analysis/summary.h"

namespace rc1000::traces {

// Always an object.
nlohmann::ordered_json details_of(const Transaction& transaction);

// The columns of the view `transactions`.
nlohmann::ordered_json json_of(const Transaction& transaction);
nlohmann::ordered_json json_of(const DeviceSummary& device);
nlohmann::ordered_json json_of(const Trace& trace, const Summary& summary);

// Compact. What is not UTF-8 becomes U+FFFD.
std::string text_of(const nlohmann::ordered_json& json);

}  // namespace rc1000::traces
