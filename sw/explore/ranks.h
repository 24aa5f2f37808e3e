// Distributes a sweep's tasks to this computer's cores and, under mpirun, to the other ranks.
//
// Rank 0 alone reads and writes the sweep's files. It sends a rank another task whenever one comes
// back, so a slow point or a slow machine delays no other.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "sw/explore/mpi_module.h"
#include "sw/explore/tasks.h"

namespace rc1000::explore {

class Ranks {
 public:
  // `jobs` is the processes that each rank runs at once: by default one under mpirun, and otherwise
  // one for each core.
  Ranks(std::optional<std::size_t> jobs, TaskCommand command);
  // Tells the other ranks to exit. If they are busy, this rank has failed, and mpirun ends them.
  ~Ranks();
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;

  bool is_root() const { return rank_ == 0; }
  int count() const { return count_; }

  // For rank 0: runs them all, starting them in order.
  void run(std::span<const Task> tasks, const std::function<void(std::size_t, Outcome)>& on_end);

  // For the others: runs what rank 0 sends, until it has no more.
  void serve();

 private:
  struct Message {
    int from;
    nlohmann::ordered_json content;
  };

  void send(int to, const nlohmann::ordered_json& content) const;
  std::optional<Message> receive() const;

  TaskCommand command_;
  const mpi_calls* mpi_ = nullptr;
  int rank_ = 0;
  int count_ = 1;
  std::size_t jobs_ = 1;
  bool is_busy_ = false;
};

}  // namespace rc1000::explore
