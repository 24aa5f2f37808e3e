#include "sw/cli/trace_history.h"

#include <nlohmann/json.hpp>

#include "base/table.h"
#include "base/units.h"
#include "sw/cli/console.h"
#include "traces/analysis/history.h"
#include "traces/export/json.h"

namespace rc1000::cli {
namespace {

using traces::RegisterChange;

// So that memory use does not grow with the trace.
constexpr std::size_t kChangesPerTable = 10'000;

std::string field_text(const std::optional<std::uint64_t>& value) {
  if (!value) return "?";
  return *value < 10 ? std::to_string(*value) : fmt::format("{:#x}", *value);
}

std::vector<std::string> row_of(const RegisterChange& change) {
  const std::string values = field_text(change.before) + " -> " + field_text(change.after);
  const std::string thread = change.thread.empty() ? "?" : change.thread;
  return {format_instant(change.time),
          change.component,
          change.name,
          change.kind == RegisterChange::Kind::kCommanded ? "write " + field_text(change.after)
                                                          : values,
          change.kind == RegisterChange::Kind::kSeen ? "the device, seen by " + thread : thread,
          change.file.empty() ? "" : fmt::format("{}:{}", change.file, change.line)};
}

nlohmann::ordered_json json_of_change(const RegisterChange& change) {
  using Json = nlohmann::ordered_json;
  constexpr const char* kKinds[] = {"write", "command", "read"};
  return {{"time_ps", change.time},
          {"component", change.component},
          {"name", change.name},
          {"kind", kKinds[static_cast<int>(change.kind)]},
          {"before", change.before ? Json(*change.before) : Json()},
          {"after", change.after ? Json(*change.after) : Json()},
          {"thread", change.thread},
          {"file", change.file},
          {"line", change.line}};
}

}  // namespace

void print_history(const traces::Trace& trace, const std::string& name,
                   const traces::Filter& filter, bool as_json) {
  const std::vector<std::string> heading = {"Time", "Component", "Field", "Change", "By", "Line"};
  const std::string opening = fmt::format(R"({{"schema": {}, "changes": [)", kJsonSchema);
  Table table = {heading};
  std::uint64_t count = 0;
  traces::visit_history(trace, name, filter, [&](const RegisterChange& change) {
    if (as_json) {
      print_result((count == 0 ? opening : ",") + "\n" + traces::text_of(json_of_change(change)));
    } else {
      table.push_back(row_of(change));
    }
    ++count;
    if (table.size() > kChangesPerTable)
      print_result(format_table(std::exchange(table, {heading}), "rl"));
  });
  if (as_json) return print_result((count == 0 ? opening : "") + "\n]}\n");
  if (count == 0) print_message(fmt::format("no access changed {}", name));
  if (table.size() > 1) print_result(format_table(std::move(table), "rl"));
}

}  // namespace rc1000::cli
