#include "sw/cli/trace_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/quoting.h"
#include "base/table.h"
#include "base/units.h"
#include "sw/cli/console.h"
#include "traces/analysis/rerun.h"
#include "traces/export/io_tables.h"
#include "traces/export/json.h"
#include "traces/export/kernel_tables.h"

namespace rc1000::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string percent(Picoseconds part, Picoseconds whole) {
  return format_percent(traces::share_of(part, whole));
}

constexpr std::size_t kMaxDataDigits = 32;

std::string plain(const Json& value) {
  return value.is_string() ? value.get<std::string>() : traces::text_of(value);
}

// Lists a register's non-zero fields. A field with the value 1 is shown by its name alone.
std::string fields_text(const Json& fields) {
  std::string text;
  for (const auto& [name, value] : fields.items()) {
    if (!value.is_number_unsigned() || value == 0) continue;
    text += (text.empty() ? " (" : " ") + name;
    if (value != 1) text += fmt::format("={:#x}", value.get<std::uint64_t>());
  }
  return text.empty() ? "" : text + ")";
}

std::string details_text(const Json& details) {
  std::string text;
  for (const auto& [key, value] : details.items()) {
    if (key == "file" || key == "line" || key == "offset" || key == "bar" || key == "profile")
      continue;
    if (key == "fields") {
      text += fields_text(value);
    } else if (const std::string data = plain(value);
               key == "data" && data.size() > kMaxDataDigits) {
      text += fmt::format(", data {}...", data.substr(0, kMaxDataDigits));  // --json has all of it
    } else if (key.ends_with("_ps") && value.is_number_unsigned()) {
      const auto time = value.get<Picoseconds>();
      text += fmt::format(", {} {}", key.substr(0, key.size() - 3),
                          key == "first_stall_ps" ? format_instant(time) : format_time(time));
    } else {
      text += fmt::format(", {}{}", key == "message" ? "" : key + " ", plain(value));
    }
  }
  if (!details.contains("file") || !details.contains("line")) return text;
  return fmt::format("{}  [{}:{}]", text, plain(details["file"]), plain(details["line"]));
}

std::string what_of(const traces::Transaction& transaction) {
  std::string text = transaction.name;
  if (!transaction.action.empty()) text += " " + transaction.action;
  if (transaction.bytes && !transaction.value) text += " " + format_bytes(*transaction.bytes);
  if (transaction.address && transaction.kind != "register")
    text += fmt::format(" at {:#010x}", *transaction.address);
  if (transaction.local_address) text += fmt::format(" local {:#08x}", *transaction.local_address);
  if (transaction.value) text += fmt::format(" = {:#x}", *transaction.value);
  return text + details_text(traces::details_of(transaction));
}

std::string_view without_node(std::string_view component) {
  constexpr std::string_view kUsualNode = "node0.";
  return component.substr(component.starts_with(kUsualNode) ? kUsualNode.size() : 0);
}

std::string phases_text(const traces::DeviceSummary& device) {
  Table table = {{"Phase", "Time", "Share", "Bottleneck", "Busy", "Ceiling"}};
  for (const traces::Phase& phase : device.phases) {
    auto& row = table.emplace_back();
    row = {capitalised(phase.name), format_time(phase.time),
           percent(phase.time, device.span.length())};
    if (phase.limits.empty()) continue;
    const traces::Limit& limit = phase.limits.front();
    row.insert(row.end(),
               {limit.resource, percent(limit.busy, phase.time), format_rate(limit.ceiling)});
  }
  return format_table(table, "lrrlrr");
}

std::string repeats_text(const traces::DeviceSummary& device) {
  std::string text;
  for (const traces::Phase& phase : device.phases) {
    if (phase.repeated_bytes == 0) continue;
    text += fmt::format("{}{} of {}", text.empty() ? "" : ", ", format_bytes(phase.repeated_bytes),
                        phase.name);
  }
  return text.empty()
             ? ""
             : "Repeated after a failure: " + text + ". Rates and ceilings count each byte once.\n";
}

std::string resources_text(const traces::DeviceSummary& device) {
  Table table = {{"Resource", "Busy", "Utilisation", "Stalls"}};
  for (const traces::Resource& resource : device.resources) {
    std::string stalls;
    for (auto [name, time] : resource.stalls) {
      std::ranges::replace(name, '_', ' ');
      if (time > 0)
        stalls += fmt::format("{}{} {}", stalls.empty() ? "" : ", ", format_time(time), name);
    }
    table.push_back({resource.title, format_time(resource.busy),
                     percent(resource.busy, device.span.length()), stalls});
  }
  return format_table(table, "lrrl");
}

std::string lanes_text(const traces::DeviceSummary& device) {
  Table table = {{"Lane", "Blocks", "Core busy", "Bank busy", "Starved cycles", "Blocked cycles",
                  "First stall"}};
  for (const traces::LaneTotals& lane : device.lanes) {
    table.push_back({lane.component.substr(lane.component.rfind('.') + 1),
                     std::to_string(lane.blocks), percent(lane.core_busy, lane.running),
                     percent(lane.bank_busy, lane.running), std::to_string(lane.starved_cycles),
                     std::to_string(lane.blocked_cycles),
                     lane.first_stall ? format_instant(*lane.first_stall) : "-"});
  }
  return format_table(table, "lr");
}

