#include <fmt/core.h>

#include "base/quoting.h"
#include "traces/export/export.h"

namespace rc1000::traces {
namespace {

std::string field(const std::optional<std::uint64_t>& number) {
  return number ? std::to_string(*number) : "";
}

}  // namespace

void export_csv(const Trace& trace, const Filter& filter, const Sink& sink) {
  sink(
      "id,cause,component,kind,name,action,start_ps,end_ps,address,local_address,bytes,value,"
      "details\r\n");
  trace.select(filter).each([&sink](const Transaction& row) {
    sink(fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{}\r\n", row.id, field(row.cause),
                     csv_field(row.component), csv_field(row.kind), csv_field(row.name),
                     csv_field(row.action), row.start, field(row.end), field(row.address),
                     field(row.local_address), field(row.bytes), field(row.value),
                     csv_field(row.details)));
  });
}

}  // namespace rc1000::traces
