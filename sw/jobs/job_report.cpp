#include "sw/jobs/job_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>

#include "base/units.h"
#include "sw/jobs/devices.h"
#include "traces/export/kernel_tables.h"

namespace rc1000::jobs {
namespace {

using Json = nlohmann::ordered_json;
using fastaes::Result;
using enum fastaes::Verification;

std::string time_cell(rc1000_time time) {
  return time == 0 ? "-" : format_time(time);
}

std::string rate_text(std::uint64_t bytes, rc1000_time time) {
  return format_rate(rate_of(bytes, time));
}

std::uint64_t bytes_in(const JobReport& report) {
  return report.split ? report.split->bytes : report.entries.front().result.bytes;
}

std::string speed_line(const JobReport& report) {
  rc1000_time job = report.split ? report.split->total : 0;
  for (const auto& entry : report.entries) job = std::max(job, entry.result.total);
  const std::string took = fmt::format("The simulation took {:.2f} s", report.wall_seconds);
  if (job == 0) return took + ".\n";
  return fmt::format("{} for these {}: {:.2g} times the speed of real time.\n", took,
                     time_cell(job), in_seconds(job) / report.wall_seconds);
}

fastaes::Cipher cipher_in(const JobReport& report) {
  return fastaes::cipher_numbered(report.entries.front().result.cipher);
}

double bare_core_rate(const JobReport::Entry& entry) {
  const double seconds = entry.bare_core_seconds.value_or(0);
  return seconds > 0 ? rate_of(entry.result.bytes, RC1000_S) / seconds : 0;
}

std::string bare_core_cell(const JobReport::Entry& entry) {
  return bare_core_rate(entry) > 0 ? format_rate(bare_core_rate(entry)) : "-";
}

// The cards of a node share its PCI bus, so more cards shorten only the processing.
std::string cards_line(const JobReport& report) {
  for (const auto& entry : report.entries) {
    const Result& result = entry.result;
    if (result.processing.cards.empty() || result.nodes > 1 || result.total == 0) continue;
    const rc1000_time transfers =
        std::min(result.total, result.transfers.upload + result.transfers.download);
    return fmt::format("The cards share one PCI bus, and transfers took {:.0f}% of the time{}.\n",
                       100 * in_seconds(transfers) / in_seconds(result.total),
                       transfers > result.processing.busy ? ": the bus is the limit" : "");
  }
  return {};
}

std::string limit_line(const JobReport& report) {
  if (!report.stream || bytes_in(report) == 0) return {};
  return fmt::format(
      fmt::runtime(report.kernel ? "The FPGA's phases overlap, and its limit is {}.\n"
                                 : "The phases overlap. The limit is {}.\n"),
      report.stream->reason);
}

const char* winner_of(bool gpu_wins) {
  return gpu_wins ? "GPU" : "FPGA";
}

const JobReport::Entry& fastest_in(const JobReport& report) {
  return *std::ranges::min_element(report.entries, {},
                                   [](const auto& entry) { return entry.result.total; });
}

std::string crossover_lines(const JobReport& report) {
  if (!report.crossover) return {};
  const auto& [smallest, largest_bytes, bytes] = *report.crossover;
  const JobReport::Entry& fastest = fastest_in(report);
  const rc1000_time slower =
      std::max(report.entries[0].result.total, report.entries[1].result.total);
  const std::string text = fmt::format("The {} wins: with transfers, it is {:.3g} times as fast.\n",
                                       device_title(fastest.device),
                                       in_seconds(slower) / in_seconds(fastest.result.total));
  if (bytes) {
    return text + fmt::format(
                      "The winner changes at about {}: the {} wins smaller jobs, and the {} larger "
                      "ones.\n",
                      format_bytes(*bytes), winner_of(smallest.gpu_wins()),
                      winner_of(!smallest.gpu_wins()));
  }
  if (smallest.bytes == largest_bytes)
    return text + "No other size could be run, so it is not known where the winner changes.\n";
  return text + fmt::format(
                    "The winner does not change: the {} wins at every size tried, from {} to {}.\n",
                    winner_of(smallest.gpu_wins()), format_bytes(smallest.bytes),
                    format_bytes(largest_bytes));
}

std::string kernel_text(const JobReport& report) {
  if (!report.kernel || report.kernel->profile.empty()) return {};
  traces::IoSection section = traces::profile_section(Json::parse(report.kernel->profile));
  section.title = "Kernel " + report.kernel->name;
  return fmt::format("\n{}\n", traces::section_text(section));
}

void add_kernel_json(const JobReport& report, Json& json) {
  for (Json& device : json["devices"]) {
    if (device["device"] != "gpu") continue;
    device["compiler"] = report.kernel->compiler;
    device["kernel"] =
        report.kernel->profile.empty() ? Json() : Json::parse(report.kernel->profile);
  }
  if (!report.crossover) return;
  const auto& [smallest, largest_bytes, bytes] = *report.crossover;
  json["winner"] = device_name(fastest_in(report).device);
  json["crossover"] = {{"bytes", bytes ? Json(*bytes) : Json()},
                       {"winner_of_small_jobs", smallest.gpu_wins() ? "gpu" : "fpga"},
                       {"smallest_bytes_tried", smallest.bytes},
                       {"largest_bytes_tried", largest_bytes}};
}

std::string changes_of_key(const JobReport& report) {
  if (report.blocks_per_key == 0) return "";
  return report.blocks_per_key == 1
             ? ", with a new key for each block"
             : fmt::format(", with a new key every {} blocks", report.blocks_per_key);
}

bool has_no_cipher(const Result& result) {
  return result.verification == kNoCipher;
}

bool any_result(const JobReport& report, bool (*holds)(const Result&)) {
  return std::ranges::any_of(report.entries, holds, &JobReport::Entry::result);
}

Json verified(const JobReport::Entry& entry) {
  if (entry.result.first_mismatch || (entry.check && entry.check->first_mismatch)) return false;
  return entry.check || entry.result.verification == kAgainstTheReference ? Json(true)
                                                                          : Json(nullptr);
}

Json all_verified(const JobReport& report) {
  if (std::ranges::count(report.entries, Json(false), verified) > 0) return false;
  if (report.entries.front().check) return true;
  if (any_result(report, has_no_cipher)) return nullptr;
  const auto checked = [](const Result& r) { return r.verification == kAgainstTheReference; };
  return any_result(report, checked) ? Json(true) : Json(nullptr);
}

Json device_json(const JobReport::Entry& entry) {
  const Result& result = entry.result;
  Json json = {{"device", device_name(entry.device)},
               {"model", entry.model},
               {"fidelity", entry.fidelity},
               {"cipher", fastaes::cipher_numbered(result.cipher).name},
               {"verified", verified(entry)},
               {"bytes", result.bytes},
               {"keys", result.keys},
               {"nodes", result.nodes},
               {"start_s", in_seconds(result.start)},
               {"total_s", in_seconds(result.total)},
               {"upload_s", in_seconds(result.transfers.upload)},
               {"processing_s", in_seconds(result.processing.busy)},
               {"download_s", in_seconds(result.transfers.download)},
               {"scatter_s", in_seconds(result.transfers.scatter)},
               {"gather_s", in_seconds(result.transfers.gather)},
               {"with_transfers_mibps", rate_of(result.bytes, result.total)},
               {"without_transfers_mibps", rate_of(result.bytes, time_without_transfers(result))}};
  for (const rc1000_time lane : result.processing.lanes)
    json["lane_busy_s"].push_back(in_seconds(lane));
  for (const auto& card : result.processing.cards) {
    json["cards"].push_back({{"bytes", card.bytes},
                             {"upload_s", in_seconds(card.upload)},
                             {"processing_s", in_seconds(card.processing)},
                             {"download_s", in_seconds(card.download)},
                             {"total_s", in_seconds(card.total)}});
  }
  if (entry.bare_core_seconds) {
    json["bare_core_s"] = *entry.bare_core_seconds;
    json["bare_core_mibps"] = bare_core_rate(entry);
  }
  return json;
}

}  // namespace

rc1000_time time_without_transfers(const Result& result) {
  const auto& lanes = result.processing.lanes;
  return lanes.empty() ? result.processing.busy : std::ranges::max(lanes);
}

std::string verification_text(const Result& result) {
  if (result.first_mismatch) return "WRONG";
  if (result.verification == kNoCipher) return "not checked";
  return result.verification == kAgainstTheReference ? "equal" : "computed by OpenSSL";
}

Table table_of(const JobReport& report) {
  Table table = {{""}, {"Model"}};
  for (const auto& entry : report.entries) {
    table[0].push_back(device_title(entry.device));
    table[1].push_back(entry.model);
  }
  const auto add_row = [&](const std::string& title,
                           const std::function<std::string(const Result&)>& cell) {
    auto& row = table.emplace_back(1, title);
    for (const auto& entry : report.entries) row.push_back(cell(entry.result));
  };
  if (report.split) add_row("Share", [](const Result& r) { return format_bytes(r.bytes); });
  if (report.blocks_per_key != 0)
    add_row("Keys", [](const Result& r) { return std::to_string(r.keys); });
  const bool is_cluster = report.entries.front().result.nodes > 1;
  if (is_cluster) {
    add_row("Nodes", [](const Result& r) { return std::to_string(r.nodes); });
    add_row("Scatter", [](const Result& r) { return time_cell(r.transfers.scatter); });
  }
  if (any_result(report, [](const Result& r) { return !r.processing.cards.empty(); })) {
    add_row("Cards", [](const Result& r) {
      return r.processing.cards.empty() ? "-" : std::to_string(r.processing.cards.size());
    });
  }
  add_row("Upload", [](const Result& r) { return time_cell(r.transfers.upload); });
  add_row("Processing", [](const Result& r) { return time_cell(r.processing.busy); });
  add_row("Download", [](const Result& r) { return time_cell(r.transfers.download); });
  if (is_cluster) add_row("Gather", [](const Result& r) { return time_cell(r.transfers.gather); });
  if (report.blocks_per_key != 0) {
    add_row("Keys and commands", [](const Result& r) {
      const rc1000_time phases = r.transfers.scatter + r.transfers.upload + r.processing.busy +
                                 r.transfers.download + r.transfers.gather;
      return time_cell(r.total - std::min(r.total, phases));
    });
  }
  add_row("Total", [](const Result& r) { return time_cell(r.total); });
  add_row("Rate with transfers", [](const Result& r) { return rate_text(r.bytes, r.total); });
  add_row("Rate without transfers",
          [](const Result& r) { return rate_text(r.bytes, time_without_transfers(r)); });
  if (std::ranges::any_of(report.entries,
                          [](const auto& e) { return e.bare_core_seconds.has_value(); })) {
    auto& row = table.emplace_back(1, "Bare core, with key set-up");
    for (const auto& entry : report.entries) row.push_back(bare_core_cell(entry));
  }
  if (report.stream) {
    const auto& [bytes_out, frames, cycles, limit, reason] = *report.stream;
    auto& row = table.emplace_back(1, "Output");
    for (const auto& entry : report.entries) {
      row.push_back(entry.device == fastaes::Kind::kGpu
                        ? format_bytes(entry.result.bytes)
                        : format_bytes(bytes_out) +
                              (frames > 1 ? fmt::format(" in {} frames", frames) : ""));
    }
  }
  const std::optional<JobReport::Check>& check = report.entries.front().check;
  if (!report.stream && !report.kernel && !(check && any_result(report, has_no_cipher)))
    add_row(fmt::format("Output against {}", cipher_in(report).reference), verification_text);
  if (check) {
    auto& row = table.emplace_back(1, "Output against " + check->reference);
    for (const auto& entry : report.entries)
      row.emplace_back(entry.check->first_mismatch ? "DIFFERENT" : "equal");
  }
  return table;
}

std::string to_text(const JobReport& report) {
  const std::string together =
      report.split && report.split->bytes != 0
          ? fmt::format("Together they took {}: {}.\n", time_cell(report.split->total),
                        rate_text(report.split->bytes, report.split->total))
          : "";
  const std::string work = any_result(report, has_no_cipher)
                               ? (report.stream ? "A frame" : "A job")
                               : fmt::format("{}-{}-CTR", cipher_in(report).title, report.key_bits);
  return fmt::format("{} {} {}{}, in simulated time\n\n{}\n{}{}", work, report.stream ? "of" : "on",
                     format_bytes(bytes_in(report)), changes_of_key(report),
                     format_table(table_of(report), "lr"),
                     cards_line(report) + limit_line(report) + together + crossover_lines(report) +
                         kernel_text(report),
                     speed_line(report));
}

Json to_json(const JobReport& report) {
  Json json = {{"bytes", bytes_in(report)},
               {"verified", all_verified(report)},
               {"simulated_s", in_seconds(report.simulated)},
               {"wall_s", report.wall_seconds},
               {"devices", Json::array()},
               {"diagnostics", Json::array()}};
  if (report.split) json["total_s"] = in_seconds(report.split->total);
  for (const auto& entry : report.entries) {
    json["devices"].push_back(device_json(entry));
  }
  if (report.kernel) add_kernel_json(report, json);
  for (Json& device : json["devices"]) {
    if (!report.stream || device["device"] != "fpga") continue;
    device.update({{"bytes_out", report.stream->bytes_out},
                   {"frames_out", report.stream->frames},
                   {"design_cycles", report.stream->cycles},
                   {"limit", report.stream->limit}});
  }
  for (const Diagnostic& diagnostic : report.diagnostics) {
    json["diagnostics"].push_back(Json::parse(diagnostic_as_json(diagnostic)));
  }
  return json;
}

}  // namespace rc1000::jobs
