// A Transport for an unmodified QEMU. Its device x-pci-proxy-dev forwards accesses and shares RAM,
// but delivers interrupts only under KVM. So interrupts are sent to the I/O APIC through QEMU's
// test interface, qtest.
//
// The guest runs in wall-clock time, and the card in simulated time. Between two accesses the card
// is simulated as fast as possible until it is idle, and then simulated time stops.
//
// Neither protocol has a promise of stability. The layouts are those of an x86-64 host.
#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "platform/guest/ram_files.h"
#include "platform/guest/socket_pair.h"
#include "platform/guest/transport.h"

namespace rc1000::platform {

class QemuProxy : public Transport {
 public:
  // While a debugger has stopped the guest, the card stops too, and reads are the debugger's.
  void set_pause_check(std::function<bool()> is_paused) { is_paused_ = std::move(is_paused); }

  // QEMU's command-line arguments, and the sockets that it must inherit. The machine is a microvm:
  // on a PC, the proxy device of QEMU 8.2 and later calls KVM even if that is off, and crashes. It
  // has one CPU, because QEMU drops an access that overlaps another.
  std::vector<std::string> arguments(std::uint64_t ram_bytes) const;
  std::vector<SocketPair*> sockets();

  bool has_simulated_time() const override { return false; }
  void add_device(unsigned slot) override { links_.emplace_back().slot = slot; }
  void serve(GuestBus& bus) override;
  std::span<std::uint8_t> ram_from(std::uint64_t address) override;

  bool has_disconnected() const { return has_disconnected_; }
  // Whether QEMU has sent anything. Thread-safe.
  bool has_connected() const { return has_connected_; }

 private:
  using Access = GuestBus::Access;
  struct Message;
  // QEMU has one proxy device, with its own socket, for each simulated device.
  struct Link {
    unsigned slot = 0;
    SocketPair socket;
  };
  struct Range {
    std::uint64_t address;
    std::span<std::uint8_t> bytes;
  };

  // The guest's CPU is blocked until the reply.
  std::optional<Access> next_access(std::chrono::milliseconds timeout);
  void set_interrupts(unsigned levels);
  std::optional<Access> handle_message(const Message& message);
  void reply(std::uint64_t value);
  void await_qtest();
  void map_ram(const Message& message);

  std::deque<Link> links_;
  Link* link_ = nullptr;  // the link on which the latest message arrived
  SocketPair qtest_;
  std::function<bool()> is_paused_ = [] { return false; };
  RamFiles files_;
  std::vector<Range> ram_;
  unsigned levels_ = 0;
  unsigned unanswered_ = 0;  // commands sent to qtest whose replies have not been read
  bool has_disconnected_ = false;
  std::atomic<bool> has_connected_ = false;
};

}  // namespace rc1000::platform
