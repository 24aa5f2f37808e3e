// A kernel's profile as formatted text, for `run`, `trace summary` and the report.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "traces/analysis/summary.h"
#include "traces/export/io_tables.h"

namespace rc1000::traces {

// `profile` has the members that docs/trace-format.md lists. The section has no title.
IoSection profile_section(const nlohmann::ordered_json& profile);

// A section for each of the kernels that took most time.
std::vector<IoSection> kernel_sections(const Summary& summary);

std::string section_text(const IoSection& section);

}  // namespace rc1000::traces
