// The options that choose a trace's transactions. Whatever is wrong is thrown, as bad input.
#pragma once

#include "sw/cli/options.h"
#include "traces/store/trace.h"

namespace rc1000::cli {

// --component, --kind, --time and --address.
traces::Filter read_filter(const Options& options, const traces::Trace& trace);

// Decimal, hexadecimal with 0x, or a size such as 2MiB.
std::uint64_t read_number(const char* option, std::string_view text);

}  // namespace rc1000::cli