std::string device_text(const traces::DeviceSummary& device) {
  const Picoseconds time = device.span.length();
  std::string text =
      fmt::format("\n{} ({}){}: {} in {}", printable(device.title), printable(device.model),
                  device.nodes > 1 ? fmt::format(" on {} nodes", device.nodes) : "",
                  format_bytes(device.bytes), format_time(time));
  if (device.bytes == 0) return text + "\n";
  text += fmt::format(", {}\n",
                      device.complete ? format_rate(rate_of(device.bytes, time)) : "unfinished");
  if (!device.limits.empty()) {
    const traces::Limit& limit = device.limits.front();
    text += fmt::format("Bottleneck: the {}, busy for {} of the time{}\n", limit.resource,
                        format_percent(traces::bottleneck_utilisation(device)),
                        device.complete ? ", with a ceiling of " + format_rate(limit.ceiling) : "");
  }
  if (device.nodes > 1) text += "What follows is node 0's part.\n";
  text += "\n" + phases_text(device) + repeats_text(device);
  if (!device.resources.empty()) text += "\n" + resources_text(device);
  if (!device.lanes.empty()) text += "\n" + lanes_text(device);
  return text;
}

std::string nodes_text(const std::vector<traces::NodeTotals>& nodes) {
  Table table = {{"Node", "Share", "Upload", "Processing", "Download", "Sent", "Link busy",
                  "Received", "Link busy", "Queued"}};
  for (const traces::NodeTotals& node : nodes) {
    table.push_back({std::to_string(node.number), format_bytes(node.bytes),
                     format_time(node.upload), format_time(node.processing),
                     format_time(node.download), format_bytes(node.sent.bytes),
                     format_time(node.sent.busy), format_bytes(node.received.bytes),
                     format_time(node.received.busy), format_time(node.received.queued)});
  }
  if (std::ranges::any_of(nodes, [](const auto& node) { return node.repeated_bytes > 0; })) {
    table.front().emplace_back("Repeated");
    for (std::size_t i = 0; i < nodes.size(); ++i)
      table[i + 1].push_back(format_bytes(nodes[i].repeated_bytes));
  }
  return format_table(table, "r");
}

std::string io_text(const traces::Trace& trace, const traces::Summary& summary) {
  std::string text;
  for (const auto& sections :
       {traces::kernel_sections(summary), traces::io_sections(trace, summary)}) {
    for (const traces::IoSection& section : sections) text += "\n" + traces::section_text(section);
  }
  return text;
}

std::string final_state_text(const traces::Trace& trace, const traces::Summary& summary) {
  if (summary.state == "unclosed")
    return "the program crashed, was killed or is still running, so this ends at its last flush";
  if (summary.state == "interrupted") return "the run was interrupted";
  const std::string failure = trace.about("failure");
  return "the run " + summary.state + (failure.empty() ? "" : ": " + failure);
}

}  // namespace

std::vector<std::string> transaction_heading() {
  return {"Id", "Cause", "Start", "Duration", "Component", "Kind", "What"};
}

std::vector<std::string> transaction_row(const traces::Transaction& transaction) {
  return {
      std::to_string(transaction.id),
      transaction.cause ? std::to_string(*transaction.cause) : "-",
      format_instant(transaction.start),
      transaction.end ? format_time(earlier_by(*transaction.end, transaction.start)) : "unfinished",
      std::string(without_node(transaction.component)),
      transaction.kind,
      what_of(transaction)};
}

std::string transactions_text(std::span<const traces::Transaction> transactions) {
  Table table = {transaction_heading()};
  for (const traces::Transaction& transaction : transactions)
    table.push_back(transaction_row(transaction));
  return format_table(std::move(table), "rrrrl");
}

std::string summary_text(const traces::Trace& trace, const traces::Summary& summary) {
  std::string text =
      printable(traces::rerun_command(trace)) + "\n" +
      printable(fmt::format("{} transactions in {} of simulated time; {}", summary.transactions,
                            format_time(trace.end()), final_state_text(trace, summary))) +
      "\n";
  if (summary.cards) text += device_text(*summary.cards);
  for (const traces::DeviceSummary& device : summary.devices) text += device_text(device);
  if (!summary.nodes.empty()) {
    text +=
        "\nEach node's accelerators and link, over the whole run. A CPU's share leaves no "
        "record.\n" +
        nodes_text(summary.nodes);
  } else if (summary.devices.empty() && summary.io.empty()) {
    text += "\nThe program did not access the BARs of any device.\n";
  }
  text += io_text(trace, summary);
  if (!summary.unfinished_calls.empty())
    text += "\nCalls that had not returned\n" + transactions_text(summary.unfinished_calls);
  if (!summary.diagnostics.empty())
    text += "\nDiagnostics\n" + transactions_text(summary.diagnostics);
  return text;
}

}  // namespace rc1000::cli
