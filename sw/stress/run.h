// One run of a program under `rc1000 stress`, as a process with a watchdog.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/process_pool.h"
#include "platform/settings/perturbation.h"
#include "sw/explore/task_runner.h"

namespace rc1000::stress {

using Perturbations = std::vector<platform::Perturbation>;
using Seconds = std::chrono::duration<double>;

// Adds an option to a command of `rc1000`, before any program that the command runs.
void add_own_option(std::vector<std::string>& command, const char* name, const std::string& value);

struct Program {
  std::vector<std::string> command;
  std::optional<std::string> input;      // the file of each run's standard input
  std::vector<std::string> assignments;  // the settings of every run, as RC1000_SET has them

  // `rc1000` takes its settings as options, and every other program from RC1000_SET.
  bool is_rc1000() const;
  // The value of RC1000_SET, and the shell's command, that run it under this schedule.
  std::string settings_for(const Perturbations& schedule) const;
  std::string command_for(const Perturbations& schedule) const;
};

// The occurrences of one kind of event at one source line.
struct Opportunity {
  std::string kind;
  std::string site;
  std::uint64_t count = 0;
  std::vector<std::uint64_t> concurrent;  // a sample of those with a device or a thread active
};

struct RunResult {
  struct Applied {
    platform::Perturbation perturbation;  // with the duration that it really had
    std::string text;
    std::string place;
  };

  explicit RunResult(const explore::Outcome& outcome);

  int status = 0;  // as a shell reports it
  int signal = 0;
  bool has_hung = false;
  Seconds time{};
  std::vector<nlohmann::ordered_json> diagnostics;
  std::vector<Applied> applied;
  std::vector<Opportunity> opportunities;  // only if the schedule was empty
  std::vector<std::string> last_lines;     // that the program printed, apart from diagnostics
  std::uint64_t output_hash = 0;
  bool has_binary_output = false;
};

// A run has hung if it makes no progress for `timeout`, or lasts many times as long.
explore::Task task_for(const Perturbations& schedule, Seconds timeout,
                       const std::string& trace = {});

class Runner final : public explore::TaskRunner {
 public:
  explicit Runner(const Program& program) : program_(program) {}

  void start(std::size_t number, const explore::Task& task) override;
  std::optional<std::pair<std::size_t, explore::Outcome>> wait(
      std::chrono::milliseconds timeout) override;

 private:
  using Clock = std::chrono::steady_clock;
  struct Running {
    std::size_t number;
    std::filesystem::path folder;
    Seconds timeout;
    Clock::time_point started = Clock::now();
    Clock::time_point progressed = started;
    std::uintmax_t report_bytes = 0;
    bool has_hung = false;
  };

  void kill_hung_runs();

  const Program& program_;
  DeferredInterrupts interrupts_;  // until the orphans have been killed too
  OrphanReaper orphans_;
  ProcessPool pool_;
  std::map<pid_t, Running> running_;
};

}  // namespace rc1000::stress
