// The host's end of the three serial ports of a guest in QEMU.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/observer.h"
#include "base/signals.h"
#include "platform/guest/qemu_proxy.h"
#include "platform/guest/socket_pair.h"
#include "sw/guest/init_protocol.h"

namespace rc1000::guest {

class SerialPorts {
 public:
  SerialPorts(const GuestRequest& request, InitProtocol& init, const platform::QemuProxy& proxy,
              Observer& observer)
      : request_(request), init_(init), proxy_(proxy), observer_(observer) {}

  std::vector<std::string> arguments() const;
  std::vector<platform::SocketPair*> sockets() { return {&console_, &terminal_, &control_}; }

  // Copies bytes between the ports and the terminal until the guest has finished. Returns
  // nothing if QEMU exits first. Throws Error if the guest reports one, or runs out of time.
  // `on_ready` is called just before the command starts.
  std::optional<InitProtocol::Result> relay(std::function<void()> on_ready);

 private:
  void enforce_time_limits();
  // Copies bytes between the terminal and the guest. Returns false if none has arrived within the
  // timeout.
  bool transfer(std::chrono::milliseconds timeout);
  void show_console(const std::string& text);
  void flush_console();
  void queue_input(const std::string& keys);
  void start_command();

  const GuestRequest& request_;
  InitProtocol& init_;
  std::function<void()> on_ready_;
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
  bool timed_out_ = false;
  bool takes_input_ = false;
  bool is_open_ = true;
};

}  // namespace rc1000::guest
