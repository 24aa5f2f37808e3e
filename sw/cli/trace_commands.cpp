// `trace summary`, `list`, `export` and `report`.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/side_file.h"
#include "base/text.h"
#include "sw/cli/commands.h"
#include "sw/cli/console.h"
#include "sw/cli/files.h"
#include "sw/cli/option_values.h"
#include "sw/cli/output.h"
#include "sw/cli/trace/trace_filter.h"
#include "sw/cli/trace/trace_text.h"
#include "traces/analysis/follow.h"
#include "traces/analysis/rerun.h"
#include "traces/export/export.h"
#include "traces/export/json.h"
#include "traces/report/report.h"

namespace rc1000::cli {
namespace {

using Json = nlohmann::ordered_json;
using traces::Transaction;

// The columns' widths are chosen anew for each so many rows, so that a list can be of any length.
constexpr std::size_t kRowsPerTable = 10'000;
constexpr std::size_t kOutputBufferBytes = std::size_t{1} << 20;
// Round a block's estimated time, and round its true one.
constexpr Picoseconds kDetailMargin = 100'000'000;
constexpr Picoseconds kWaveMargin = 1'000'000;

// Streams what `produce` gives its sink into --out.
template <typename Produce>
void write_output(const std::string& path, const traces::Trace& trace, Produce produce) {
  if (is_same_file(output_path(path), trace.path())) {
    throw Failure(Exit::kBadInput, "the output would replace the trace {} itself", trace.path());
  }
  Output output("--out", path);
  if (trace.about("secrets") == "recorded") output.restrict_to_owner();
  std::vector<std::uint8_t> buffer;
  produce([&](std::string_view text) {
    buffer.insert(buffer.end(), text.begin(), text.end());
    if (buffer.size() < kOutputBufferBytes) return;
    output.write(buffer);
    buffer.clear();
  });
  output.write(buffer);
  output.finish();
  output.commit();
}

std::string window_round(Picoseconds start, Picoseconds end, Picoseconds margin) {
  return format_instant(earlier_by(start, margin)) + ".." + format_instant(end + margin);
}

// How to see the layers that this trace does not have.
std::string next_step(const traces::Trace& trace, const traces::Journey& journey) {
  const auto block = std::ranges::find(journey.steps, "block", &Transaction::kind);
  if (block != journey.steps.end()) {
    const std::string window =
        window_round(block->start, block->end.value_or(block->start), kWaveMargin);
    return "To see this block's rounds:\n  " +
           printable(rerun_command(trace, {{"wave", "block.fst"}, {"wave.window", window}})) + "\n";
  }
  const auto run = std::ranges::find(journey.steps, "lane", &Transaction::kind);
  if (run == journey.steps.end()) return {};
  // A lane works through its bank at a steady pace.
  const double share = traces::share_of(
      journey.local_address.value_or(0) - run->local_address.value_or(0), run->bytes.value_or(0));
  const auto time =
      run->start + static_cast<Picoseconds>(
                       share * static_cast<double>(run->end.value_or(trace.end()) - run->start));
  const traces::Additions detail = {{"trace", "detail.db"},
                                    {"trace.window", window_round(time, time, kDetailMargin)}};
  return "To follow it through the SRAM, the FIFOs and the core, record the detail:\n  " +
         printable(rerun_command(trace, detail)) + "\n";
}

void follow_byte(const traces::Trace& trace, const Options& options, std::uint64_t offset) {
  if (options.components || options.kinds || options.time || options.address || options.limit) {
    throw Failure(Exit::kBadInput,
                  "--follow chooses the transactions itself, so it takes no filter");
  }
  if (traces::nodes_in(trace) > 1) {
    throw Failure(
        Exit::kBadInput,
        "--follow cannot tell which node had a byte; list one's with --component, as in node2");
  }
  const std::vector<traces::Journey> journeys = traces::follow(trace, offset);
  if (journeys.empty()) {
    throw Failure(Exit::kBadInput,
                  "the buffers that this run mapped for DMA have no byte at offset {}", offset);
  }
  Json json = {{"offset", offset}, {"journeys", Json::array()}};
  std::string text;
  for (const traces::Journey& journey : journeys) {
    Json& entry = json["journeys"].emplace_back(Json{{"device", lowered(journey.device)},
                                                     {"address", journey.address},
                                                     {"local_address", nullptr}});
    for (const Transaction& step : journey.steps) entry["transactions"].push_back(json_of(step));
    text += fmt::format("{}{}: byte {} is at bus address {:#010x}", text.empty() ? "" : "\n",
                        journey.device, offset, journey.address);
    if (journey.local_address) {
      entry["local_address"] = *journey.local_address;
      text += fmt::format(", and at local address {:#08x}", *journey.local_address);
    }
    text += "\n\n" + transactions_text(journey.steps);
    if (const std::string advice = next_step(trace, journey); !advice.empty())
      text += "\n" + advice;
  }
  options.json ? print_json(json) : print_result(text);
}

void list_as_json(traces::Cursor& cursor, std::uint64_t limit) {
  print_result(fmt::format(R"({{"schema": {}, "transactions": [)", kJsonSchema));
  for (std::uint64_t count = 0; count < limit; ++count) {
    const auto transaction = cursor.next();
    if (!transaction) break;
    print_result((count == 0 ? "\n" : ",\n") + traces::text_of(json_of(*transaction)));
  }
  print_result("\n]}\n");
}

// Returns how many there were.
std::uint64_t list_as_text(traces::Cursor& cursor, std::uint64_t limit) {
  std::vector<Transaction> rows;
  std::uint64_t count = 0;
  for (; count < limit; ++count) {
    auto transaction = cursor.next();
    if (!transaction) break;
    rows.push_back(std::move(*transaction));
    if (rows.size() == kRowsPerTable) print_result(transactions_text(std::exchange(rows, {})));
  }
  if (!rows.empty()) print_result(transactions_text(rows));
  return count;
}

}  // namespace

Exit summarise_trace(const Options& options) {
  const traces::Trace trace(options.file);
  const traces::Summary summary = traces::summarise(trace);
  options.json ? print_json(json_of(trace, summary)) : print_result(summary_text(trace, summary));
  return Exit::kSuccess;
}

Exit list_trace(const Options& options) {
  const traces::Trace trace(options.file);
  if (options.follow) {
    follow_byte(trace, options, read_number("--follow", *options.follow));
    return Exit::kSuccess;
  }
  const traces::Filter filter = read_filter(options, trace);
  const std::uint64_t limit = options.limit ? read_number("--limit", *options.limit) : UINT64_MAX;
  traces::Cursor cursor = trace.select(filter);
  if (options.json) {
    list_as_json(cursor, limit);
  } else if (list_as_text(cursor, limit) == 0 && limit > 0) {
    print_message(std::ranges::any_of(filter.kinds, traces::is_detail)
                      ? "no transaction matches; that kind needs --trace-detail or --trace-window"
                      : "no transaction matches");
  }
  return Exit::kSuccess;
}

std::vector<std::string> export_formats() {
  return {"perfetto", "csv"};
}

Exit export_trace(const Options& options) {
  const std::string out = options.out.value_or("-");
  const std::vector<std::string> formats = export_formats();
  const char* by_name = lowered(out).ends_with(".csv") ? "csv" : "perfetto";
  const std::string& format =
      formats[choice_among("format", options.format.value_or(by_name), formats)];
  const traces::Trace trace(options.file);
  const traces::Filter filter = read_filter(options, trace);
  write_output(out, trace, [&](const traces::Sink& sink) {
    (format == "csv" ? traces::export_csv : traces::export_perfetto)(trace, filter, sink);
  });
  return Exit::kSuccess;
}

Exit report_trace(const Options& options) {
  const traces::Trace trace(options.file);
  const Window time = read_filter(options, trace).time;
  if (time.from > trace.end()) {
    throw Failure(Exit::kBadInput, "--time begins after the run's end, at {}",
                  format_instant(trace.end()));
  }
  constexpr SideFileKind kReport{"report", "<!--", " -->"};
  const std::string out = options.out.value_or(
      kReport.writable_name(std::filesystem::path(options.file).replace_extension(".html")));
  write_output(out, trace, [&](const traces::Sink& sink) {
    sink(kReport.with_checksum(traces::report_of(trace, time)));
  });
  if (!options.out) print_result("Wrote " + printable(out) + "\n");
  return Exit::kSuccess;
}

}  // namespace rc1000::cli
