// The host's end of the guest's three serial ports, and of the protocol with init.sh.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/observer.h"
#include "base/signals.h"
#include "platform/guest/qemu_proxy.h"
#include "platform/guest/socket_pair.h"
#include "sw/guest/guest_debugger.h"
#include "sw/guest/guest_request.h"

namespace rc1000::guest {

inline Error timeout_error(const GuestRequest& request) {
  return run_failed("the guest has not finished within its {}", request.labels.timeout);
}

class SerialPorts {
 public:
  struct Result {
    int status;  // of the command or the shell
    // The size of each file to fetch, or nothing if the file is missing in the guest.
    std::vector<std::optional<std::uint64_t>> fetched_bytes;
    bool timed_out;  // so the command was killed
  };

  // `debugger` may be null.
  SerialPorts(const GuestRequest& request, GuestDebugger* debugger,
              const platform::QemuProxy& proxy, Observer& observer)
      : request_(request), debugger_(debugger), proxy_(proxy), observer_(observer) {}

  std::vector<std::string> arguments() const;
  std::vector<platform::SocketPair*> sockets() { return {&console_, &terminal_, &control_}; }

  // Copies bytes between the ports and the terminal until the guest has finished. Returns
  // nothing if QEMU exits first. Throws Error if the guest reports one, or runs out of time.
  std::optional<Result> relay();
  bool has_started() const { return has_started_; }

 private:
  void enforce_time_limits();
  // Copies bytes between the terminal and the guest. Returns false if none has arrived within the
  // timeout.
  bool transfer(std::chrono::milliseconds timeout);
  void show_console(const std::string& text);
  void flush_console();
  void queue_input(const std::string& keys);
  void handle_control_line(const std::string& line);
  void start_command();

  const GuestRequest& request_;
  GuestDebugger* debugger_;
  const platform::QemuProxy& proxy_;
  Observer& observer_;
  platform::SocketPair console_;
  platform::SocketPair terminal_;
  platform::SocketPair control_;

  std::optional<NoEchoTerminal> raw_terminal_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::string console_line_;   // not yet shown
  std::string output_;         // not yet written
  std::string pending_input_;  // not yet sent to the guest
  std::string control_input_;  // an incomplete line
  std::vector<std::optional<std::uint64_t>> fetched_bytes_;
  std::optional<int> status_;
  std::string failure_;
  std::atomic<bool> has_started_ = false;
  bool has_booted_ = false;
  bool timed_out_ = false;
  bool takes_input_ = false;
  bool is_open_ = true;
};

}  // namespace rc1000::guest
