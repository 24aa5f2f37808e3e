// A guest in QEMU: its command line, its process, and the relay of its serial ports.
#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "base/at_exit.h"
#include "base/files.h"
#include "sw/guest/initramfs.h"
#include "sw/guest/kernel_symbols.h"
#include "sw/guest/qemu_monitor.h"
#include "sw/guest/qemu_process.h"
#include "sw/guest/serial_ports.h"
#include "sw/guest/virtual_machine.h"

namespace rc1000::guest {
namespace {

class QemuGuest final : public VirtualMachine {
 public:
  explicit QemuGuest(const Parts& parts)
      : parts_(parts), ports_(parts.request, parts.init, proxy_, parts.observer) {
    if (!request_.gdb_script) return;
    monitor_ = std::make_unique<QemuMonitor>(*request_.gdb_script, request_.labels.gdb_script);
    proxy_.set_pause_check([this] { return monitor_->is_guest_paused(); });
  }

  platform::Transport& transport() override { return proxy_; }
  std::optional<InitProtocol::Result> run(const std::function<void()>& simulate) override;
  std::string process_failure() const override { return describe_exit("QEMU", status_); }
  void stop_for_debugger() override { monitor_->stop_guest(); }

 private:
  std::vector<std::string> command() const;
  void wait_for_gdb();

  Parts parts_;
  const GuestRequest& request_ = parts_.request;
  platform::QemuProxy proxy_;
  SerialPorts ports_;
  std::unique_ptr<QemuMonitor> monitor_;
  Descriptor kernel_symbols_ = memory_file();
  int status_ = 0;
};

// QEMU's default devices are off, so the guest has no network. A kernel oops causes a panic, a
// panic causes a reboot, and a reboot makes QEMU exit. The reboot uses a triple fault (reboot=t),
// the only method that always works on QEMU's microvm machine.
std::vector<std::string> QemuGuest::command() const {
  std::vector<std::string> words = {
      request_.qemu,
      "-nodefaults",
      "-no-user-config",
      "-no-reboot",
      "-nic",
      "none",
      "-display",
      "none",
      "-kernel",
      request_.kernel,
      "-initrd",
      fmt::format("/dev/fd/{}", parts_.initramfs.number()),
      "-append",
      fmt::format("console=ttyS0 quiet nokaslr oops=panic panic=-1 reboot=t "
                  "tsc=nowatchdog tsc_early_khz={} rdinit={} {}",
                  guest_tsc_khz(), kGuestInit, fmt::join(request_.kernel_arguments, " "))};
  const auto add = [&words](const std::vector<std::string>& more) {
    words.insert(words.end(), more.begin(), more.end());
  };
  add(proxy_.arguments(request_.ram_bytes));
  add(ports_.arguments());
  if (monitor_) add(monitor_->arguments());
  if (!request_.fetches.empty() || monitor_) {
    add({"-drive",
         fmt::format("id=disk,if=none,format=raw,file.locking=off,file=/dev/fd/{}",
                     parts_.disk.number()),
         "-device", "nvme,drive=disk,serial=rc1000,addr=3"});
  }
  return words;
}

std::optional<InitProtocol::Result> QemuGuest::run(const std::function<void()>& simulate) {
  std::vector<platform::SocketPair*> sockets = proxy_.sockets();
  std::ranges::copy(ports_.sockets(), std::back_inserter(sockets));
  if (monitor_) sockets.push_back(&monitor_->socket());
  std::vector<int> inherited = {parts_.initramfs.number(), parts_.disk.number()};
  for (const auto* socket : sockets) inherited.push_back(socket->far_end());
  QemuProcess qemu(command(), inherited);
  for (auto* socket : sockets) socket->close_far_end();

  // The simulation and the serial port relay both stop when QEMU exits. Whichever stops first kills
  // QEMU, so that the other stops too.
  auto relay = std::async(std::launch::async, [&] {
    bool is_exiting = false;
    const AtExit stop([&] { qemu.kill(is_exiting); });
    auto result = ports_.relay([this] { wait_for_gdb(); });
    is_exiting = !result;
    return result;
  });
  {
    bool is_exiting = false;
    const AtExit stop([&] { qemu.kill(is_exiting); });
    simulate();
    is_exiting = proxy_.has_disconnected();
  }
  std::optional<InitProtocol::Result> result = relay.get();
  status_ = qemu.finish();
  return result;
}

// init.sh has written /proc/kallsyms to the disk.
void QemuGuest::wait_for_gdb() {
  if (!monitor_) return;
  constexpr std::size_t kMaxKallsymsBytes = 32 << 20;
  monitor_->stop_guest();
  std::string kallsyms(kMaxKallsymsBytes, '\0');
  parts_.disk.read({reinterpret_cast<std::uint8_t*>(kallsyms.data()), kallsyms.size()}, 0);
  kallsyms.resize(std::min(kallsyms.size(), kallsyms.find('\0')));
  const std::string symbols = elf_from_kallsyms(kallsyms);
  const bool has_symbols = !symbols.empty() && kernel_symbols_.write(symbols);
  parts_.debugger->invite(has_symbols ? kernel_symbols_.path() : "", monitor_->gdb_commands());
}

}  // namespace

std::unique_ptr<VirtualMachine> make_qemu(const VirtualMachine::Parts& parts) {
  check_qemu_version(parts.request.qemu, parts.observer);
  return std::make_unique<QemuGuest>(parts);
}

}  // namespace rc1000::guest
