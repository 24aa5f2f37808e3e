// A trace in other programs' formats. Each streams, so memory does not grow with the detail.
#pragma once

#include <functional>
#include <string_view>

#include "traces/store/trace.h"

namespace rc1000::traces {

using Sink = std::function<void(std::string_view)>;

// The view `transactions`, with a heading.
void export_csv(const Trace& trace, const Filter& filter, const Sink& sink);

// The Trace Event format, which ui.perfetto.dev opens: a thread for each track, a flow from each
// cause to its effect, and the counters.
void export_perfetto(const Trace& trace, const Filter& filter, const Sink& sink);

}  // namespace rc1000::traces
