// The options and the help of `trace`.
#include "sw/cli/commands.h"
#include "sw/cli/option_groups.h"

namespace rc1000::cli {
namespace {

constexpr const char* kTraceExamples = R"(Examples:
  rc1000 run --size 64KiB --trace run.db --trace-detail
  rc1000 trace summary run.db
  rc1000 trace list run.db --kind register --component plx
  rc1000 trace list run.db --follow 0x1234
  rc1000 trace export run.db --format perfetto --out run.json
  rc1000 trace report run.db --out run.html)";

void add_filter_options(CLI::App& command, Options& options) {
  const auto add = adder_for(command);
  add("--component", options.components, "LIST", "Only these, such as pci, dma0, bank2 or 'lane*'");
  add("--kind", options.kinds, "LIST", "Only these, such as call, register, descriptor or block");
  add("--time", options.time, "WINDOW", "Only those in this time: FROM..TO or FROM+LENGTH");
  add("--address", options.address, "A[..B]", "Only those that touch this bus or local address");
}

}  // namespace

void add_trace_commands(CLI::App& app, Actions& actions, Options& options) {
  CLI::App& trace = *app.add_subcommand("trace", "Read a trace that --trace has recorded");
  trace.require_subcommand(0, 1);
  const auto add = [&](const char* name, const char* help, Action action) -> CLI::App& {
    CLI::App& command = add_command(trace, actions, name, help, action);
    command.add_option("FILE", options.file, "The trace")->required()->type_name("");
    return command;
  };
  add_json_flag(add("summary", "Where the time went, and the bottleneck", summarise_trace),
                options);

  CLI::App& list = add("list", "The transactions, or one byte's way through them", list_trace);
  add_filter_options(list, options);
  adder_for(list)("--limit", options.limit, "COUNT", "Only the first so many");
  adder_for(list)("--follow", options.follow, "OFFSET",
                  "Those that carried this byte of the input");
  add_json_flag(list, options);

  CLI::App& diff = add("diff", "How a second run differs from the first", diff_traces);
  diff.add_option("OTHER", options.other_file, "The second trace")->required()->type_name("");
  add_json_flag(diff, options);

  CLI::App& exporter = add("export", "Convert it for Perfetto or a spreadsheet", export_trace);
  adder_for(exporter)("--format", options.format, "NAME",
                      "perfetto or csv (default: by the name of --out)");
  adder_for(exporter)("--out", options.out, "FILE", "The output (default: standard output)");
  add_filter_options(exporter, options);

  CLI::App& report = add("report", "Make one HTML page of it", report_trace);
  adder_for(report)("--out", options.out, "FILE",
                    "The page (default: the trace's name, with .html)");
  adder_for(report)("--time", options.time, "WINDOW", "Narrow the timeline and the plots to this");
  trace.footer(kTraceExamples);
}

}  // namespace rc1000::cli
