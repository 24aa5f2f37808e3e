// `rc1000 sweep`: runs a job for each combination of the --vary values. A combination is called a
// point. Finished points are saved in a journal file, so that an interrupted sweep can resume.
// Under mpirun the points are distributed over the ranks (MPI processes).

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/quoting.h"
#include "base/side_file.h"
#include "sw/cli/axis_text.h"
#include "sw/cli/console.h"
#include "sw/cli/option_groups.h"
#include "sw/cli/option_values.h"
#include "sw/cli/result.h"
#include "sw/explore/sweep.h"
#include "sw/explore/sweep_page.h"
#include "sw/explore/tasks.h"

namespace rc1000::cli {
namespace {

constexpr const char* kSweepExamples = R"(Examples:
  rc1000 sweep --vary fpga.core_clock=10MHz..100MHz:30MHz --size 256KiB --out clocks.csv
  rc1000 sweep --vary device=fpga,gpu --vary size=1KiB..1MiB:x4 --fidelity fast --out sizes.csv

A sweep has at most 10,000 points. If it is interrupted, the same command resumes it. Under mpirun it
spreads over the ranks. A failed point is a row with its error, and the exit status is then 1.)";

constexpr std::size_t kMaxJobs = 1024;
constexpr std::size_t kMaxRowsPrinted = 100;
constexpr SideFileKind kSweepPage{"sweep page", "<!--", " -->"};

// The sweep's outputs: the CSV and the HTML page. Neither may be a file that the sweep reads.
struct SweepFiles {
  SweepFiles(const std::string& out, const OptionalText& report,
             const std::vector<std::string>& named_inputs, const explore::SweepPlan& plan)
      : csv("--out", out) {
    if (report) {
      page_path = *report;
    } else if (csv.is_a_file()) {
      page_path = page_beside(out);
    }
    if (is_same_file(page_path, out)) {
      throw bad_input("the CSV and the page would both be {}; name the page with --report",
                      page_path);
    }
    std::set<std::string> inputs(named_inputs.begin(), named_inputs.end());
    for (const explore::Point& point : plan.points) {
      if (point.design.starts_with('/')) inputs.insert(point.design);
    }
    for (const std::string& input : inputs) {
      if (!is_same_file(input, out) && !is_same_file(input, page_path)) continue;
      throw bad_input("the sweep reads {}, so it cannot write there", input);
    }
    if (report) page.emplace("--report", page_path);
  }

  static std::string page_beside(const std::string& csv) {
    const std::filesystem::path page = std::filesystem::path(csv).replace_extension(".html");
    return page == csv ? page : kSweepPage.writable_name(page);
  }

  Output csv;
  std::string page_path;
  std::optional<Output> page;
};

std::string sweep_text(const explore::SweepPlan& plan, const std::vector<explore::SweepRow>& rows,
                       const std::string& page, int ranks) {
  auto [table, alignment] = explore::sweep_table(plan, rows);
  const bool is_truncated = rows.size() > kMaxRowsPrinted;
  if (is_truncated) table.resize(kMaxRowsPrinted + 1);
  return fmt::format(
      "{}\n{} point{}{}, in simulated time{}.\n{}", format_table(table, alignment), rows.size(),
      rows.size() == 1 ? "" : "s", ranks > 1 ? fmt::format(" over {} ranks", ranks) : "",
      is_truncated ? fmt::format("; the CSV has those after the first {}", kMaxRowsPrinted) : "",
      page.empty() || page == "-"
          ? ""
          : "To see the plots:  xdg-open " + printable(shell_word(page)) + "\n");
}

std::vector<std::string> task_command(const explore::Task& task, const std::string& trace) {
  // This path names the running program, even if its file has been built again.
  std::vector<std::string> command = {"/proc/self/exe", task.front(), "--json"};
  if (task.front() == "run") command.insert(command.end(), {"--trace", trace});
  command.insert(command.end(), task.begin() + 1, task.end());
  return command;
}

class SweepCommand {
 public:
  explicit SweepCommand(CLI::App& command) {
    add_option(command, "--vary", variations_, "KEY=VALUES",
               "A setting, design, size, device, fidelity or blocks_per_key, and its values:\n"
               "A,B,C or FROM..TO:STEP or FROM..TO:xFACTOR. May be repeated");
    add_option(command, "--out", out_, "FILE", "The CSV; - is standard output");
    add_option(command, "--report", report_, "FILE",
               "The HTML page (default: the CSV's name, with .html)");
    add_option(command, "--jobs", jobs_, "COUNT",
               "Points at once (default: one a core, or one a rank)");
    command.add_flag_callback(
        "--area", [this] { area_ = true; }, "Estimate the area, even of one design");
    command.add_flag_callback("--no-area", [this] { area_ = false; }, "Do not, even of several");
    add_option(command, "--device", device_, "NAME",
               "fpga (default, but gpu with --kernel), gpu or cpu");
    settings_.add_fidelity_to(command);
    add_option(command, "--size", size_, "SIZE", "Of each point's seeded data (default: 8MiB)");
    kernel_.add_to(command);
    keys_.add_to(command);
    settings_.add_to(command);
    add_json_flag(command, json_);
    command.footer(kSweepExamples);
  }

