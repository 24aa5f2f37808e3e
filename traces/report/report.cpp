#include "traces/report/report.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/quoting.h"
#include "traces/analysis/rerun.h"
#include "traces/export/io_tables.h"
#include "traces/export/json.h"
#include "traces/export/kernel_tables.h"

namespace rc1000::traces {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view kPage =
#include "page.html.inc"
    ;
constexpr std::string_view kDataMark = "/*DATA*/";

constexpr std::uint64_t kMaxRows = 60'000;
constexpr std::uint64_t kMaxCauses = 10'000;
constexpr std::uint64_t kGroupsPerTrack = 1'500;
constexpr std::uint64_t kMaxSteps = 4'000;

// Groups consecutive transactions of one track. A group ends when it is full, or at a visible gap.
struct Grouping {
  std::uint64_t size;
  Picoseconds gap;
  Json groups = Json::array();
  Window span{};
  std::uint64_t count = 0;

  void add(Picoseconds start, Picoseconds end) {
    if (count == size || start > later_by(span.to, gap)) close();
    span = count++ == 0 ? Window{start, end} : Window{span.from, std::max(span.to, end)};
  }
  void close() {
    if (count > 0) groups.push_back({span.from, span.to, count});
    count = 0;
  }
};

// [start_ps, end_ps, id, cause, name, action, address, local_address, bytes, value, details]
Json row_of(const Transaction& transaction) {
  const Json columns = json_of(transaction);
  Json row = Json::array();
  for (const char* name : {"start_ps", "end_ps", "id", "cause", "name", "action", "address",
                           "local_address", "bytes", "value", "details"}) {
    row.push_back(columns[name]);
  }
  return row;
}

// A query for the ids of what led to the diagnostics in this time, the nearest causes first.
std::string causes_of_diagnostics(const Trace& trace, const Window& time) {
  return "WITH RECURSIVE causes(id) AS (SELECT cause FROM records WHERE " +
         trace.condition({{}, {"diagnostic"}, time}) +
         " UNION SELECT cause FROM records JOIN causes USING (id) LIMIT " +
         std::to_string(kMaxCauses) + ") SELECT id FROM causes";
}

// The rarest kinds are embedded in full, up to kMaxRows. A grouped track also has rows, for
// the transactions that diagnostics link to.
Json tracks_of(const Trace& trace, const Window& time) {
  const std::string in_time = trace.condition({.time = time});
  std::map<std::uint64_t, std::uint64_t> totals;
  std::map<std::uint64_t, Grouping> grouped;
  std::string grouped_ids;
  // The last column counts the transactions of this kind, and of all rarer ones.
  Statement counted = trace.database().query(
      "SELECT track, total, sum(total) OVER (ORDER BY of_kind, kind) FROM ("
      "SELECT track, kind, count(*) AS total, sum(count(*)) OVER (PARTITION BY kind) AS of_kind "
      "FROM records JOIN tracks ON tracks.id = track WHERE " +
      in_time + " GROUP BY track)");
  while (counted.step()) {
    const std::uint64_t track = counted.number(0);
    const std::uint64_t total = totals[track] = counted.number(1);
    if (counted.number(2) <= kMaxRows) continue;
    grouped.emplace(track, Grouping{total / kGroupsPerTrack + 1, time.length() / kGroupsPerTrack});
    grouped_ids += (grouped_ids.empty() ? "" : ",") + std::to_string(track);
  }

  Statement row =
      trace.database().query("SELECT track, start_ps, ifnull(end_ps, ?) FROM records WHERE " +
                                 in_time + " AND track IN (" + grouped_ids + ") ORDER BY start_ps",
                             trace.end());
  while (row.step()) grouped.at(row.number(0)).add(row.number(1), row.number(2));
  std::map<std::pair<std::string, std::string>, Json> whole;
  trace
      .where(in_time + " AND (track NOT IN (" + grouped_ids + ") OR records.id IN (" +
             causes_of_diagnostics(trace, time) + ")) ORDER BY start_ps, records.id")
      .each([&whole](const Transaction& transaction) {
        whole[{transaction.component, transaction.kind}].push_back(row_of(transaction));
      });

  Json tracks = Json::array();
  for (const TrackInfo& track : trace.tracks()) {
    if (!totals.contains(track.id)) continue;
    Json& json = tracks.emplace_back(
        Json{{"component", track.component}, {"kind", track.kind}, {"total", totals[track.id]}});
    if (const auto found = grouped.find(track.id); found != grouped.end()) {
      found->second.close();
      json["groups"] = std::move(found->second.groups);
    }
    Json& rows = whole[{track.component, track.kind}];
    json["rows"] = rows.is_null() ? Json::array() : std::move(rows);
  }
  return tracks;
}

// Each counter has its sums over steps of `step_ps`, from the first non-zero sum to the last.
Json counters_of(const Trace& trace, const Window& time) {
  const Picoseconds step = (time.length() / trace.interval() / kMaxSteps + 1) * trace.interval();
  Json counters = Json::array();
  for (const CounterInfo& counter : trace.counters()) {
    Statement row = trace.database().query(
        "SELECT start_ps / ?2, sum(value) FROM samples WHERE counter = ?1 AND "
        "start_ps / ?2 BETWEEN ?3 / ?2 AND ?4 / ?2 GROUP BY 1 ORDER BY 1",
        counter.id, step, time.from, time.to);
    if (!row.step()) continue;
    const std::uint64_t first = row.number(0);
    std::vector<std::uint64_t> sums;
    do {
      sums.resize(std::min(row.number(0) - first, kMaxSteps + 1));
      sums.push_back(row.number(1));
    } while (row.step());
    counters.push_back({{"component", counter.component},
                        {"name", counter.name},
                        {"start_ps", first * step},
                        {"step_ps", step},
                        {"sums", sums}});
  }
  return counters;
}

Json devices_json(const Trace& trace) {
  Json devices = Json::array();
  for (const Device& device : devices_in(trace)) {
    devices.push_back(
        {{"title", device.title}, {"kind", name_of(device.kind)}, {"component", device.component}});
  }
  return devices;
}

Json sections_json(const std::vector<IoSection>& all) {
  Json sections = Json::array();
  for (const IoSection& section : all) {
    Json tables = Json::array();
    for (const auto& [alignment, rows] : section.tables)
      tables.push_back({{"alignment", alignment}, {"rows", rows}});
    sections.push_back({{"title", section.title},
                        {"component", section.component},
                        {"sentences", section.sentences},
                        {"tables", tables}});
  }
  return sections;
}

}  // namespace

