#include "sw/cli/stress_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/quoting.h"

namespace rc1000::cli {
namespace {

constexpr std::size_t kMaxCausesShown = 8;

std::string count_of_runs(std::size_t runs) {
  return fmt::format("{} run{}", runs, runs == 1 ? "" : "s");
}

std::string labelled(std::string_view label, const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines)
    text += fmt::format("  {:<10}{}\n", text.empty() ? label : "", printable(line));
  return text;
}

std::string one_line(const nlohmann::ordered_json& diagnostic) {
  const std::string file = diagnostic.value("file", "");
  return fmt::format("{} [{}{}]", diagnostic.value("message", ""), diagnostic.value("rule", ""),
                     file.empty() ? "" : fmt::format(", {}:{}", file, diagnostic.value("line", 0)));
}

std::vector<std::string> causes_of(const stress::Failure& failure) {
  std::vector<std::string> causes;
  for (const stress::RunResult::Applied& applied : failure.trial.result.applied) {
    if (std::ranges::count(causes, applied.text) == 0) causes.push_back(applied.text);
  }
  return causes;
}

// Shows the diagnostics up to the first error.
std::string diagnostics_of(const stress::RunResult& result) {
  std::string text;
  for (const nlohmann::ordered_json& diagnostic : result.diagnostics) {
    const std::string severity = diagnostic.value("severity", "");
    text += labelled(severity + ":", {one_line(diagnostic)});
    if (severity == "error" && diagnostic.contains("mend"))
      text += labelled("fix:", {diagnostic.value("mend", "")});
    text += labelled("state:", diagnostic.value("state", std::vector<std::string>()));
    if (severity == "error") return text;
  }
  return text + labelled("printed:", result.last_lines);
}

std::string failure_text(const stress::Failure& failure, std::size_t number,
                         const stress::Program& program) {
  std::vector<std::string> causes = causes_of(failure);
  if (causes.empty()) causes = {"none; it fails with no perturbation"};
  if (causes.size() > kMaxCausesShown) {
    const std::size_t more = causes.size() - kMaxCausesShown;
    causes.resize(kMaxCausesShown);
    causes.push_back(fmt::format("and {} more", more));
  }
  if (!failure.repeats) {
    causes = {
        "unknown, because the failure did not repeat; the program may depend on wall-clock "
        "time, random numbers, or a file that other runs also write"};
  }
  return fmt::format("Failure {}, in {}: the program {}\n{}{}{}\n", number,
                     count_of_runs(failure.seeds.size()), printable(failure.symptom),
                     labelled("cause:", causes), diagnostics_of(failure.trial.result),
                     labelled("repeat:", {program.command_for(failure.trial.schedule)}));
}

}  // namespace

std::string stress_text(const stress::StressReport& report, const stress::Program& program,
                        const std::optional<std::string>& trace) {
  std::string text;
  std::size_t failed = 0;
  for (std::size_t i = 0; i < report.failures.size(); ++i) {
    text += failure_text(report.failures[i], i + 1, program);
    failed += report.failures[i].seeds.size();
  }
  for (const stress::Warning& warning : report.warnings) {
    text += fmt::format("Warning, in {} that passed: {}\n", count_of_runs(warning.runs),
                        printable(one_line(warning.diagnostic)));
  }
  if (report.fault_opportunities > 0) {
    text +=
        fmt::format("Faults were injected at {} of {} opportunities{}. The program reported {}.\n",
                    report.fault_runs, report.fault_opportunities,
                    report.fault_runs < report.fault_opportunities ? "; --runs raises that" : "",
                    report.reported_faults);
  }
  for (const std::string& note : report.notes) text += note + "\n";
  text += failed == 0 ? fmt::format("{} passed.\n", count_of_runs(report.runs))
                      : fmt::format("{} of {} failed.\n", failed, count_of_runs(report.runs));
  if (std::error_code missing; trace && failed > 0 && std::filesystem::exists(*trace, missing))
    text += printable(fmt::format("Failure 1 is recorded in {}.", *trace)) + "\n";
  return text;
}

nlohmann::ordered_json stress_json(const stress::StressReport& report,
                                   const stress::Program& program) {
  using Json = nlohmann::ordered_json;
  Json json = {{"runs", report.runs},
               {"failures", Json::array()},
               {"warnings", Json::array()},
               {"fault_runs", report.fault_runs},
               {"fault_opportunities", report.fault_opportunities},
               {"reported_faults", report.reported_faults},
               {"notes", report.notes}};
  for (const stress::Failure& failure : report.failures) {
    const stress::RunResult& result = failure.trial.result;
    json["failures"].push_back({{"seed", failure.seed},
                                {"status", result.status != 0 ? result.status : 1},
                                {"set", program.settings_for(failure.trial.schedule)},
                                {"diagnostics", result.diagnostics},
                                {"symptom", failure.symptom},
                                {"causes", causes_of(failure)},
                                {"printed", result.last_lines},
                                {"seeds", failure.seeds},
                                {"repeats", failure.repeats}});
  }
  for (const stress::Warning& warning : report.warnings)
    json["warnings"].emplace_back(warning.diagnostic)["runs"] = warning.runs;
  return json;
}

}  // namespace rc1000::cli
