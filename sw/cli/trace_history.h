// Prints the result of `rc1000 trace history`.
#pragma once

#include <string>

#include "traces/store/trace.h"

namespace rc1000::cli {

void print_history(const traces::Trace& trace, const std::string& name,
                   const traces::Filter& filter, bool as_json);

}  // namespace rc1000::cli
