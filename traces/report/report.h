// The report: one HTML file that needs nothing else. The page is page.html with the style sheet and
// the scripts beside it; this puts the trace's data into it.
//
// The data is bounded, however large the trace. A track with too many transactions has groups of
// consecutive ones in their place, and counters are summed into wider steps.
#pragma once

#include <string>

#include "traces/store/trace.h"

namespace rc1000::traces {

// The timeline and the plots cover `time`; the summary covers the whole run.
std::string report_of(const Trace& trace, const Window& time);

}  // namespace rc1000::traces
