#include "traces/analysis/diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <tuple>

#include "traces/analysis/rerun.h"

namespace rc1000::traces {
namespace {

using Inputs = std::vector<std::pair<std::string, std::string>>;

Inputs inputs_of(const Trace& trace) {
  const std::vector<std::string> words = arguments_of(trace);
  Inputs inputs = {{"program", words.empty() ? trace.about("program") : "rc1000 " + words.front()},
                   {"version", trace.about("version")}};
  for (std::size_t i = 1; i + 1 < words.size(); i += 2) inputs.emplace_back(words[i], words[i + 1]);
  for (const SettingValue& setting : trace.settings()) {
    if (affects_simulation(setting.key)) inputs.emplace_back(setting.key, setting.value);
  }
  return inputs;
}

// Starts and ends are compared separately. Otherwise a long call that only returns later would
// always be the first divergence.
enum class Moment { kStart, kEnd };

Picoseconds time_of(const std::optional<Transaction>& transaction, Moment moment) {
  if (!transaction) return kForever;
  return moment == Moment::kStart ? transaction->start : transaction->end.value_or(kForever);
}

bool agree(const Transaction& a, const Transaction& b, Moment moment, bool compares_data) {
  if (std::tie(a.component, a.kind, a.name) != std::tie(b.component, b.kind, b.name)) return false;
  if (moment == Moment::kEnd) {
    return std::tie(a.end, a.bytes, a.value) == std::tie(b.end, b.bytes, b.value) &&
           !(compares_data && differ_in_data(a, b));
  }
  return std::tie(a.start, a.address, a.local_address) ==
         std::tie(b.start, b.address, b.local_address);
}

std::optional<Divergence> divergence_at(Moment moment, const Trace& a, const Trace& b,
                                        bool compares_data) {
  // The detail level may be on in only one run, and a diagnostic may be about the recording.
  const std::string clauses = fmt::format(
      "NOT {0} AND kind NOT IN ('job', 'diagnostic') AND {1} IS NOT NULL ORDER BY {1}, component, "
      "kind, records.id",
      detail_condition(), moment == Moment::kStart ? "start_ps" : "end_ps");
  Cursor in_a = a.where(clauses);
  Cursor in_b = b.where(clauses);
  for (;;) {
    Divergence next{0, in_a.next(), in_b.next()};
    if (!next.a && !next.b) return std::nullopt;
    if (next.a && next.b && agree(*next.a, *next.b, moment, compares_data)) continue;
    next.time = std::min(time_of(next.a, moment), time_of(next.b, moment));
    return next;
  }
}

}  // namespace

std::vector<InputChange> changed_inputs(const Trace& a, const Trace& b) {
  std::vector<InputChange> changes;
  for (const auto& [name, value] : inputs_of(a)) changes.push_back({name, value, {}});
  for (const auto& [name, value] : inputs_of(b)) {
    const auto found = std::ranges::find(changes, name, &InputChange::name);
    (found != changes.end() ? *found : changes.emplace_back(InputChange{name})).b = value;
  }
  std::erase_if(changes, [](const InputChange& change) { return change.a == change.b; });
  return changes;
}

bool differ_in_data(const Transaction& a, const Transaction& b) {
  if (a.details == b.details || a.kind != "call") return false;
  const auto checksum_of = [](const Transaction& call) {
    const auto details = nlohmann::json::parse(call.details, nullptr, false);
    return details.contains("dma_checksum") ? details["dma_checksum"] : nlohmann::json();
  };
  const nlohmann::json one = checksum_of(a);
  const nlohmann::json other = checksum_of(b);
  return one.is_number() && other.is_number() && one != other;
}

std::optional<Divergence> first_divergence(const Trace& a, const Trace& b, bool compares_data) {
  std::optional<Divergence> at_start = divergence_at(Moment::kStart, a, b, compares_data);
  std::optional<Divergence> at_end = divergence_at(Moment::kEnd, a, b, compares_data);
  if (at_end && (!at_start || at_end->time <= at_start->time)) return at_end;
  return at_start;
}

}  // namespace rc1000::traces
