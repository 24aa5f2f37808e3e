// Distributes the tasks of `sweep` or `stress` to this computer's cores and, under
// mpirun, to the other ranks (MPI processes).
//
// Only rank 0 reads and writes the results. It sends a rank a new task whenever that rank
// returns a result, so a slow task or a slow computer does not delay the others.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "sw/explore/mpi_module.h"
#include "sw/explore/task_runner.h"

namespace rc1000::explore {

class Ranks {
 public:
  using MakeRunner = std::function<std::unique_ptr<TaskRunner>()>;

  // `jobs` is the number of processes that each rank runs at once. The default is one under mpirun,
  // and otherwise one for each core.
  Ranks(std::optional<std::size_t> jobs, MakeRunner make_runner);
  // Tells the other ranks to exit. If tasks are still running, this rank has failed, and leaves it
  // to mpirun to terminate the others.
  ~Ranks();
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;

  bool is_root() const { return rank_ == 0; }
  int count() const { return count_; }

  // For rank 0: runs all tasks, starting them in order. `on_end` receives a task's index and
  // result. Once `is_enough` returns true, no further task is started.
  void run(std::span<const Task> tasks, const std::function<void(std::size_t, Outcome)>& on_end,
           const std::function<bool()>& is_enough = {}) {
    run(tasks.size(), [tasks](std::size_t index) { return tasks[index]; }, on_end, is_enough);
  }
  // The same for `count` tasks, each of which is made just before it starts.
  void run(std::size_t count, const std::function<Task(std::size_t)>& make_task,
           const std::function<void(std::size_t, Outcome)>& on_end,
           const std::function<bool()>& is_enough);

  // For the other ranks: runs the tasks that rank 0 sends, until rank 0 tells this rank to exit.
  void serve();

 private:
  struct Message {
    int from;
    nlohmann::ordered_json content;
  };

  void send(int to, const nlohmann::ordered_json& content) const;
  std::optional<Message> receive() const;

  MakeRunner make_runner_;
  const mpi_calls* mpi_ = nullptr;
  int rank_ = 0;
  int count_ = 1;
  std::size_t jobs_ = 1;
  bool is_busy_ = false;
};

}  // namespace rc1000::explore