std::string report_of(const Trace& trace, const Window& time) {
  const Window shown{std::min(time.from, trace.end()), std::min(time.to, trace.end())};
  Json settings = Json::array();
  for (const SettingValue& setting : trace.settings()) {
    settings.push_back(
        {{"key", setting.key}, {"value", setting.value}, {"chosen", setting.chosen}});
  }
  const Summary summary = summarise(trace);
  const Json data = {{"summary", json_of(trace, summary)},
                     {"devices", devices_json(trace)},
                     {"io_sections", sections_json(io_sections(trace, summary))},
                     {"kernel_sections", sections_json(kernel_sections(summary))},
                     {"version", trace.about("version")},
                     {"file_argument", shell_word(trace.path())},
                     {"settings", settings},
                     {"window_ps", {shown.from, shown.to}},
                     {"tracks", tracks_of(trace, shown)},
                     {"counters", counters_of(trace, shown)},
                     {"rerun", command_that_records(trace, "rerun.db")}};

  const std::size_t mark = kPage.find(kDataMark);
  std::string page(kPage.substr(0, mark));
  // Only a < can end the script element that contains the data, so every < is escaped.
  for (const char& c : text_of(data)) page += c == '<' ? "\\u003c" : std::string_view(&c, 1);
  return page.append(kPage.substr(mark + kDataMark.size()));
}

}  // namespace rc1000::traces
