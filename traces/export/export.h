// Exports a trace in other programs' formats. The output is streamed, so memory use does not grow
// with the number of detail records.
#pragma once

#include <functional>
#include <string_view>

#include "traces/store/trace.h"

namespace rc1000::traces {

using Sink = std::function<void(std::string_view)>;

// Writes the SQL view `transactions` as CSV, with a header row.
void export_csv(const Trace& trace, const Filter& filter, const Sink& sink);

// The Trace Event format, which ui.perfetto.dev opens: a thread for each track, a flow from each
// cause to its effect, and the counters.
void export_perfetto(const Trace& trace, const Filter& filter, const Sink& sink);

}  // namespace rc1000::traces
