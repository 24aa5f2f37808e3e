#include "traces/analysis/kernels.h"

#include <algorithm>
#include <map>

namespace rc1000::traces {

std::vector<KernelTotals> kernels_of(const Trace& trace) {
  Statement row = trace.database().query(
      "SELECT name, component, end_ps - start_ps, iif(json_valid(details), details -> 'profile', "
      "NULL) "
      "FROM records JOIN tracks ON tracks.id = track WHERE end_ps IS NOT NULL AND " +
      trace.condition({{}, {"kernel"}}) + " ORDER BY start_ps, records.id");
  std::map<std::string, KernelTotals> by_name;
  while (row.step()) {
    KernelTotals& totals = by_name[std::string(row.text(0))];
    const Picoseconds time = row.number(2);
    ++totals.launches;
    totals.time += time;
    if (row.text(3).empty() || time <= totals.longest) continue;
    totals = {
        std::string(row.text(0)), std::string(row.text(1)), totals.launches, totals.time, time,
        std::string(row.text(3))};
  }
  std::vector<KernelTotals> kernels;
  for (auto& [name, totals] : by_name) {
    if (!totals.profile.empty()) kernels.push_back(std::move(totals));
  }
  std::ranges::stable_sort(kernels, std::greater{}, &KernelTotals::time);
  return kernels;
}

}  // namespace rc1000::traces
