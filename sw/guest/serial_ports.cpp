#include "sw/cli/qemu/serial_ports.h"

#include <poll.h>

#include <sstream>

#include "sw/cli/console.h"

namespace rc1000::cli {
namespace {

// Empty at the end of the stream.
std::string read_some(int stream) {
  std::array<char, 4096> buffer{};
  const ssize_t got = read(stream, buffer.data(), buffer.size());
  return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(got, 0))};
}

}  // namespace

// The third port would share the first's interrupt.
std::vector<std::string> SerialPorts::arguments() const {
  std::vector<std::string> words;
  for (unsigned number = 0;
       const auto& [port, irq] : {std::pair(&console_, 4), {&terminal_, 3}, {&control_, 5}}) {
    words.insert(words.end(),
                 {"-chardev", fmt::format("socket,id=serial{},fd={}", number, port->far_end()),
                  "-device", fmt::format("isa-serial,chardev=serial{},irq={}", number, irq)});
    ++number;
  }
  return words;
}

std::optional<SerialPorts::Ending> SerialPorts::relay() {
  using namespace std::chrono_literals;
  while (is_open_ && !status_ && failure_.empty()) carry(100ms);
  // A port's last bytes may still be in its FIFO. A guest that never falls silent is cut off.
  for (int rounds = 0; rounds < 1000 && carry(30ms);) rounds += output_.empty() ? 1 : 0;
  flush_console();
  raw_terminal_.reset();
  if (!failure_.empty()) throw Failure(Exit::kRunFailed, "{}", failure_);
  if (!status_) return std::nullopt;
  return Ending{*status_, fetched_bytes_, timed_out_};
}

void SerialPorts::enforce_time_limits() {
  constexpr std::chrono::seconds kToConnect{10};
  constexpr std::chrono::seconds kToBoot{120};
  constexpr std::chrono::seconds kToFetch{15};
  const auto elapsed = std::chrono::steady_clock::now() - start_;
  if (!proxy_.has_connected() && elapsed > kToConnect) {
    throw Failure(Exit::kRunFailed,
                  "{} has not connected to the simulated card within {} s; check that it is QEMU, "
                  "and that a wrapper passes on all its arguments and open files",
                  request_.qemu, kToConnect.count());
  }
  if (!request_.timeout) {
    if (has_booted_ || elapsed <= kToBoot) return;
    throw Failure(Exit::kRunFailed,
                  "the guest has not booted within {} s; check --kernel and --initramfs, or allow "
                  "longer with --timeout",
                  kToBoot.count());
  }
  if (elapsed <= *request_.timeout) return;
  const bool can_fetch = has_begun_ && request_.command && !request_.fetches.empty();
  if (!can_fetch || elapsed > *request_.timeout + kToFetch)
    throw Failure(Exit::kRunFailed, "{}", kGuestTimedOut);
  if (!status_ && !std::exchange(timed_out_, true)) control_.send("stop\n");
}

bool SerialPorts::carry(std::chrono::milliseconds patience) {
  enforce_time_limits();
  // A reader that stalls holds the guest back, and not the timeout.
  if (!output_.empty()) {
    pollfd reader{STDOUT_FILENO, POLLOUT, 0};
    if (poll(&reader, 1, static_cast<int>(patience.count())) > 0)
      print_result(std::exchange(output_, {}));
    return true;
  }

  std::array<pollfd, 4> streams = {
      {{console_.near_end(), POLLIN, 0},
       {terminal_.near_end(), POLLIN, 0},
       {control_.near_end(), POLLIN, 0},
       {takes_input_ && typed_.empty() ? STDIN_FILENO : -1, POLLIN, 0}}};
  poll(streams.data(), streams.size(), static_cast<int>(patience.count()));
  std::array<std::string, 4> bytes;
  for (std::size_t i = 0; i < streams.size(); ++i) {
    if (streams[i].revents != 0) bytes[i] = read_some(streams[i].fd);
  }
  auto& [console, output, control, keys] = bytes;
  const bool has_come = !(console + output + control).empty();
  if (streams[2].revents != 0 && control.empty()) is_open_ = false;
  if (streams[3].revents != 0) type(keys);
  const ssize_t taken =
      send(terminal_.near_end(), typed_.data(), typed_.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  typed_.erase(0, std::max<ssize_t>(taken, 0));

  std::erase(console, '\r');
  show_console(console);
  output_ = output;
  heard_ += control;
  for (std::size_t end = 0; (end = heard_.find('\n')) != std::string::npos;
       heard_.erase(0, end + 1))
    obey(heard_.substr(0, end));
  return has_come;
}

// Linux prints a false alarm on every microvm, before ACPI has told it where configuration space
// is. So the boot is shown a line at a time, without that one.
void SerialPorts::show_console(const std::string& text) {
  constexpr std::string_view kFalseAlarm = "PCI: Fatal: No config space access function found\n";
  console_line_ += text;
  for (std::size_t end = 0; (end = console_line_.find('\n')) != std::string::npos;
       console_line_.erase(0, end + 1)) {
    const std::string_view line(console_line_.data(), end + 1);
    if (has_begun_ || !line.ends_with(kFalseAlarm)) std::fwrite(line.data(), 1, end + 1, stderr);
  }
  if (has_begun_) flush_console();
}

void SerialPorts::flush_console() {
  std::fwrite(console_line_.data(), 1, console_line_.size(), stderr);
  console_line_.clear();
}

// A serial port has no end of file.
void SerialPorts::type(const std::string& keys) {
  takes_input_ = !keys.empty();
  typed_ = takes_input_ ? keys : "\nexit\n";
}

void SerialPorts::obey(const std::string& line) {
  std::istringstream words(line);
  std::string verb;
  std::uint64_t number = 0;
  const bool has_number = static_cast<bool>(words >> verb >> number);
  has_booted_ = true;
  if (verb == "ready") {
    begin();
  } else if (verb == "section" && debugger_ != nullptr && number < request_.modules.size()) {
    std::string name;
    std::uint64_t address = 0;
    if (words >> name >> std::hex >> address) debugger_->note_section(number, name, address);
  } else if (verb == "file") {
    fetched_bytes_.emplace_back(number);
  } else if (verb == "missing") {
    fetched_bytes_.emplace_back();
  } else if (verb == "exit") {
    status_ = static_cast<int>(number);
    if (!has_number || fetched_bytes_.size() != request_.fetches.size())
      failure_ = "the guest's first process has failed";
  } else if (verb == "full") {
    failure_ = "the initramfs and the files do not fit in the guest; raise --memory";
  } else if (verb == "unloadable" && number < request_.modules.size()) {
    failure_ = fmt::format("the guest cannot load {}", request_.modules[number].string());
  } else if (verb == "diskless") {
    failure_ =
        "the guest cannot write the files to fetch; its kernel needs NVMe, built in or as a "
        "--module";
  }
}

void SerialPorts::begin() {
  if (has_begun_.exchange(true)) return;
  if (debugger_ != nullptr) debugger_->await_gdb();
  takes_input_ = !request_.command;
  if (takes_input_ && isatty(STDIN_FILENO) != 0) {
    print_message("this is the guest's shell; leave it with `exit`, or with Ctrl-] if it hangs");
    raw_terminal_.emplace(STDIN_FILENO, QuietTerminal::Keys::kRaw);
  }
  control_.send("go\n");
}

}  // namespace rc1000::cli
