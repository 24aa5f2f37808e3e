// `rc1000 qemu`: a Linux guest with the card plugged in.
#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <future>
#include <list>

#include "base/files.h"
#include "platform/guest/guest_machine.h"
#include "platform/guest/qemu_proxy.h"
#include "platform/recording/replay.h"
#include "sw/cli/commands.h"
#include "sw/cli/console.h"
#include "sw/cli/files.h"
#include "sw/cli/qemu/initramfs.h"
#include "sw/cli/qemu/qemu_process.h"
#include "sw/cli/qemu/serial_ports.h"
#include "sw/cli/recording_options.h"

namespace rc1000::cli {
namespace {

// The guest, from QEMU's command line to the files that it leaves.
class Guest {
 public:
  explicit Guest(const GuestRequest& request)
      : request_(request),
        initramfs_(make_initramfs(request)),
        debugger_(request.gdb_script ? std::make_unique<GuestDebugger>(request) : nullptr),
        ports_(request, debugger_.get(), proxy_) {
    for (const auto& path : request.fetches) outputs_.emplace_back("--fetch", path);
    if (ftruncate(disk_.number(), static_cast<off_t>(request.ram_bytes >> 20 << 20)) != 0)
      throw Failure(Exit::kRunFailed, "the guest's disk cannot be made: {}", std::strerror(errno));
  }

  platform::Transport& transport() { return proxy_; }

  void show(const Diagnostic& diagnostic) const {
    print_message(diagnostic);
    if (debugger_ && diagnostic.policy && ports_.has_begun()) debugger_->stop_guest();
  }

  // Throws unless the guest finishes.
  SerialPorts::Ending run(platform::GuestMachine& machine);
  // Returns whether every file was there.
  bool fetch(const SerialPorts::Ending& ending, bool has_failed);

 private:
  std::vector<std::string> command() const;
  Failure early_end(const platform::GuestMachine& machine, int status) const;

  const GuestRequest& request_;
  Descriptor initramfs_;
  Descriptor disk_ = memory_file();
  std::list<Output> outputs_;
  platform::QemuProxy proxy_;
  std::unique_ptr<GuestDebugger> debugger_;
  SerialPorts ports_;
};

// With no default device, the guest has no network. An oops is a panic, which reboots, and that
// ends QEMU. Of the ways to reboot, only a triple fault always works on a microvm.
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
                  "tsc_early_khz={} rdinit={} {}",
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

SerialPorts::Ending Guest::run(platform::GuestMachine& machine) {
  std::vector<platform::SocketPair*> sockets = proxy_.sockets();
  std::ranges::copy(ports_.sockets(), std::back_inserter(sockets));
  if (debugger_) sockets.push_back(&debugger_->monitor());
  std::vector<int> inherited = {initramfs_.number(), disk_.number()};
  for (const auto* socket : sockets) inherited.push_back(socket->far_end());
  QemuProcess qemu(command(), inherited);
  for (auto* socket : sockets) socket->close_far_end();

  // The simulation and the relay each end when QEMU does, and each ends QEMU as it ends.
  struct Killer {
    const QemuProcess& qemu;
    bool is_exiting = false;
    ~Killer() {
      if (is_exiting) qemu.allow_to_exit();
      qemu.kill();
    }
  };
  auto relay = std::async(std::launch::async, [&] {
    Killer killer{qemu};
    auto ending = ports_.relay();
    killer.is_exiting = !ending;
    return ending;
  });
  {
    Killer killer{qemu};
    machine.run();
    killer.is_exiting = proxy_.has_gone();
  }
  const std::optional<SerialPorts::Ending> ending = relay.get();
  if (!ending) throw early_end(machine, qemu.finish());
  return *ending;
}

Failure Guest::early_end(const platform::GuestMachine& machine, int status) const {
  for (const Diagnostic& diagnostic : machine.diagnostics()) {
    if (diagnostic.policy == Policy::kAbort)
      return {Exit::kRunFailed, "the guest is stopped, because check.{} is abort", diagnostic.rule};
  }
  if (WIFSIGNALED(status))
    return {Exit::kRunFailed, "QEMU has died of signal {} ({})", WTERMSIG(status),
            strsignal(WTERMSIG(status))};
  if (status != 0) return {Exit::kRunFailed, "QEMU has failed with status {}", WEXITSTATUS(status)};
  return {Exit::kRunFailed, "the guest has panicked or been shut down {}",
          ports_.has_begun()
              ? "before its work was done"
              : "while it booted or loaded a module; if its root did not fit, raise --memory"};
}

bool Guest::fetch(const SerialPorts::Ending& ending, bool has_failed) {
  bool has_all = true;
  std::uint64_t offset = 0;
  for (std::size_t number = 0; Output & output : outputs_) {
    const std::filesystem::path& path = request_.fetches[number];
    const std::optional<std::uint64_t> size = ending.fetched_bytes.at(number++);
    const auto is_this = [&path](const auto& input) { return is_same_file(input, path); };
    if (has_failed && std::ranges::any_of(request_.files, is_this))
      output.back_up_original("because the command failed, and may have left it half changed");
    try {
      if (!size) {
        throw Failure(Exit::kRunFailed, "there is no file /work/{} in the guest to fetch",
                      name_in_guest(path));
      }
      std::vector<std::uint8_t> bytes(std::min(*size, request_.ram_bytes));
      if (disk_.read(bytes, std::exchange(offset, offset + *size)) != std::ssize(bytes))
        throw Failure(Exit::kRunFailed, "the files to fetch are larger than --memory");
      output.write(bytes);
      output.finish();
      output.commit();
    } catch (const Failure& failure) {
      print_message(std::string("error: ") + failure.what());
      has_all = false;
    }
  }
  return has_all;
}

}  // namespace

Exit run_guest(const Options& options) {
  const platform::Settings settings = read_settings(options);
  const GuestRequest request = read_guest_request(options, settings);
  const platform::RecordingRequest& recording = request.recording;
  check_qemu_version(request.qemu);

  Guest guest(request);
  platform::GuestMachine machine(
      settings, guest.transport(), [&guest](const Diagnostic& found) { guest.show(found); },
      recording);
  std::optional<SerialPorts::Ending> ending;
  std::string failure;
  try {
    ending = guest.run(machine);
    if (ending->timed_out) throw Failure(Exit::kRunFailed, "{}", kGuestTimedOut);
    if (ending->status != 0) failure = fmt::format("the guest's exit status is {}", ending->status);
  } catch (const std::runtime_error& error) {
    failure = error.what();
    print_message("error: " + failure);
  }
  machine.close(failure);
  print_result(how_to_open(recording), stderr);
  const bool has_failed = !failure.empty() || std::ranges::any_of(machine.diagnostics(), is_error);
  const bool has_fetched = ending && guest.fetch(*ending, has_failed);
  if (!has_failed) return has_fetched ? Exit::kSuccess : Exit::kRunFailed;
  if (platform::injects_faults(settings))
    print_message("to draw the same faults: " +
                  platform::replay_of_command(settings, recording.arguments));
  const bool has_status = ending && !ending->timed_out && ending->status != 0;
  return has_status ? static_cast<Exit>(ending->status) : Exit::kRunFailed;
}

}  // namespace rc1000::cli
