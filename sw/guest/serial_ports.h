// The host's end of the guest's three serial ports, and of the talk with init.sh.
#pragma once

#include <atomic>
#include <optional>

#include "platform/guest/qemu_proxy.h"
#include "platform/guest/socket_pair.h"
#include "sw/cli/interrupt.h"
#include "sw/cli/qemu/guest_debugger.h"
#include "sw/cli/qemu/guest_request.h"

namespace rc1000::cli {

inline constexpr const char* kGuestTimedOut = "the guest has not finished within its --timeout";

class SerialPorts {
 public:
  struct Ending {
    int status;  // of the command or the shell
    // Of each file on the disk; nothing for one that is missing.
    std::vector<std::optional<std::uint64_t>> fetched_bytes;
    bool timed_out;  // so the command was killed
  };

  // `debugger` may be null.
  SerialPorts(const GuestRequest& request, GuestDebugger* debugger,
              const platform::QemuProxy& proxy)
      : request_(request), debugger_(debugger), proxy_(proxy) {}

  std::vector<std::string> arguments() const;
  std::vector<platform::SocketPair*> sockets() { return {&console_, &terminal_, &control_}; }

  // Carries bytes between the ports and the standard streams until the guest has finished. Returns
  // nothing if QEMU goes first. Throws Failure if the guest reports one, or runs out of time.
  std::optional<Ending> relay();
  bool has_begun() const { return has_begun_; }

 private:
  void enforce_time_limits();
  // False if no byte has come in this time.
  bool carry(std::chrono::milliseconds patience);
  void show_console(const std::string& text);
  void flush_console();
  void type(const std::string& keys);
  void obey(const std::string& line);
  void begin();

  const GuestRequest& request_;
  GuestDebugger* debugger_;
  const platform::QemuProxy& proxy_;
  platform::SocketPair console_;
  platform::SocketPair terminal_;
  platform::SocketPair control_;

  std::optional<QuietTerminal> raw_terminal_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::string console_line_;  // not yet shown
  std::string output_;        // not yet written
  std::string typed_;         // and not yet taken by the guest
  std::string heard_;         // on the control port, and not yet a line
  std::vector<std::optional<std::uint64_t>> fetched_bytes_;
  std::optional<int> status_;
  std::string failure_;
  std::atomic<bool> has_begun_ = false;
  bool has_booted_ = false;
  bool timed_out_ = false;
  bool takes_input_ = false;
  bool is_open_ = true;
};

}  // namespace rc1000::cli
