// A Transport for an unmodified QEMU. Its device x-pci-proxy-dev forwards accesses and shares RAM,
// but delivers interrupts only under KVM. So interrupts are sent to the I/O APIC through QEMU's
// test interface, qtest.
//
// Neither protocol has a promise of stability. The layouts are those of an x86-64 host.
#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <string>
#include <vector>

#include "platform/guest/socket_pair.h"
#include "platform/guest/transport.h"

namespace rc1000::platform {

class QemuProxy : public Transport {
 public:
  ~QemuProxy() override { unmap_ram(); }

  // QEMU's command-line arguments, and the sockets that it must inherit. The machine is a microvm:
  // on a PC, the proxy device of QEMU 8.2 and later calls KVM even if that is off, and crashes. It
  // has one CPU, because QEMU drops an access that overlaps another.
  std::vector<std::string> arguments(std::uint64_t ram_bytes) const;
  std::vector<SocketPair*> sockets();

  void add_device(unsigned slot) override { links_.emplace_back().slot = slot; }
  std::optional<Access> next_access(std::chrono::milliseconds timeout) override;
  void complete(std::uint64_t value_read) override;
  void set_interrupt(unsigned line, bool level) override;
  std::span<std::uint8_t> ram_from(std::uint64_t address) override;
  bool has_disconnected() const override { return has_disconnected_; }
  // Whether QEMU has sent anything. Thread-safe.
  bool has_connected() const { return has_connected_; }

 private:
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

  bool receive(const SocketPair& link, Message& message);
  std::optional<Access> handle_message(const Message& message);
  void reply(std::uint64_t value);
  void await_qtest();
  void map_ram(const Message& message);
  void unmap_ram();

  std::deque<Link> links_;
  Link* link_ = nullptr;  // the link on which the latest message arrived
  SocketPair qtest_;
  std::vector<Range> ram_;
  std::array<bool, 4> levels_{};
  unsigned unanswered_ = 0;  // commands sent to qtest whose replies have not been read
  bool has_disconnected_ = false;
  std::atomic<bool> has_connected_ = false;
};

}  // namespace rc1000::platform
