// The host's end of the control port, on which init.sh reports its progress.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "sw/guest/guest_debugger.h"
#include "sw/guest/modules.h"

namespace rc1000::guest {

inline Error timeout_error(const GuestRequest& request) {
  return run_failed("the guest has not finished within its {}", request.labels.timeout);
}

class InitProtocol {
 public:
  struct Result {
    int status;  // of the command or the shell
    // The size of each file to fetch, or nothing if the file is missing in the guest.
    std::vector<std::optional<std::uint64_t>> fetched_bytes;
    bool timed_out = false;  // so the command was killed
  };

  // `debugger` may be null.
  InitProtocol(const GuestRequest& request, const std::vector<Module>& modules,
               GuestDebugger* debugger)
      : request_(request), modules_(modules), debugger_(debugger) {}

  // `on_ready` is called once, when the guest waits for a line before it starts the command.
  void receive(std::string_view bytes, const std::function<void()>& on_ready);

  bool has_booted() const { return has_booted_; }
  bool has_started() const { return has_started_; }  // thread-safe
  bool has_finished() const { return status_ || !failure_.empty(); }
  // Nothing if the guest has not finished. Throws Error if it has reported one.
  std::optional<Result> result() const;

 private:
  void handle_line(const std::string& line, const std::function<void()>& on_ready);

  const GuestRequest& request_;
  const std::vector<Module>& modules_;
  GuestDebugger* debugger_;
  std::string input_;  // an incomplete line
  std::vector<std::optional<std::uint64_t>> fetched_bytes_;
  std::optional<int> status_;
  std::string failure_;
  bool has_booted_ = false;
  std::atomic<bool> has_started_ = false;
};

}  // namespace rc1000::guest
