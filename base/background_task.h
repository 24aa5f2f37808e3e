// Runs one function at a time in another thread of the real process, such as to write a file while
// the simulation goes on.
#pragma once

#include <chrono>
#include <future>
#include <utility>

#include "base/signals.h"

namespace rc1000 {

// The destructor waits for the thread, so declare this after the data that the function uses.
class BackgroundTask {
 public:
  // Call finish() first. The thread receives no signals. If there can be no more threads, the
  // function runs when it is waited for.
  template <typename Function>
  void start(Function function) {
    const BlockedSignals blocked;
    result_ = std::async(std::launch::async | std::launch::deferred, std::move(function));
  }

  // True from start() until finish().
  bool is_started() const { return result_.valid(); }
  bool is_running() const {
    return is_started() && result_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
  }

  // Both wait for the function to return. Only finish() throws its exception.
  void wait() const {
    if (is_started()) result_.wait();
  }
  void finish() {
    if (is_started()) result_.get();
  }

  // Call this in a child of fork(), which has no thread to wait for.
  void abandon() {
    if (is_started()) static_cast<void>(new std::future(std::move(result_)));
  }

 private:
  std::future<void> result_;
};

}  // namespace rc1000
