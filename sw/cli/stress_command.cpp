// `rc1000 stress`: runs a user's program under many schedules.
#include <poll.h>
#include <sys/resource.h>

#include <filesystem>

#include "base/files.h"
#include "base/new_file.h"
#include "sw/cli/console.h"
#include "sw/cli/option_groups.h"
#include "sw/cli/option_values.h"
#include "sw/cli/stress_text.h"
#include "sw/jobs/program_run.h"

namespace rc1000::cli {
namespace {

constexpr std::uint64_t kMaxStressRuns = 100'000;
constexpr std::uint64_t kMaxStressJobs = 1024;
constexpr std::uint64_t kMaxExitStatus = 125;

constexpr const char* kStressExamples = R"(Examples:
  rc1000 stress --runs 20 -- rc1000 run --size 16KiB
The program may use the host API, PP1000, Python or OpenCL. A run fails if it violates a rule,
crashes, hangs or exits with a status other than 0. The exit status is 1 if any run failed.)";

class StressCommand {
 public:
  explicit StressCommand(CLI::App& command) {
    command.add_option("PROGRAM", command_, "The program and its arguments, after --")
        ->type_name("");
    add_option(command, "--runs", runs_, "COUNT", "Schedules to try (default: 200)");
    add_option(command, "--jobs", jobs_, "COUNT",
               "Runs at once (default: one a core, or one a rank)");
    command.add_flag("--faults", request_.injects_faults,
                     "Also inject each fault at each opportunity, in up to 5 times as many runs");
    add_option(command, "--reported-status", reported_status_, "STATUS",
               "The exit status of a program that has reported a fault (default: 77)");
    command.add_flag("--same-output", request_.compares_output,
                     "A run fails if its standard output differs from the first run's");
    command.add_flag("--ignore-errors", request_.ignores_errors,
                     "A violation alone is no failure; for tests that provoke one");
    add_option(command, "--input", input_, "FILE",
               "Each run's standard input (default: this command's, if that is a file)");
    add_option(command, "--timeout", timeout_, "TIME",
               "The wall-clock time without progress after which a run has hung\n"
               "(default: 20 times the first run's, and at least 5s)");
    add_option(command, "--trace", request_.trace, "FILE",
               "Record the first failure, for `rc1000 replay`");
    settings_.add_fidelity_to(command);
    settings_.add_to(command);
    add_json_flag(command, json_);
    command.positionals_at_end();
    command.footer(kStressExamples);
  }

  Exit run() const {
    if (command_.empty())
      throw bad_input("stress needs a program, as in `rc1000 stress -- ./driver`");
    platform::Settings settings = settings_.parse();
    if (settings.is_set("stress.schedule"))
      throw bad_input("stress chooses stress.schedule itself; to repeat one, use `rc1000 exec`");
    if (request_.injects_faults && !settings.is_set("check.leak"))
      settings.set("check.leak", "fail");
    const stress::StressRequest request = parse(settings);
    const stress::Program program{command_, input(), jobs::assignments_of(settings)};
    jobs::check_program(command_.front(), settings);
    if (!program.is_rc1000()) platform::Settings().assign_all(program.settings_for({}));
    FileClaims files = settings_.files(settings);
    files.read("the program", command_.front());
    files.read("--input", program.input);
    files.claim("--trace", request.trace);
    if (request.trace) NewFile::check("the trace", *request.trace);

    jobs::export_libraries();
    const rlimit no_core_files{};
    setrlimit(RLIMIT_CORE, &no_core_files);
    explore::Ranks ranks(
        jobs_ ? std::optional(parse_count("--jobs", *jobs_, kMaxStressJobs)) : std::nullopt,
        [&program] { return std::make_unique<stress::Runner>(program); });
    if (!ranks.is_root()) {
      ranks.serve();
      return Exit::kSuccess;
    }
    const stress::StressReport report = stress::run_stress(request, ranks, console());
    json_ ? print_json(stress_json(report, program))
          : print_result(stress_text(report, program, request_.trace));
    return report.failures.empty() ? Exit::kSuccess : Exit::kRunFailed;
  }

 private:
  stress::StressRequest parse(const platform::Settings& settings) const {
    stress::StressRequest request = request_;
    request.seed = settings.number("seed");
    if (runs_) request.runs = parse_count("--runs", *runs_, kMaxStressRuns);
    if (reported_status_) {
      request.reported_status =
          static_cast<int>(parse_count("--reported-status", *reported_status_, kMaxExitStatus));
    }
    if (timeout_) {
      request.timeout = std::chrono::duration<double, std::pico>(static_cast<double>(
          parse_between("--timeout", *timeout_, platform::Dimension::kTime, "100ms", "100000s")));
    }
    if (request.trace) request.trace = std::filesystem::absolute(*request.trace);
    return request;
  }

  // A pipe could be read by only one run.
  OptionalText input() const {
    if (input_) check_readable_file("--input", *input_);
    if (std::error_code none; !input_ && std::filesystem::is_regular_file("/dev/stdin", none)) {
      const std::filesystem::path file = std::filesystem::canonical("/dev/stdin", none);
      return none ? fmt::format("/proc/{}/fd/0", getpid()) : proximate(file).string();
    }
    if (pollfd waiting{STDIN_FILENO, POLLIN, 0};
        !input_ && std::filesystem::is_fifo("/dev/stdin") && poll(&waiting, 1, kPipeWaitMs) > 0 &&
        (waiting.revents & POLLIN) != 0) {
      print_message("warning: the runs cannot share a pipe, so they get no input; use --input");
    }
    return input_;
  }

  static constexpr int kPipeWaitMs = 50;

  std::vector<std::string> command_;
  stress::StressRequest request_;
  SettingOptions settings_;
  OptionalText runs_;
  OptionalText jobs_;
  OptionalText reported_status_;
  OptionalText input_;
  OptionalText timeout_;
  bool json_ = false;
};

const Registration kStressCommand(16, [](Commands& commands) {
  commands.add<StressCommand>("stress",
                              "Find a driver's races, by running it under many schedules");
});

}  // namespace
}  // namespace rc1000::cli