  Exit run() const {
    explore::Ranks ranks(
        jobs_ ? std::optional(parse_count("--jobs", *jobs_, kMaxJobs)) : std::nullopt,
        [] { return std::make_unique<explore::SweepRunner>(task_command); });
    if (!ranks.is_root()) {
      ranks.serve();
      return Exit::kSuccess;
    }

    const explore::SweepPlan plan = explore::plan_sweep(parse());
    if (!out_) throw bad_input("--out must name the CSV to write");
    std::vector<std::string> inputs = settings_.config_files();
    for (const OptionalText& file : {kernel_.file, kernel_.expected}) {
      if (file) inputs.push_back(*file);
    }
    SweepFiles files(*out_, report_, inputs, plan);
    check_stdout_is_free(json_, {&files.csv, files.page ? &*files.page : nullptr});
    explore::Journal journal(files.csv.is_a_file() ? *out_ + ".partial" : "", "--out");
    for (const auto& [key, device] : explore::unused_axes(plan)) {
      print_message(
          fmt::format("warning: {0} is varied, but no point runs on the {1}; add --device {1}", key,
                      jobs::device_name(device)));
    }

    const std::vector<explore::SweepRow> rows =
        explore::run_sweep(plan, area_, ranks, journal, console());
    files.csv.write(explore::sweep_csv(rows));
    if (!files.page && !files.page_path.empty()) {
      files.page_path = SweepFiles::page_beside(*out_);  // it may have been edited meanwhile
      files.page.emplace("--report", files.page_path);
    }
    if (files.page) files.page->write(kSweepPage.with_checksum(explore::sweep_page(plan, rows)));
    print_and_commit(json_, {{"points", rows}},
                     sweep_text(plan, rows, files.page_path, ranks.count()),
                     {&files.csv, files.page ? &*files.page : nullptr});
    // The journal is kept while any task remains to be retried.
    const auto lacks_area = [](const explore::SweepRow& row) {
      return row["warnings"].dump().find(explore::kNoArea) != std::string::npos;
    };
    if (std::ranges::none_of(rows, explore::has_failed) && std::ranges::none_of(rows, lacks_area))
      journal.discard();

    const auto failed = std::ranges::count_if(rows, explore::has_failed);
    if (failed == 0) return Exit::kSuccess;
    throw run_failed("{} of the {} points failed; their rows say why", failed, rows.size());
  }

 private:
  explore::SweepRequest parse() const {
    if (variations_.empty())
      throw bad_input("a sweep needs --vary, as in --vary fpga.core_clock=35MHz,70MHz");
    explore::SweepRequest request;
    std::set<std::string> varied;
    for (const std::string& text : variations_) {
      const std::string& key = request.axes.emplace_back(parse_axis(text)).key;
      if (!varied.insert(explore::setting_behind(key)).second)
        throw bad_input("{} is varied twice; give all its values to one --vary", key);
    }
    request.settings = settings_.parse();
    request.blocks_per_key = keys_.parse(request.settings.number("seed")).blocks_per_key;
    request.bytes = parse_size(size_);
    const jobs::DeviceList devices = parse_devices(device_.value_or(kernel_.file ? "gpu" : "fpga"));
    if (devices.size() > 1 && !varied.contains("device"))
      throw bad_input("a point has one device; write --vary device={}", *device_);
    request.device = devices.front();
    if (const auto kernel = kernel_.parse()) {
      if (kernel->group_size && varied.contains("gpu.work_group"))
        throw bad_input("gpu.work_group is varied, but --group-size or the kernel fixes the size");
      request.inputs_text = kernel->program->ptx;
    }
    if (kernel_.expected) {
      check_readable_file("--expect", *kernel_.expected);
      request.inputs_text += read_file(*kernel_.expected);
    }
    request.run_arguments = std::bind_front(&SweepCommand::point_arguments, this);
    return request;
  }

  std::vector<std::string> point_arguments(const explore::Point& point,
                                           const platform::Settings& settings) const {
    std::vector<std::string> words = {"--device", jobs::device_name(point.device), "--size",
                                      std::to_string(point.bytes)};
    const auto add = [&words](const char* option, const OptionalText& value) {
      if (value) words.insert(words.end(), {option, *value});
    };
    if (kernel_.expected) add("--expect", std::filesystem::absolute(*kernel_.expected));
    if (kernel_.file && point.device != fastaes::Kind::kFpga) {
      add("--kernel", std::filesystem::absolute(*kernel_.file));
      add("--item-bytes", kernel_.item_bytes);
      add("--group-size", kernel_.group_size);
    } else {
      if (point.blocks_per_key != 0) add("--blocks-per-key", std::to_string(point.blocks_per_key));
      add("--key", keys_.key);
      add("--iv", keys_.iv);
    }
    for (const SettingValue& setting : platform::setting_values(settings)) {
      if (setting.chosen) words.insert(words.end(), {"--set", setting.key + "=" + setting.value});
    }
    return words;
  }

  SettingOptions settings_;
  KernelOptions kernel_;
  KeyOptions keys_;
  std::vector<std::string> variations_;
  OptionalText out_;
  OptionalText report_;
  OptionalText jobs_;
  OptionalText device_;
  OptionalText size_;
  std::optional<bool> area_;
  bool json_ = false;
};

const Registration kSweepCommand(90, [](Commands& commands) {
  commands.add<SweepCommand>("sweep", "Run a job at every combination of some values");
});

}  // namespace
}  // namespace rc1000::cli
