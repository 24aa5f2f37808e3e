// The report: one HTML file that needs nothing else. The page is page.html with the style sheet and
// the scripts beside it; this puts the trace's data into it.
//
// The size of the data is bounded, however large the trace. If a track (one component's records of
// one kind) has too many transactions, consecutive ones are replaced by groups. Counters are summed
// into wider steps.
#pragma once

#include <string>

#include "traces/store/trace.h"

namespace rc1000::traces {

// The timeline and the plots cover `time`; the summary covers the whole run.
std::string report_of(const Trace& trace, const Window& time);

}  // namespace rc1000::traces
