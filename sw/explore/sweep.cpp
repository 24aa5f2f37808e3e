// `sweep`: one job at every combination of some settings, designs and sizes.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/files.h"
#include "base/side_file.h"
#include "sw/cli/commands.h"
#include "sw/cli/conclusion.h"
#include "sw/cli/option_values.h"
#include "sw/cli/sweep/journal.h"
#include "sw/cli/sweep/ranks.h"
#include "sw/cli/sweep/results.h"

namespace rc1000::cli {
namespace {

constexpr std::size_t kMostJobs = 1024;
constexpr std::size_t kMostRowsPrinted = 100;
constexpr SideFileKind kSweepPage{"sweep page", "<!--", " -->"};

// The CSV and its page. Neither may be a file that the sweep reads.
struct SweepFiles {
  SweepFiles(const Options& options, const SweepPlan& plan) : csv("--out", csv_path(options)) {
    if (options.report) {
      page_path = *options.report;
    } else if (csv.is_a_file()) {
      page_path = page_beside(*options.out);
    }
    if (is_same_file(page_path, *options.out)) {
      throw Failure(Exit::kBadInput,
                    "the CSV and the page would both be {}; name the page with --report",
                    page_path);
    }
    std::set<std::string> inputs(options.config_files.begin(), options.config_files.end());
    for (const Point& point : plan.points) {
      if (point.design.starts_with('/')) inputs.insert(point.design);
    }
    for (const std::string& input : inputs) {
      if (!is_same_file(input, *options.out) && !is_same_file(input, page_path)) continue;
      throw Failure(Exit::kBadInput, "the sweep reads {}, so it cannot write there", input);
    }
    if (options.report) page.emplace("--report", page_path);
    refuse_json_beside(options, {&csv, page ? &*page : nullptr});
  }

  static std::string page_beside(const std::string& csv) {
    const std::filesystem::path page = std::filesystem::path(csv).replace_extension(".html");
    return page == csv ? page : kSweepPage.writable_name(page);
  }

  static const std::string& csv_path(const Options& options) {
    if (!options.out) throw Failure(Exit::kBadInput, "--out must name the CSV to write");
    return *options.out;
  }

