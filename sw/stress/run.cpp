#include "sw/stress/run.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <fstream>

#include "base/bits.h"
#include "base/error.h"
#include "base/files.h"
#include "base/quoting.h"
#include "base/secrets.h"
#include "base/setting.h"
#include "base/text.h"
#include "platform/machine/schedule.h"

namespace rc1000::stress {
namespace {

// A run that keeps making calls may last this many timeouts.
constexpr int kTimeoutsWithProgress = 12;
constexpr std::uintmax_t kMaxPrintedBytes = 4ULL << 30;
constexpr std::size_t kTailBytes = 4096;
constexpr std::size_t kTailLines = 3;
constexpr std::chrono::milliseconds kWatchdogInterval{100};

std::vector<std::string> with_schedule(std::vector<std::string> assignments,
                                       const std::string& schedule) {
  if (!schedule.empty()) assignments.push_back("stress.schedule=" + schedule);
  return assignments;
}

// The inherited RC1000_SET comes first, so that the other assignments override it.
std::string set_value(const Program& program, const std::string& schedule) {
  const char* inherited = program.is_rc1000() ? nullptr : std::getenv("RC1000_SET");
  const std::string first = inherited != nullptr ? inherited : "";
  const std::string own = assignment_list(with_schedule(program.assignments, schedule));
  return first + (first.empty() || own.empty() ? "" : ",") + own;
}

std::vector<std::string> words_for(const Program& program, const std::string& schedule) {
  std::vector<std::string> words = program.command;
  if (!program.is_rc1000()) return words;
  for (const std::string& assignment : with_schedule(program.assignments, schedule))
    add_own_option(words, "--set", assignment);
  return words;
}

std::uintmax_t size_of(const std::filesystem::path& file) {
  std::error_code missing;
  const std::uintmax_t bytes = file_size(file, missing);
  return missing ? 0 : bytes;
}

// Leaves out the simulator's diagnostics, which the report has.
std::vector<std::string> last_lines_of(const std::filesystem::path& file) {
  const std::uintmax_t bytes = size_of(file);
  std::ifstream stream(file, std::ios::binary);
  stream.seekg(static_cast<std::streamoff>(bytes - std::min<std::uintmax_t>(bytes, kTailBytes)));
  std::vector<std::string> lines;
  bool is_diagnostic = false;
  for (std::string line; std::getline(stream, line);) {
    is_diagnostic = line.starts_with("rc1000: ") || (is_diagnostic && line.starts_with("  "));
    if (!is_diagnostic && !trimmed(line).empty()) lines.push_back(valid_utf8(line));
  }
  if (lines.size() > kTailLines) lines.erase(lines.begin(), lines.end() - kTailLines);
  return lines;
}

void add_output(explore::Outcome& outcome, const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string chunk(std::size_t{1} << 16, '\0');
  std::uint64_t hash = 0;
  outcome["binary"] = false;
  while (stream.read(chunk.data(), std::ssize(chunk)).gcount() > 0) {
    const std::string_view bytes(chunk.data(), stream.gcount());
    if (hash == 0) {
      const std::string_view lines = bytes.substr(0, bytes.rfind('\n'));
      outcome["binary"] = bytes.find('\0') != std::string_view::npos || valid_utf8(lines) != lines;
    }
    hash = scramble(hash + std::hash<std::string_view>()(bytes));
  }
  outcome["hash"] = hash;
}

}  // namespace

void add_own_option(std::vector<std::string>& command, const char* name, const std::string& value) {
  command.insert(std::ranges::find(command, "--"), {name, value});
}

bool Program::is_rc1000() const {
  return std::filesystem::path(command.front()).filename() == "rc1000";
}

std::string Program::settings_for(const Perturbations& schedule) const {
  return set_value(*this, format_schedule(schedule));
}

std::string Program::command_for(const Perturbations& schedule) const {
  std::vector<std::string> words;
  if (const std::string set = settings_for(schedule); !is_rc1000() && !set.empty())
    words.push_back("RC1000_SET=" + shell_word(set));
  // `stress` lets Python find the package, and so does `exec`.
  const std::string name = std::filesystem::path(command.front()).filename();
  if (name.starts_with("python") || name.ends_with(".py")) words.emplace_back("rc1000 exec --");
  for (const std::string& word : words_for(*this, format_schedule(schedule)))
    words.push_back(shell_word(redact_keys(word)));
  if (input) words.push_back("< " + shell_word(*input));
  return fmt::to_string(fmt::join(words, " "));
}

RunResult::RunResult(const explore::Outcome& outcome)
    : status(outcome.at("status")),
      signal(outcome.at("signal")),
      has_hung(outcome.at("hung")),
      time(outcome.at("seconds").get<double>()),
      last_lines(outcome.at("lines").get<std::vector<std::string>>()),
      output_hash(outcome.at("hash")),
      has_binary_output(outcome.at("binary")) {
  std::map<std::pair<std::string, std::string>, Opportunity> surveyed;
  for (const nlohmann::ordered_json& line : outcome.at("report")) {
    if (line.contains("diagnostic")) diagnostics.push_back(line["diagnostic"]);
    if (line.contains("kind")) {
      Opportunity one{line["kind"], line["site"], line["count"], line["concurrent"]};
      Opportunity& known = surveyed[{one.kind, one.site}];
      if (one.count >= known.count) known = std::move(one);
    }
    if (!line.contains("applied")) continue;
    Applied one{platform::parse_schedule(line["applied"].get<std::string>()).front(), line["text"],
                line["place"]};
    const auto earlier = std::ranges::find_if(applied, [&](const Applied& other) {
      return other.perturbation.is_same_event(one.perturbation);
    });
    (earlier != applied.end() ? *earlier : applied.emplace_back()) = std::move(one);
  }
  opportunities.reserve(surveyed.size());
  for (auto& [key, opportunity] : surveyed) opportunities.push_back(std::move(opportunity));
}

explore::Task task_for(const Perturbations& schedule, Seconds timeout, const std::string& trace) {
  return {format_schedule(schedule), std::to_string(timeout.count()), trace};
}

void Runner::start(std::size_t number, const explore::Task& task) {
  const std::string& schedule = task[0];
  const std::string& trace = task[2];
  const std::string name = std::to_string(number);
  const std::filesystem::path folder = pool_.folder() / name;
  create_directories(folder / "tmp");
  pool_.write(name + "/report", "");

  const Descriptor input(program_.input ? open(program_.input->c_str(), O_RDONLY | O_CLOEXEC) : -1);
  if (program_.input && !input) throw run_failed("{} cannot be read", *program_.input);
  // Runs at the same time would all record in an inherited RC1000_TRACE.
  const ProcessOptions options{.input = input.number(),
                               .variables = {{"TMPDIR", folder / "tmp"},
                                             {"RC1000_SET", set_value(program_, schedule)},
                                             {"RC1000_TRACE", trace},
                                             {"RC1000_WAVE", ""},
                                             {platform::kStressReportVariable, folder / "report"}},
                               .dies_with_parent = true};
  std::vector<std::string> words = words_for(program_, schedule);
  if (program_.is_rc1000() && !trace.empty()) add_own_option(words, "--trace", trace);
  running_.emplace(pool_.start(std::move(words), folder / "output", folder / "errors", options),
                   Running{number, folder, Seconds(std::stod(task[1]))});
}

void Runner::kill_hung_runs() {
  const Clock::time_point time = Clock::now();
  for (auto& [pid, run] : running_) {
    const std::uintmax_t bytes = size_of(run.folder / "report");
    if (std::exchange(run.report_bytes, bytes) != bytes) run.progressed = time;
    run.has_hung =
        run.has_hung || time - run.progressed > run.timeout ||
        time - run.started > kTimeoutsWithProgress * run.timeout ||
        size_of(run.folder / "output") + size_of(run.folder / "errors") > kMaxPrintedBytes;
    if (run.has_hung) pool_.kill(pid);
  }
}

std::optional<std::pair<std::size_t, explore::Outcome>> Runner::wait(
    std::chrono::milliseconds timeout) {
  const std::optional<ProcessPool::Ended> ended = pool_.wait(std::min(timeout, kWatchdogInterval));
  const auto finished = running_.extract(ended ? ended->pid : 0);
  kill_hung_runs();
  if (!ended) return std::nullopt;

  const Running& run = finished.mapped();
  explore::Outcome outcome = {{"status", shell_status(ended->status)},
                              {"signal", WIFSIGNALED(ended->status) ? WTERMSIG(ended->status) : 0},
                              {"hung", run.has_hung && WIFSIGNALED(ended->status)},
                              {"seconds", Seconds(Clock::now() - run.started).count()},
                              {"lines", last_lines_of(run.folder / "errors")},
                              {"report", explore::Outcome::array()}};
  if (!run.has_hung) add_output(outcome, run.folder / "output");
  if (run.has_hung) outcome.update({{"binary", false}, {"hash", 0}});
  if (outcome["lines"].empty() && !outcome["binary"])
    outcome["lines"] = last_lines_of(run.folder / "output");
  for (const std::string& text : split_lines(read_file(run.folder / "report"))) {
    explore::Outcome line = explore::Outcome::parse(text, nullptr, false);
    if (line.is_object() && !line.contains("calls")) outcome["report"].push_back(std::move(line));
  }
  std::error_code ignored;
  remove_all(run.folder, ignored);
  return std::pair(run.number, std::move(outcome));
}

}  // namespace rc1000::stress
