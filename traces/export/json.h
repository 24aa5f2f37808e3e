// Transactions and summaries as JSON (docs/trace-format.md), for scripts and the report.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "traces/analysis/summary.h"

namespace rc1000::traces {

// Parses a transaction's details. The result is an empty object if they are not a JSON object.
nlohmann::ordered_json details_of(const Transaction& transaction);

// The columns of the view `transactions`.
nlohmann::ordered_json json_of(const Transaction& transaction);
nlohmann::ordered_json json_of(const DeviceSummary& device);
nlohmann::ordered_json json_of(const Trace& trace, const Summary& summary);

// Returns compact JSON text. Bytes that are not UTF-8 become U+FFFD.
std::string text_of(const nlohmann::ordered_json& json);

}  // namespace rc1000::traces
