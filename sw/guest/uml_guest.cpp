// A guest in User-Mode Linux: its command line, its process and its ports.
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "platform/guest/uml_link.h"
#include "sw/guest/initramfs.h"
#include "sw/guest/virtual_machine.h"

namespace rc1000::guest {
namespace {

// The command line seeds the kernel's random numbers, so the descriptors in it are fixed.
constexpr int kLinkNumber = 200;
constexpr int kInitramfsNumber = 201;

class UmlGuest final : public VirtualMachine, private platform::UmlLink::Peer {
 public:
  explicit UmlGuest(const Parts& parts) : parts_(parts) {}

  platform::Transport& transport() override { return link_; }
  std::optional<InitProtocol::Result> run(const std::function<void()>& simulate) override;
  std::string process_failure() const override { return failure_; }
  // The kernel would exit on this signal, but gdb does not pass it on.
  void stop_for_debugger() override {
    if (is_traced()) kill(kernel_->pid(), SIGINT);
  }

 private:
  void write(rc1000_uml_port port, std::string_view bytes) override;
  std::optional<std::string> read(rc1000_uml_port port, std::size_t most,
                                  std::chrono::milliseconds timeout) override;
  bool has_finished() override;
  bool is_debugged() const override { return parts_.debugger != nullptr; }
  void force_panic() override { kill(kernel_->pid(), SIGILL); }

  std::vector<std::string> command() const;
  void fix_addresses() const;
  void get_ready() const;
  bool is_traced() const;

  Parts parts_;
  const GuestRequest& request_ = parts_.request;
  platform::UmlLink link_{*this};
  std::unique_ptr<Process> kernel_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::uint64_t disk_bytes_ = 0;
  bool timed_out_ = false;
  std::string failure_;
};

// A task that is blocked for a minute causes a panic, which prints its stack and ends the run.
// The ciphers' self-tests would take most of a run, and would warn of each injected fault.
std::vector<std::string> UmlGuest::command() const {
  std::vector<std::string> words = {absolute(request_.kernel),
                                    "quiet",
                                    fmt::format("mem={}M", request_.ram_bytes >> 20),
                                    fmt::format("initrd=/dev/fd/{}", kInitramfsNumber),
                                    fmt::format("rc1000_link={}", kLinkNumber),
                                    fmt::format("rdinit={}", kGuestInit),
                                    "time-travel=inf-cpu",
                                    "time-travel-start=0",
                                    "con=null",
                                    "norandmaps",
                                    "kasan_multi_shot",
                                    "cryptomgr.notests=1",
                                    "dma_debug_entries=4096",
                                    "sysctl.kernel.hung_task_panic=1"};
  words.insert(words.end(), request_.kernel_arguments.begin(), request_.kernel_arguments.end());
  return words;
}

// The start of the kernel's heap determines every DMA address. Children inherit the personality.
void UmlGuest::fix_addresses() const {
  constexpr unsigned long kQuery = 0xFFFFFFFF;
  if (personality(personality(kQuery) | ADDR_NO_RANDOMIZE) >= 0) return;
  parts_.observer.message(
      "warning: this system forbids `setarch -R`, so DMA addresses differ from run to run");
}

std::optional<InitProtocol::Result> UmlGuest::run(const std::function<void()>& simulate) {
  fix_addresses();
  const Descriptor messages = memory_file();  // of the start-up, before the kernel has a console
  const auto prepare_child = [this] {
    dup2(link_.socket().far_end(), kLinkNumber);
    dup2(parts_.initramfs.number(), kInitramfsNumber);
    const rlimit no_core_file{};
    setrlimit(RLIMIT_CORE, &no_core_file);
    if (is_debugged()) prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  };
  kernel_ = std::make_unique<Process>(command(), ProcessOptions{.output = messages.number(),
                                                                .errors = messages.number(),
                                                                .dies_with_parent = true,
                                                                .before_exec = prepare_child});
  link_.socket().close_far_end();
  simulate();

  if (link_.has_disconnected() && kernel_->exits_within(std::chrono::seconds(5))) {
    failure_ = describe_exit("User-Mode Linux", kernel_->wait());
    if (!link_.has_connected()) {
      parts_.observer.log(read_file(messages.path()));
      failure_ = fmt::format(
          "{} has not started; it must come from `guest.sh uml`, and needs permission to use "
          "ptrace",
          request_.kernel.string());
    }
  }
  kernel_.reset();
  if (timed_out_) throw timeout_error(request_);
  return parts_.init.result();
}

bool UmlGuest::has_finished() {
  if (parts_.init.has_finished()) return true;
  timed_out_ = request_.timeout && std::chrono::steady_clock::now() - start_ > *request_.timeout;
  return timed_out_;
}

void UmlGuest::write(rc1000_uml_port port, std::string_view bytes) {
  if (port == RC1000_UML_PORT_CONTROL) {
    parts_.init.receive(bytes, [this] { get_ready(); });
  } else if (port == RC1000_UML_PORT_TERMINAL) {
    request_.terminal.write(bytes);
  } else if (port != RC1000_UML_PORT_DISK) {
    parts_.observer.log(bytes);
  } else if (!parts_.disk.write(bytes, std::exchange(disk_bytes_, disk_bytes_ + bytes.size()))) {
    throw run_failed("the files to fetch cannot be stored: {}", std::strerror(errno));
  }
}

// The guest reads the control port only to wait for its start.
std::optional<std::string> UmlGuest::read(rc1000_uml_port port, std::size_t most,
                                          std::chrono::milliseconds timeout) {
  const bool is_control = port == RC1000_UML_PORT_CONTROL;
  if (is_control && (!is_debugged() || is_traced())) return std::string("\n").substr(0, most);
  if (!is_control && (port != RC1000_UML_PORT_TERMINAL || request_.command)) return "";
  pollfd input{is_control ? -1 : request_.terminal.input, POLLIN, 0};
  if (poll(&input, 1, static_cast<int>(timeout.count())) <= 0) return std::nullopt;
  std::string bytes(most, '\0');
  bytes.resize(std::max<ssize_t>(::read(input.fd, bytes.data(), most), 0));
  return bytes;
}

void UmlGuest::get_ready() const {
  if (parts_.debugger != nullptr) {
    parts_.debugger->invite(
        request_.kernel,
        fmt::format("handle SIGSEGV SIGIO SIGALRM SIGUSR1 SIGWINCH SIGCHLD nostop noprint pass\n"
                    "attach {}\n",
                    kernel_->pid()));
  }
  if (!request_.command && isatty(request_.terminal.input) != 0) {
    parts_.observer.message(
        "this is the guest's shell, and time stops at its prompt; leave it with `exit`");
  }
}

bool UmlGuest::is_traced() const {
  return read_file(fmt::format("/proc/{}/status", kernel_->pid())).find("TracerPid:\t0\n") ==
         std::string::npos;
}

}  // namespace

std::unique_ptr<VirtualMachine> make_uml(const VirtualMachine::Parts& parts) {
  const std::filesystem::path& kernel = parts.request.kernel;
  if (access(kernel.c_str(), X_OK) != 0) {
    throw bad_input("{} {} is not a program; `guest.sh uml` builds one",
                    parts.request.labels.kernel, kernel.string());
  }
  return std::make_unique<UmlGuest>(parts);
}

}  // namespace rc1000::guest
