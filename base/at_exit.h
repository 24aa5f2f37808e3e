// A scope guard: runs an action when the scope ends, normally or by an exception.
#pragma once

#include <utility>

namespace rc1000 {

template <typename Action>
class AtExit {
 public:
  explicit AtExit(Action action) : action_(std::move(action)) {}
  ~AtExit() { action_(); }
  AtExit(const AtExit&) = delete;
  AtExit& operator=(const AtExit&) = delete;

 private:
  Action action_;
};

}  // namespace rc1000
