// Runs a sweep's tasks as processes on this computer: an `rc1000 run` for each point (combination
// of parameter values), and an `rc1000 synth` for each design.
#pragma once

#include <filesystem>
#include <functional>
#include <map>

#include "base/process_pool.h"
#include "sw/explore/task_runner.h"

namespace rc1000::explore {

// Returns the command line of a task's process, which prints its result as JSON. A "run" task also
// records a trace in `trace`.
using TaskCommand =
    std::function<std::vector<std::string>(const Task& task, const std::string& trace)>;

// A task is "run" or "synth", followed by the arguments. An outcome is a flat object: the task's
// results by their columns' names, or else just "error".
class SweepRunner final : public TaskRunner {
 public:
  explicit SweepRunner(TaskCommand command) : command_(std::move(command)) {}

  void start(std::size_t number, const Task& task) override;
  std::optional<std::pair<std::size_t, Outcome>> wait(std::chrono::milliseconds timeout) override;

 private:
  struct Running {
    std::size_t number;
    bool is_point;
  };

  std::filesystem::path file_for(std::size_t number, const char* extension) const;
  Outcome outcome_of(const Running& running, int status) const;

  TaskCommand command_;
  ProcessPool pool_;
  std::map<pid_t, Running> running_;
};

}  // namespace rc1000::explore
