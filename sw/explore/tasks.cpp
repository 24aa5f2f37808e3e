#include "sw/explore/tasks.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstring>
#include <set>

#include "base/files.h"
#include "base/rules.h"
#include "traces/analysis/summary.h"
#include "traces/store/trace.h"

namespace rc1000::explore {
namespace {

std::string reason_for_failure(int status, const std::string& errors) {
  constexpr std::string_view kError = "rc1000: error: ";
  if (const std::size_t place = errors.find(kError); place != std::string::npos) {
    const std::size_t start = place + kError.size();
    return errors.substr(start, errors.find('\n', start) - start);
  }
  return WIFSIGNALED(status)
             ? fmt::format("its process was ended by a signal: {}", strsignal(WTERMSIG(status)))
             : fmt::format("its process ended with the status {}", WEXITSTATUS(status));
}

Outcome outcome_of_synth(const nlohmann::json& estimate) {
  Outcome outcome;
  for (const char* field : {"luts", "flip_flops", "block_rams", "fits_xcv2000e"}) {
    outcome[field] = estimate.at(field);
  }
  return outcome;
}

Outcome outcome_of_run(const nlohmann::json& run) {
  const nlohmann::json& device = run.at("devices").at(0);
  Outcome outcome;
  for (const char* field :
       {"total_s", "upload_s", "processing_s", "download_s", "scatter_s", "gather_s", "verified",
        "with_transfers_mibps", "without_transfers_mibps"}) {
    outcome[field] = device.at(field);
  }
  if (device.contains("bare_core_mibps")) outcome["bare_core_mibps"] = device["bare_core_mibps"];

  std::set<std::string> rules;
  for (const nlohmann::json& diagnostic : run.at("diagnostics"))
    rules.insert(diagnostic.at("rule"));
  std::vector<const char*> parts;
  for (const auto& [rule, part] :
       {std::pair(Rule::kCoreClockAboveRating, "design"), {Rule::kSramAccessTooFast, "SRAM"}}) {
    if (rules.erase(std::string(info_of(rule).name)) > 0) parts.push_back(part);
  }
  outcome["beyond_rating"] = fmt::format("{}", fmt::join(parts, " "));
  outcome["warnings"] = fmt::format("{}", fmt::join(rules, " "));
  return outcome;
}

void add_bottlenecks(Outcome& outcome, const std::filesystem::path& trace) {
  for (const traces::DeviceSummary& device : traces::summarise(traces::Trace(trace)).devices) {
    if (!device.limits.empty()) outcome["bottleneck"] = device.limits.front().resource;
    for (const traces::Phase& phase : device.phases) {
      if (phase.name != "processing" || phase.limits.empty()) continue;
      outcome["processing_bottleneck"] = phase.limits.front().resource;
    }
  }
}

}  // namespace

void SweepRunner::start(std::size_t number, const Task& task) {
  const bool is_point = task.front() == "run";
  running_[pool_.start(command_(task, file_for(number, "db")), file_for(number, "json"),
                       file_for(number, "txt"))] = {number, is_point};
}

std::optional<std::pair<std::size_t, Outcome>> SweepRunner::wait(
    std::chrono::milliseconds timeout) {
  const std::optional<ProcessPool::Ended> ended = pool_.wait(timeout);
  if (!ended) return std::nullopt;
  const Running running = running_.extract(ended->pid).mapped();
  Outcome outcome = outcome_of(running, ended->status);
  for (const char* extension : {"json", "txt", "db"}) {
    std::error_code ignored;
    std::filesystem::remove(file_for(running.number, extension), ignored);
  }
  return std::pair(running.number, std::move(outcome));
}

std::filesystem::path SweepRunner::file_for(std::size_t number, const char* extension) const {
  return pool_.folder() / fmt::format("{}.{}", number, extension);
}

Outcome SweepRunner::outcome_of(const Running& running, int status) const {
  if (status != 0) {
    return {{"error", reason_for_failure(status, read_file(file_for(running.number, "txt")))}};
  }
  try {
    const auto printed = nlohmann::json::parse(read_file(file_for(running.number, "json")));
    if (!running.is_point) return outcome_of_synth(printed);
    Outcome outcome = outcome_of_run(printed);
    add_bottlenecks(outcome, file_for(running.number, "db"));
    if (const auto kernel = printed["devices"][0].value("kernel", nlohmann::json());
        kernel.is_object())
      outcome["processing_bottleneck"] = kernel.at("limit");
    return outcome;
  } catch (const std::exception& error) {
    return {{"error", std::string("its result cannot be read: ") + error.what()}};
  }
}

}  // namespace rc1000::explore
