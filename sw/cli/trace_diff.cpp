#include "sw/cli/trace_diff.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "base/quoting.h"
#include "base/table.h"
#include "base/triggers.h"
#include "base/units.h"
#include "sw/cli/console.h"
#include "sw/cli/trace_text.h"
#include "traces/analysis/diff.h"
#include "traces/analysis/rerun.h"
#include "traces/export/io_tables.h"
#include "traces/export/json.h"

namespace rc1000::cli {
namespace {

using Json = nlohmann::ordered_json;
using traces::DeviceSummary;

// One of the two traces that are compared, named A or B.
struct Side {
  Side(const char* letter, const std::string& path)
      : name(letter), trace(path), summary(traces::summarise(trace)) {}

  std::optional<Picoseconds> first_stall() const {
    std::optional<Picoseconds> first;
    for (const DeviceSummary& device : summary.devices) {
      for (const traces::LaneTotals& lane : device.lanes) {
        if (lane.first_stall) first = std::min(*lane.first_stall, first.value_or(kForever));
      }
    }
    return first;
  }
  bool has_lanes() const {
    return std::ranges::any_of(summary.devices,
                               [](const auto& each) { return !each.lanes.empty(); });
  }
  std::string stall_command() const {
    return rerun_command(trace,
                         {{"wave", "stall.fst"}, {"wave.trigger", std::string(trigger::kStall)}});
  }

