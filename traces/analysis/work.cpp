#include "traces/analysis/work.h"

#include <rc1000/design.h>

namespace rc1000::traces {

void survey_work(const Trace& trace, const std::vector<std::string>& components,
                 const std::function<Work&(std::string_view component)>& owner) {
  Statement row = trace.database().query(
      "SELECT start_ps, ifnull(end_ps, ?), action, kind, "
      "coalesce((details ->> 'blocks') * ?, details ->> 'bytes_written', "
      "iif(end_ps IS NULL, 0, bytes)), details ->> 'bus_ps', "
      "details ->> 'local_bus_ps', component FROM records JOIN tracks ON tracks.id = track WHERE " +
          trace.condition({components, {"descriptor", "lane", "work", "kernel"}}) +
          " ORDER BY start_ps",
      trace.end(), RC1000_BLOCK_BYTES);
  while (row.step()) {
    Work& work = owner(row.text(7));
    Activity& transfer = row.text(2) == "download" ? work.download : work.upload;
    Activity& activity = row.text(3) == "descriptor" ? transfer : work.processing;
    activity.coverage.add(row.number(0), row.number(1));
    work.any.add(row.number(0), row.number(1));
    activity.bytes += row.number(4);
    activity.bus += row.number(5);
    activity.local_bus += row.number(6);
  }
}

}  // namespace rc1000::traces
