#include "sw/guest/guest.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <future>
#include <list>

#include "base/at_exit.h"
#include "platform/guest/guest_machine.h"
#include "sw/guest/initramfs.h"
#include "sw/guest/qemu_process.h"
#include "sw/guest/serial_ports.h"

namespace rc1000::guest {
namespace {

// One run of the guest: builds QEMU's command line, runs QEMU, and fetches the output files.
class Guest {
 public:
  Guest(const GuestRequest& request, Observer& observer)
      : request_(request),
        observer_(observer),
        initramfs_(make_initramfs(request)),
        debugger_(request.gdb_script ? std::make_unique<GuestDebugger>(request, observer)
                                     : nullptr),
        ports_(request, debugger_.get(), proxy_, observer) {
    for (const auto& path : request.fetches) outputs_.emplace_back(request.labels.fetches, path);
    if (ftruncate(disk_.number(), static_cast<off_t>(request.ram_bytes >> 20 << 20)) != 0)
      throw run_failed("the guest's disk cannot be made: {}", std::strerror(errno));
  }

  platform::Transport& transport() { return proxy_; }

  void show(const Diagnostic& diagnostic) const {
    observer_.diagnostic(diagnostic);
    if (debugger_ && diagnostic.policy && ports_.has_started()) debugger_->stop_guest();
  }

  // Throws unless the guest finishes.
  SerialPorts::Result run(platform::GuestMachine& machine);
  // Copies the requested files from the guest's disk. Returns whether all were copied.
  bool fetch(const SerialPorts::Result& result, bool has_failed);

 private:
  std::vector<std::string> command() const;
  Error early_exit_error(const platform::GuestMachine& machine, int status) const;

  const GuestRequest& request_;
  Observer& observer_;
  Descriptor initramfs_;
  Descriptor disk_ = memory_file();
  std::list<Output> outputs_;
  platform::QemuProxy proxy_;
  std::unique_ptr<GuestDebugger> debugger_;
  SerialPorts ports_;
};

// QEMU's default devices are off, so the guest has no network. A kernel oops causes a panic, a
// panic causes a reboot, and a reboot makes QEMU exit. The reboot uses a triple fault (reboot=t),
// the only method that always works on QEMU's microvm machine.
std::vector<std::string> Guest::command() const {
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
      fmt::format("/dev/fd/{}", initramfs_.number()),
      "-append",
      fmt::format("console=ttyS0 quiet nokaslr oops=panic panic=-1 reboot=t "
                  "tsc=nowatchdog tsc_early_khz={} rdinit={} {}",
                  guest_tsc_khz(), kGuestInit, fmt::join(request_.kernel_arguments, " "))};
  const auto add = [&words](const std::vector<std::string>& more) {
    words.insert(words.end(), more.begin(), more.end());
  };
  add(proxy_.arguments(request_.ram_bytes));
  add(ports_.arguments());
  if (debugger_) add(debugger_->arguments());
  if (!outputs_.empty()) {
    add({"-drive",
         fmt::format("id=disk,if=none,format=raw,file.locking=off,file=/dev/fd/{}", disk_.number()),
         "-device", "nvme,drive=disk,serial=rc1000,addr=5"});
  }
  return words;
}

SerialPorts::Result Guest::run(platform::GuestMachine& machine) {
  std::vector<platform::SocketPair*> sockets = proxy_.sockets();
  std::ranges::copy(ports_.sockets(), std::back_inserter(sockets));
  if (debugger_) sockets.push_back(&debugger_->monitor());
  std::vector<int> inherited = {initramfs_.number(), disk_.number()};
  for (const auto* socket : sockets) inherited.push_back(socket->far_end());
  QemuProcess qemu(command(), inherited);
  for (auto* socket : sockets) socket->close_far_end();

  // The simulation and the serial port relay both stop when QEMU exits. Whichever stops first kills
  // QEMU, so that the other stops too.
  auto relay = std::async(std::launch::async, [&] {
    bool is_exiting = false;
    const AtExit stop([&] { qemu.kill(is_exiting); });
    auto result = ports_.relay();
    is_exiting = !result;
    return result;
  });
  {
    bool is_exiting = false;
    const AtExit stop([&] { qemu.kill(is_exiting); });
    machine.run();
    is_exiting = proxy_.has_disconnected();
  }
  const std::optional<SerialPorts::Result> result = relay.get();
  if (!result) throw early_exit_error(machine, qemu.finish());
  return *result;
}

Error Guest::early_exit_error(const platform::GuestMachine& machine, int status) const {
  for (const Diagnostic& diagnostic : machine.diagnostics()) {
    if (diagnostic.policy == Policy::kAbort)
      return run_failed("the guest is stopped, because check.{} is abort", diagnostic.rule);
  }
  if (WIFSIGNALED(status))
    return run_failed("QEMU has died of signal {} ({})", WTERMSIG(status),
                      strsignal(WTERMSIG(status)));
  if (status != 0) return run_failed("QEMU has failed with status {}", WEXITSTATUS(status));
  if (ports_.has_started())
    return run_failed("the guest has panicked or been shut down before its work was done");
  return run_failed(
      "the guest has panicked or been shut down while it booted or loaded a module; if its root "
      "did not fit, raise {}",
      request_.labels.memory);
}

bool Guest::fetch(const SerialPorts::Result& result, bool has_failed) {
  bool has_all = true;
  std::uint64_t offset = 0;
  for (std::size_t number = 0; Output & output : outputs_) {
    const std::filesystem::path& path = request_.fetches[number];
    const std::optional<std::uint64_t> size = result.fetched_bytes.at(number++);
    const auto is_this = [&path](const auto& input) { return is_same_file(input, path); };
    if (has_failed && std::ranges::any_of(request_.files, is_this))
      output.back_up_original("because the command failed, and may have left it half changed",
                              observer_);
    try {
      if (!size) {
        throw run_failed("there is no file /work/{} in the guest to fetch", name_in_guest(path));
      }
      std::vector<std::uint8_t> bytes(std::min(*size, request_.ram_bytes));
      if (disk_.read(bytes, std::exchange(offset, offset + *size)) != std::ssize(bytes))
        throw run_failed("the files to fetch are larger than {}", request_.labels.memory);
      output.write(bytes);
      output.finish();
      output.commit();
    } catch (const Error& failure) {
      observer_.message(std::string("error: ") + failure.what());
      has_all = false;
    }
  }
  return has_all;
}

}  // namespace

GuestResult run_guest(const GuestRequest& request, Observer& observer) {
  check_qemu_version(request.qemu, observer);
  Guest guest(request, observer);
  platform::GuestMachine machine(
      request.settings, guest.transport(),
      [&guest](const Diagnostic& diagnostic) { guest.show(diagnostic); }, request.recording);

  std::optional<SerialPorts::Result> result;
  std::string failure;
  try {
    result = guest.run(machine);
    if (result->timed_out) throw timeout_error(request);
    if (result->status != 0) failure = fmt::format("the guest's exit status is {}", result->status);
  } catch (const std::runtime_error& error) {
    failure = error.what();
    observer.message("error: " + failure);
  }
  machine.close(failure);

  const bool has_failed = !failure.empty() || std::ranges::any_of(machine.diagnostics(), is_error);
  return {has_failed, result && guest.fetch(*result, has_failed),
          result && !result->timed_out ? result->status : 0};
}

}  // namespace rc1000::guest
