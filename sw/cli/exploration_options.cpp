// The options and the help of `synth` and `sweep`.
#include "sw/cli/commands.h"
#include "sw/cli/option_groups.h"

namespace rc1000::cli {
namespace {

constexpr const char* kSynthExamples = R"(Examples:
  rc1000 synth aes-rf1-uf1-pp1b --family virtex-ii

The counts are estimates by Yosys, with no placing or routing. It takes from ten seconds to a minute.)";

constexpr const char* kSweepExamples = R"(Examples:
  rc1000 sweep --vary fpga.core_clock=10MHz..100MHz:30MHz --size 256KiB --out clocks.csv
  rc1000 sweep --vary device=fpga,gpu --vary size=1KiB..1MiB:x4 --fidelity fast --out sizes.csv

A sweep has at most 10,000 points. If it is interrupted, the same command resumes it. Under mpirun it
spreads over the ranks. A failed point is a row with its error, and the exit status is then 1.)";

void add_synth_options(CLI::App& command, Options& options) {
  command.add_option("DESIGN", options.design, "A shipped design's name, or a design file")
      ->type_name("");
  adder_for(command)("--family", options.family, "NAME",
                     "virtex-e (default), virtex-ii or 7-series");
  add_json_flag(command, options);
  command.footer(kSynthExamples);
}

void add_sweep_options(CLI::App& command, Options& options) {
  const auto add = adder_for(command);
  command
      .add_option("--vary", options.variations,
                  "A setting, design, size, device, fidelity or blocks_per_key, and its values:\n"
                  "A,B,C or FROM..TO:STEP or FROM..TO:xFACTOR. May be repeated")
      ->type_name("KEY=VALUES")
      ->each(value_check_for("--vary"))
      ->allow_extra_args(false);
  add("--out", options.out, "FILE", "The CSV; - is standard output");
  add("--report", options.report, "FILE", "The HTML page (default: the CSV's name, with .html)");
  add("--jobs", options.jobs, "COUNT", "Points at once (default: one a core, or one a rank)");
  command.add_flag_callback(
      "--area", [&options] { options.area = true; }, "Estimate the area, even of one design");
  command.add_flag_callback(
      "--no-area", [&options] { options.area = false; }, "Do not, even of several");
  add_device_options(command, options, "fpga (default), gpu or cpu");
  add("--size", options.size, "SIZE", "Of each point's seeded data (default: 8MiB)");
  add_key_options(command, options);
  add_setting_options(command, options);
  add_json_flag(command, options);
  command.footer(kSweepExamples);
}

}  // namespace

void add_exploration(CLI::App& app, Actions& actions, Options& options) {
  add_synth_options(add_command(app, actions, "synth", "Estimate a design's area", estimate_area),
                    options);
  add_sweep_options(
      add_command(app, actions, "sweep", "Run a job at every combination of some values", sweep),
      options);
}

}  // namespace rc1000::cli
