// The processes of a sweep on this computer: an `rc1000 run` for each point, and an `rc1000 synth`
// for each design.
#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "sw/cli/workshop.h"

namespace rc1000::cli {

// The arguments of `rc1000`, from the command on.
using Task = std::vector<std::string>;

// A flat object: the task's results by their columns' names, or else just "error".
using Outcome = nlohmann::ordered_json;

class Processes {
 public:
  void start(std::size_t number, const Task& task);

  // A task that has ended, by its number, if one does in this time. It may give up sooner.
  std::optional<std::pair<std::size_t, Outcome>> wait(std::chrono::milliseconds longest);

 private:
  struct Running {
    std::size_t number;
    bool is_point;
  };

  std::filesystem::path file_for(std::size_t number, const char* extension) const;
  Outcome outcome_of(const Running& running, int status) const;

  Workshop workshop_;
  std::map<pid_t, Running> running_;
};

}  // namespace rc1000::cli
