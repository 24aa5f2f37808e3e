// The result of `rc1000 stress`, as text and as JSON (docs/stress.md).
#pragma once

#include "sw/stress/campaign.h"

namespace rc1000::cli {

// `trace` is the recording of the first failure, if one was requested.
std::string stress_text(const stress::StressReport& report, const stress::Program& program,
                        const std::optional<std::string>& trace);
nlohmann::ordered_json stress_json(const stress::StressReport& report,
                                   const stress::Program& program);

}  // namespace rc1000::cli
