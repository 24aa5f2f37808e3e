// Runs tasks as processes on this computer, for Ranks.
#pragma once

#include <chrono>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace rc1000::explore {

// Both may be sent to another computer. Each runner defines what they contain.
using Task = std::vector<std::string>;
using Outcome = nlohmann::ordered_json;

class TaskRunner {
 public:
  virtual ~TaskRunner() = default;

  virtual void start(std::size_t number, const Task& task) = 0;
  // Returns a finished task and its number, if there is one. It may return before the timeout.
  virtual std::optional<std::pair<std::size_t, Outcome>> wait(
      std::chrono::milliseconds timeout) = 0;
};

}  // namespace rc1000::explore
