// The options that choose a trace's transactions. Parsing throws bad_input().
#pragma once

#include <cstdint>
#include <string_view>

#include "sw/cli/commands.h"
#include "traces/store/trace.h"

namespace rc1000::cli {

// --component, --kind, --time and --address.
struct FilterOptions {
  void add_to(CLI::App& command);
  traces::Filter parse(const traces::Trace& trace) const;

  OptionalText components;
  OptionalText kinds;
  OptionalText time;
  OptionalText address;
};

// Decimal, hexadecimal with 0x, or a size such as 2MiB.
std::uint64_t parse_number(const char* option, std::string_view text);

}  // namespace rc1000::cli
