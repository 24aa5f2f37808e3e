// `trace summary`, `list`, `history`, `diff`, `export` and `report`.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/output.h"
#include "base/quoting.h"
#include "base/shell_command.h"
#include "base/side_file.h"
#include "base/text.h"
#include "base/units.h"
#include "sw/cli/console.h"
#include "sw/cli/option_values.h"
#include "sw/cli/trace_diff.h"
#include "sw/cli/trace_filter.h"
#include "sw/cli/trace_history.h"
#include "sw/cli/trace_text.h"
#include "traces/analysis/follow.h"
#include "traces/analysis/rerun.h"
#include "traces/export/export.h"
#include "traces/export/json.h"
#include "traces/report/report.h"

namespace rc1000::cli {
namespace {

using Json = nlohmann::ordered_json;
using traces::Transaction;

// A list is printed as tables of this many rows, each with its own column widths, so that memory
// use does not grow with the list.
constexpr std::size_t kRowsPerTable = 10'000;
constexpr std::size_t kOutputBufferBytes = std::size_t{1} << 20;
// The margins of the windows that next_step() suggests: for a detailed trace, around a cipher
// block's estimated time; for a waveform, around its recorded time.
constexpr Picoseconds kDetailMargin = 100'000'000;
constexpr Picoseconds kWaveMargin = 1'000'000;

// Calls `produce` with a sink, and writes the text that the sink receives to --out.
template <typename Produce>
void write_output(const std::string& path, const traces::Trace& trace, Produce produce) {
  if (is_same_file(output_path(path), trace.path())) {
    throw bad_input("the output would replace the trace {} itself", trace.path());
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

std::string window_around(Picoseconds start, Picoseconds end, Picoseconds margin) {
  return format_instant(earlier_by(start, margin)) + ".." + format_instant(end + margin);
}

// Returns a suggested command that records more detail of the journey (the transactions that
// carried one input byte): a detailed trace, or a waveform if the trace is already detailed.
std::string next_step(const traces::Trace& trace, const traces::Journey& journey) {
  const auto block = std::ranges::find(journey.steps, "block", &Transaction::kind);
  if (block != journey.steps.end()) {
    const std::string window =
        window_around(block->start, block->end.value_or(block->start), kWaveMargin);
    return "To see this block's rounds:\n  " +
           printable(rerun_command(trace, {{"wave", "block.fst"}, {"wave.window", window}})) + "\n";
  }
  const auto run = std::ranges::find(journey.steps, "lane", &Transaction::kind);
  if (run == journey.steps.end()) return {};
  // A lane processes its bank at a constant rate.
  const double share = traces::share_of(
      journey.local_address.value_or(0) - run->local_address.value_or(0), run->bytes.value_or(0));
  const auto time =
      run->start + static_cast<Picoseconds>(
                       share * static_cast<double>(run->end.value_or(trace.end()) - run->start));
  const RecordingArguments detail = {{"trace", "detail.db"},
                                     {"trace.window", window_around(time, time, kDetailMargin)}};
  return "To follow it through the SRAM, the FIFOs and the core, record the detail:\n  " +
         printable(rerun_command(trace, detail)) + "\n";
}

void follow_byte(const traces::Trace& trace, std::uint64_t offset, bool as_json) {
  if (traces::nodes_in(trace) > 1) {
    throw bad_input(
        "--follow cannot tell which node had a byte; list one's with --component, as in node2");
  }
  const std::vector<traces::Journey> journeys = traces::follow(trace, offset);
  if (journeys.empty()) {
    throw bad_input("the buffers that this run mapped for DMA have no byte at offset {}", offset);
  }
  Json json = {{"offset", offset}, {"journeys", Json::array()}};
  std::string text;
  for (const traces::Journey& journey : journeys) {
    Json& entry = json["journeys"].emplace_back(Json{
        {"device", journey.device_name}, {"address", journey.address}, {"local_address", nullptr}});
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
  as_json ? print_json(json) : print_result(text);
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

// Returns the number of transactions printed.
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

constexpr const char* kTraceExamples = R"(Examples:
  rc1000 run --size 64KiB --trace run.db --trace-detail
  rc1000 trace summary run.db
  rc1000 trace list run.db --kind register --component plx
  rc1000 trace list run.db --follow 0x1234
  rc1000 trace history run.db INTCSR.DMA0
  rc1000 trace export run.db --format perfetto --out run.json
  rc1000 trace report run.db --out run.html)";

void add_trace_operand(CLI::App& command, std::string& file) {
  command.add_option("FILE", file, "The trace")->required()->type_name("");
}

class TraceSummaryCommand {
 public:
  explicit TraceSummaryCommand(CLI::App& command) {
    add_trace_operand(command, file_);
    add_json_flag(command, json_);
  }

  Exit run() const {
    const traces::Trace trace(file_);
    const traces::Summary summary = traces::summarise(trace);
    json_ ? print_json(json_of(trace, summary)) : print_result(summary_text(trace, summary));
    return Exit::kSuccess;
  }

 private:
  std::string file_;
  bool json_ = false;
};

class TraceListCommand {
 public:
  explicit TraceListCommand(CLI::App& command) {
    add_trace_operand(command, file_);
    filter_.add_to(command);
    add_option(command, "--limit", limit_, "COUNT", "Only the first so many");
    add_option(command, "--follow", follow_, "OFFSET", "Those that carried this byte of the input");
    add_json_flag(command, json_);
  }

  Exit run() const {
    const traces::Trace trace(file_);
    if (follow_) {
      if (filter_.components || filter_.kinds || filter_.time || filter_.address || limit_)
        throw bad_input("--follow chooses the transactions itself, so it takes no filter");
      follow_byte(trace, parse_number("--follow", *follow_), json_);
      return Exit::kSuccess;
    }
    const traces::Filter filter = filter_.parse(trace);
    const std::uint64_t limit = limit_ ? parse_number("--limit", *limit_) : UINT64_MAX;
    traces::Cursor cursor = trace.select(filter);
    if (json_) {
      list_as_json(cursor, limit);
    } else if (list_as_text(cursor, limit) == 0 && limit > 0) {
      print_message(std::ranges::any_of(filter.kinds, traces::is_detail)
                        ? "no transaction matches; that kind needs --trace-detail or --trace-window"
                        : "no transaction matches");
    }
    return Exit::kSuccess;
  }

 private:
  std::string file_;
  FilterOptions filter_;
  OptionalText limit_;
  OptionalText follow_;
  bool json_ = false;
};

class TraceHistoryCommand {
 public:
  explicit TraceHistoryCommand(CLI::App& command) {
    add_trace_operand(command, file_);
    command.add_option("REGISTER", name_, "A register, or REGISTER.FIELD")
        ->required()
        ->type_name("");
    add_option(command, "--component", filter_.components, "LIST", "Only these, such as board1");
    add_option(command, "--time", filter_.time, "WINDOW", "Only this time, as in 170ms+20us");
    add_json_flag(command, json_);
  }

  Exit run() const {
    const traces::Trace trace(file_);
    print_history(trace, name_, filter_.parse(trace), json_);
    return Exit::kSuccess;
  }

 private:
  std::string file_;
  std::string name_;
  FilterOptions filter_;
  bool json_ = false;
};

class TraceDiffCommand {
 public:
  explicit TraceDiffCommand(CLI::App& command) {
    add_trace_operand(command, file_);
    command.add_option("OTHER", other_file_, "The second trace")->required()->type_name("");
    add_json_flag(command, json_);
  }

  Exit run() const {
    print_trace_diff(file_, other_file_, json_);
    return Exit::kSuccess;
  }

 private:
  std::string file_;
  std::string other_file_;
  bool json_ = false;
};

class TraceExportCommand {
 public:
  explicit TraceExportCommand(CLI::App& command) {
    add_trace_operand(command, file_);
    add_option(command, "--format", format_, "NAME",
               "perfetto or csv (default: by the name of --out)");
    add_option(command, "--out", out_, "FILE", "The output (default: standard output)");
    filter_.add_to(command);
  }

  Exit run() const {
    const std::string out = out_.value_or("-");
    const std::vector<std::string> formats = export_formats();
    const char* by_name = lowered(out).ends_with(".csv") ? "csv" : "perfetto";
    const std::string& format = formats[parse_choice("format", format_.value_or(by_name), formats)];
    const traces::Trace trace(file_);
    const traces::Filter filter = filter_.parse(trace);
    write_output(out, trace, [&](const traces::Sink& sink) {
      (format == "csv" ? traces::export_csv : traces::export_perfetto)(trace, filter, sink);
    });
    return Exit::kSuccess;
  }

 private:
  std::string file_;
  FilterOptions filter_;
  OptionalText format_;
  OptionalText out_;
};

class TraceReportCommand {
 public:
  explicit TraceReportCommand(CLI::App& command) {
    add_trace_operand(command, file_);
    add_option(command, "--out", out_, "FILE", "The page (default: the trace's name, with .html)");
    add_option(command, "--time", filter_.time, "WINDOW",
               "Narrow the timeline and the plots to this");
  }

  Exit run() const {
    const traces::Trace trace(file_);
    const Window time = filter_.parse(trace).time;
    if (time.from > trace.end()) {
      throw bad_input("--time begins after the run's end, at {}", format_instant(trace.end()));
    }
    constexpr SideFileKind kReport{"report", "<!--", " -->"};
    const std::string out = out_.value_or(
        kReport.writable_name(std::filesystem::path(file_).replace_extension(".html")));
    write_output(out, trace, [&](const traces::Sink& sink) {
      sink(kReport.with_checksum(traces::report_of(trace, time)));
    });
    if (!out_) print_result("Wrote " + printable(out) + "\n");
    return Exit::kSuccess;
  }

 private:
  std::string file_;
  FilterOptions filter_;
  OptionalText out_;
};

const Registration kTraceCommands(60, [](Commands& commands) {
  CLI::App& trace = commands.add_group("trace", "Read a trace that --trace has recorded");
  commands.add_to<TraceSummaryCommand>(trace, "summary", "Where the time went, and the bottleneck");
  commands.add_to<TraceListCommand>(trace, "list",
                                    "The transactions, or one byte's way through them");
  commands.add_to<TraceHistoryCommand>(trace, "history",
                                       "Who changed a register or a field, and when");
  commands.add_to<TraceDiffCommand>(trace, "diff", "How a second run differs from the first");
  commands.add_to<TraceExportCommand>(trace, "export", "Convert it for Perfetto or a spreadsheet");
  commands.add_to<TraceReportCommand>(trace, "report", "Make one HTML page of it");
  // Set last, since a subcommand inherits the footer that its parent has when it is added.
  trace.footer(kTraceExamples);
});

}  // namespace
}  // namespace rc1000::cli