  Output csv;
  std::string page_path;
  std::optional<Output> page;
};

void warn_of_idle_axes(const SweepPlan& plan) {
  const std::map<std::string, std::string> device_of_section = {
      {"design", "fpga"}, {"fpga", "fpga"}, {"sram", "fpga"},
      {"pci", "fpga"},    {"gpu", "gpu"},   {"cpu", "cpu"}};
  for (const Axis& axis : plan.axes) {
    const auto device = device_of_section.find(axis.key.substr(0, axis.key.find('.')));
    if (device == device_of_section.end() ||
        std::ranges::count(plan.points, device->second, &Point::device) > 0)
      continue;
    print_message(
        fmt::format("warning: {0} is varied, but no point runs on the {1}; add --device {1}",
                    axis.key, device->second));
  }
}

// Those whose area is wanted.
std::vector<std::string> designs_to_synthesise(const SweepPlan& plan, std::optional<bool> wanted) {
  std::set<std::string> designs;
  for (const Point& point : plan.points) designs.insert(point.design);
  designs.erase("");
  if (!wanted.value_or(designs.size() > 1)) return {};
  return {designs.begin(), designs.end()};
}

// Each task's outcome: from the journal if it is there, and otherwise by running it.
std::vector<Outcome> outcomes_of(const std::vector<Task>& tasks,
                                 const std::vector<std::string>& keys, Ranks& ranks,
                                 Journal& journal) {
  std::vector<Outcome> outcomes(tasks.size());
  std::vector<Task> waiting;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if (const Outcome* kept = journal.find(keys[i])) {
      outcomes[i] = *kept;
    } else {
      waiting.push_back(tasks[i]);
      places.push_back(i);
    }
  }
  if (waiting.size() < tasks.size()) {
    print_message(fmt::format("resuming, with {} of {} runs done", tasks.size() - waiting.size(),
                              tasks.size()));
  }
  ProgressBar bar(waiting.size(), [](std::uint64_t count) { return std::to_string(count); });
  std::uint64_t done = 0;
  ranks.run(waiting, [&](std::size_t number, Outcome outcome) {
    if (!outcome.contains("error")) journal.add(keys[places[number]], outcome);
    outcomes[places[number]] = std::move(outcome);
    bar.show(++done);
  });
  return outcomes;
}

std::vector<SweepRow> run_plan(const SweepPlan& plan, std::optional<bool> wants_area, Ranks& ranks,
                               Journal& journal) {
  // Synthesis takes longest, so it starts first.
  const std::vector<std::string> designs = designs_to_synthesise(plan, wants_area);
  std::vector<Task> tasks;
  std::vector<std::string> keys;
  keys.reserve(designs.size() + plan.points.size());
  for (const std::string& design : designs) {
    keys.push_back(Journal::key_for(tasks.emplace_back(Task{"synth", design}), design));
  }
  for (const Point& point : plan.points) {
    Task& task = tasks.emplace_back(point.arguments);
    task.insert(task.begin(), "run");
    keys.push_back(Journal::key_for(task, point.design));
  }
  std::vector<Outcome> outcomes = outcomes_of(tasks, keys, ranks, journal);

  std::map<std::string, Outcome> areas;
  std::set<std::string> reasons;
  for (std::size_t i = 0; i < designs.size(); ++i) {
    areas[designs[i]] = outcomes[i];
    if (!outcomes[i].contains("error")) continue;
    if (const std::string reason = outcomes[i]["error"]; reasons.insert(reason).second) {
      print_message("warning: an area is missing: " + reason);
    }
  }
  outcomes.erase(outcomes.begin(), outcomes.begin() + std::ssize(designs));
  return rows_of(plan, outcomes, areas);
}

std::string sweep_text(const SweepPlan& plan, const std::vector<SweepRow>& rows,
                       const std::string& page, int ranks) {
  auto [table, alignment] = sweep_table(plan, rows);
  const bool is_cut = rows.size() > kMostRowsPrinted;
  if (is_cut) table.resize(kMostRowsPrinted + 1);
  return fmt::format(
      "{}\n{} point{}{}, in simulated time{}.\n{}", format_table(table, alignment), rows.size(),
      rows.size() == 1 ? "" : "s", ranks > 1 ? fmt::format(" over {} ranks", ranks) : "",
      is_cut ? fmt::format("; the CSV has those after the first {}", kMostRowsPrinted) : "",
      page.empty() || page == "-"
          ? ""
          : "To see the plots:  xdg-open " + printable(shell_word(page)) + "\n");
}

}  // namespace

Exit sweep(const Options& options) {
  Ranks ranks(options.jobs ? std::optional(read_count("--jobs", *options.jobs, kMostJobs))
                           : std::nullopt);
  if (!ranks.leads()) {
    ranks.serve();
    return Exit::kSuccess;
  }
  const SweepPlan plan = plan_sweep(options);
  SweepFiles files(options, plan);
  Journal journal(files.csv.is_a_file() ? *options.out + ".partial" : "");
  warn_of_idle_axes(plan);
  const std::vector<SweepRow> rows = run_plan(plan, options.area, ranks, journal);

  files.csv.write(sweep_csv(rows));
  if (!files.page && !files.page_path.empty()) {
    files.page_path = SweepFiles::page_beside(*options.out);  // it may have been edited meanwhile
    files.page.emplace("--report", files.page_path);
  }
  if (files.page) files.page->write(kSweepPage.with_checksum(sweep_page(plan, rows)));
  deliver(options, {{"points", rows}}, sweep_text(plan, rows, files.page_path, ranks.count()),
          {&files.csv, files.page ? &*files.page : nullptr});
  // It stays while there is anything to try again.
  const auto lacks_area = [](const SweepRow& row) {
    return row["warnings"].dump().find(kNoArea) != std::string::npos;
  };
  if (std::ranges::none_of(rows, has_failed) && std::ranges::none_of(rows, lacks_area))
    journal.discard();

  const auto failed = std::ranges::count_if(rows, has_failed);
  if (failed == 0) return Exit::kSuccess;
  throw Failure(Exit::kRunFailed, "{} of the {} points failed; their rows say why", failed,
                rows.size());
}

}  // namespace rc1000::cli