  const char* name;
  traces::Trace trace;
  traces::Summary summary;
};

template <typename Format>
std::vector<std::string> compared(std::string title, std::uint64_t a, std::uint64_t b,
                                  Format format) {
  const std::string change = a == b ? "0" : (b > a ? "+" : "-") + format(b > a ? b - a : a - b);
  return {std::move(title), format(a), format(b), change};
}

std::string bottlenecks(const std::vector<traces::Limit>& a, const std::vector<traces::Limit>& b) {
  const std::string in_a = a.empty() ? "" : a.front().resource;
  const std::string in_b = b.empty() ? "" : b.front().resource;
  return in_a == in_b
             ? in_a
             : fmt::format("{} -> {}", in_a.empty() ? "none" : in_a, in_b.empty() ? "none" : in_b);
}

std::uint64_t repeated_bytes_of(const DeviceSummary& device) {
  std::uint64_t bytes = 0;
  for (const traces::Phase& phase : device.phases) bytes += phase.repeated_bytes;
  return bytes;
}

std::string phases_text(const DeviceSummary& a, const DeviceSummary& b) {
  Table table = {{a.title, "A", "B", "Change", "Bottleneck"}};
  // Only a cluster scatters and gathers.
  for (const traces::Phase& either : a.phases.size() >= b.phases.size() ? a.phases : b.phases) {
    const auto phase_in = [&either](const DeviceSummary& device) {
      const auto found = std::ranges::find(device.phases, either.name, &traces::Phase::name);
      return found != device.phases.end() ? *found : traces::Phase{};
    };
    const traces::Phase in_a = phase_in(a);
    const traces::Phase in_b = phase_in(b);
    table.push_back(compared(capitalised(either.name), in_a.time, in_b.time, format_time));
    table.back().push_back(bottlenecks(in_a.limits, in_b.limits));
  }
  table.push_back(compared("Total", a.span.length(), b.span.length(), format_time));
  table.back().push_back(bottlenecks(a.limits, b.limits));
  if (repeated_bytes_of(a) > 0 || repeated_bytes_of(b) > 0) {
    table.push_back(compared("Repeated", repeated_bytes_of(a), repeated_bytes_of(b), format_bytes));
  }
  return "\n" + format_table(table, "lrrrl");
}

std::string lanes_text(const DeviceSummary& a, const DeviceSummary& b) {
  std::map<std::string, std::pair<traces::LaneTotals, traces::LaneTotals>> lanes;
  for (const traces::LaneTotals& lane : a.lanes) lanes[lane.component].first = lane;
  for (const traces::LaneTotals& lane : b.lanes) lanes[lane.component].second = lane;
  if (lanes.empty()) return {};
  const auto count = [](std::uint64_t number) { return std::to_string(number); };
  Table table = {{"Core cycles", "A", "B", "Change"}};
  for (const auto& [component, both] : lanes) {
    const std::string name = component.substr(component.rfind('.') + 1);
    table.push_back(
        compared(name + " starved", both.first.starved_cycles, both.second.starved_cycles, count));
    table.push_back(
        compared(name + " blocked", both.first.blocked_cycles, both.second.blocked_cycles, count));
  }
  return "\n" + format_table(table, "lr");
}

std::string io_text(const Side& a, const Side& b) {
  std::string text;
  for (const auto& [alignment, rows] : traces::io_changes(a.summary, b.summary))
    text += "\n" + format_table(rows, alignment);
  return text;
}

// The job as a whole, if either run used several cards.
std::string cards_text(const traces::Summary& a, const traces::Summary& b) {
  const DeviceSummary* in_a = traces::all_cards(a);
  const DeviceSummary* in_b = traces::all_cards(b);
  if ((!a.cards && !b.cards) || in_a == nullptr || in_b == nullptr) return {};
  DeviceSummary titled = *in_a;
  titled.title = "All cards";
  return phases_text(titled, *in_b);
}

std::string devices_text(const Side& a, const Side& b) {
  std::string text = cards_text(a.summary, b.summary);
  for (const auto& [side, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    for (const DeviceSummary& device : side->summary.devices) {
      const auto& others = other->summary.devices;
      const auto match = std::ranges::find(others, device.name, &DeviceSummary::name);
      if (match == others.end()) {
        text += fmt::format("\n{} did work only in {}.\n", printable(device.title), side->name);
      } else if (side == &a) {
        text += phases_text(device, *match) + lanes_text(device, *match);
      }
    }
  }
  return text;
}

std::string divergence_text(const std::optional<traces::Divergence>& divergence) {
  if (!divergence)
    return "\nThe runs do not diverge: they have the same transactions at the same times.\n";
  Table table = {transaction_heading()};
  table.front().insert(table.front().begin(), "");
  for (const auto& [name, transaction] :
       {std::pair("A", &divergence->a), std::pair("B", &divergence->b)}) {
    table.push_back(transaction->has_value()
                        ? transaction_row(**transaction)
                        : std::vector<std::string>{"-", "-", "-", "-", "-", "-", "nothing more"});
    table.back().insert(table.back().begin(), name);
  }
  return fmt::format("\nFirst divergence, at {}\n{}", format_instant(divergence->time),
                     format_table(table, "lrrrrl"));
}

std::string to_text(const Side& a, const Side& b) {
  std::string text;
  for (const Side* side : {&a, &b}) {
    const std::string& state = side->summary.state;
    text += fmt::format(
        "{}: {}{}\n", side->name, printable(side->trace.path()),
        state == "finished" ? "" : " (" + printable(state) + ", so its totals may be of a part)");
  }
  text += "\n";
  Table settings = {{"Setting", "A", "B"}};
  for (const auto& [name, in_a, in_b] : changed_inputs(a.trace, b.trace)) {
    settings.push_back({name, in_a.empty() ? "-" : in_a, in_b.empty() ? "-" : in_b});
  }
  text += settings.size() > 1 ? format_table(settings) : "No setting differs.\n";
  text += divergence_text(first_divergence(a.trace, b.trace)) + devices_text(a, b) + io_text(a, b);
  for (const Side* side : {&a, &b}) {
    if (const auto time = side->first_stall()) {
      text += fmt::format("\nThe first stall in {} is at {}. To see it as a waveform:\n  {}\n",
                          side->name, format_instant(*time), printable(side->stall_command()));
    }
  }
  const bool has_lanes = a.has_lanes() || b.has_lanes();
  return a.first_stall() || b.first_stall() || !has_lanes
             ? text
             : text + "\nNo lane stalled in either run.\n";
}

Json to_json(const Side& a, const Side& b) {
  Json json = {{"settings", Json::array()}, {"first_divergence", nullptr}};
  for (const auto& [name, in_a, in_b] : changed_inputs(a.trace, b.trace)) {
    json["settings"].push_back({{"name", name}, {"a", in_a}, {"b", in_b}});
  }
  if (const auto divergence = first_divergence(a.trace, b.trace)) {
    const auto or_null = [](const auto& transaction) {
      return transaction ? json_of(*transaction) : Json();
    };
    json["first_divergence"] = {{"time_ps", divergence->time},
                                {"a", or_null(divergence->a)},
                                {"b", or_null(divergence->b)}};
  }
  for (const auto& [key, side] : {std::pair("a", &a), std::pair("b", &b)}) {
    json[key] = json_of(side->trace, side->summary);
    json[key]["stall_command"] = side->first_stall() ? Json(side->stall_command()) : Json();
  }
  return json;
}

}  // namespace

void print_trace_diff(const std::string& first, const std::string& second, bool as_json) {
  const Side a("A", first);
  const Side b("B", second);
  as_json ? print_json(to_json(a, b)) : print_result(to_text(a, b));
}

}  // namespace rc1000::cli
