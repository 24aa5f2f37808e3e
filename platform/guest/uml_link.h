// A Transport for User-Mode Linux with our bridge (sw/guest/kernel/uml). The kernel and the devices
// take turns, and share one clock. The guest's code takes no time.
#pragma once

#include <rc1000/guest_protocol.h>

#include <chrono>
#include <string>
#include <string_view>

#include "platform/guest/ram_files.h"
#include "platform/guest/socket_pair.h"
#include "platform/guest/transport.h"

namespace rc1000::platform {

class UmlLink : public Transport {
 public:
  // The kernel's process and its ports. Members may throw Error.
  class Peer {
   public:
    virtual ~Peer() = default;
    virtual void write(rc1000_uml_port port, std::string_view bytes) = 0;
    // Returns up to `most` bytes, none at the end of the input, or nothing after the timeout.
    virtual std::optional<std::string> read(rc1000_uml_port port, std::size_t most,
                                            std::chrono::milliseconds timeout) = 0;
    virtual bool has_finished() = 0;
    // A guest that a debugger may stop is never reported for spinning.
    virtual bool is_debugged() const = 0;
    // Makes the kernel print its stack and panic.
    virtual void force_panic() = 0;
  };

  explicit UmlLink(Peer& peer) : peer_(peer) {}

  SocketPair& socket() { return socket_; }
  bool has_connected() const { return !ram_.empty(); }
  bool has_panicked() const { return has_panicked_; }
  bool has_disconnected() const { return has_disconnected_; }

  bool has_simulated_time() const override { return true; }
  void serve(GuestBus& bus) override;
  std::span<std::uint8_t> ram_from(std::uint64_t address) override {
    return ram_.subspan(std::min<std::uint64_t>(address, ram_.size()));
  }

 private:
  void wait_for_request(GuestBus& bus);
  void handle(GuestBus& bus, const rc1000_uml_request& request);
  void output(GuestBus& bus, const rc1000_uml_request& request);
  void input(GuestBus& bus, const rc1000_uml_request& request);
  void advance(GuestBus& bus, Picoseconds end);
  void reply(GuestBus& bus, std::uint64_t value, std::string_view data = {});
  void note_progress(const GuestBus& bus);

  Peer& peer_;
  SocketPair socket_;
  RamFiles files_;
  std::span<std::uint8_t> ram_;
  std::string log_;  // an incomplete line
  unsigned levels_ = 0;
  Picoseconds interrupt_latency_ = 0;
  Picoseconds last_progress_ = 0;  // the time of the last access or output
  // The wall-clock time that the guest has used since the simulated time `spin_start_`.
  std::chrono::steady_clock::duration spin_{};
  Picoseconds spin_start_ = 0;
  bool is_panic_forced_ = false;
  bool wants_stacks_ = false;
  bool has_panicked_ = false;
  bool has_disconnected_ = false;
};

}  // namespace rc1000::platform
