#include "sw/guest/serial_ports.h"

#include <poll.h>

#include <sstream>

#include "base/text.h"

namespace rc1000::guest {
namespace {

// Empty at the end of the stream.
std::string read_some(int stream) {
  std::array<char, 4096> buffer{};
  const ssize_t got = read(stream, buffer.data(), buffer.size());
  return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(got, 0))};
}

}  // namespace

// The IRQs are set explicitly, because by default the third port shares the first port's IRQ.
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

std::optional<SerialPorts::Result> SerialPorts::relay() {
  using namespace std::chrono_literals;
  while (is_open_ && !status_ && failure_.empty()) transfer(100ms);
  // A port's last bytes may still be in its FIFO. The loop is bounded, since a guest may print for
  // ever.
  for (int rounds = 0; rounds < 1000 && transfer(30ms);) rounds += output_.empty() ? 1 : 0;
  flush_console();
  raw_terminal_.reset();
  if (!failure_.empty()) throw run_failed("{}", failure_);
  if (!status_) return std::nullopt;
  return Result{*status_, fetched_bytes_, timed_out_};
}

void SerialPorts::enforce_time_limits() {
  constexpr std::chrono::seconds kConnectTimeout{10};
  constexpr std::chrono::seconds kBootTimeout{120};
  constexpr std::chrono::seconds kFetchTimeout{15};
  const auto elapsed = std::chrono::steady_clock::now() - start_;
  if (!proxy_.has_connected() && elapsed > kConnectTimeout) {
    throw run_failed(
        "{} has not connected to the simulated card within {} s; check that it is QEMU, "
        "and that a wrapper passes on all its arguments and open files",
        request_.qemu, kConnectTimeout.count());
  }
  if (!request_.timeout) {
    if (has_booted_ || elapsed <= kBootTimeout) return;
    throw run_failed(
        "the guest has not booted within {} s; check {} and {}, or allow longer with {}",
        kBootTimeout.count(), request_.labels.kernel, request_.labels.initramfs,
        request_.labels.timeout);
  }
  if (elapsed <= *request_.timeout) return;
  const bool can_fetch = has_started_ && request_.command && !request_.fetches.empty();
  if (!can_fetch || elapsed > *request_.timeout + kFetchTimeout) throw timeout_error(request_);
  if (!status_ && !std::exchange(timed_out_, true)) control_.send("stop\n");
}

bool SerialPorts::transfer(std::chrono::milliseconds timeout) {
  enforce_time_limits();
  // If our standard output is full, read nothing more from the guest until it drains.
  if (!output_.empty()) {
    pollfd reader{request_.terminal.output, POLLOUT, 0};
    if (poll(&reader, 1, static_cast<int>(timeout.count())) > 0)
      request_.terminal.write(std::exchange(output_, {}));
    return true;
  }

  std::array<pollfd, 4> streams = {
      {{console_.near_end(), POLLIN, 0},
       {terminal_.near_end(), POLLIN, 0},
       {control_.near_end(), POLLIN, 0},
       {takes_input_ && pending_input_.empty() ? request_.terminal.input : -1, POLLIN, 0}}};
  poll(streams.data(), streams.size(), static_cast<int>(timeout.count()));
  std::array<std::string, 4> bytes;
  for (std::size_t i = 0; i < streams.size(); ++i) {
    if (streams[i].revents != 0) bytes[i] = read_some(streams[i].fd);
  }
  auto& [console, output, control, keys] = bytes;
  const bool has_data = !(console + output + control).empty();
  if (streams[2].revents != 0 && control.empty()) is_open_ = false;
  if (streams[3].revents != 0) queue_input(keys);
  const ssize_t taken = send(terminal_.near_end(), pending_input_.data(), pending_input_.size(),
                             MSG_DONTWAIT | MSG_NOSIGNAL);
  pending_input_.erase(0, std::max<ssize_t>(taken, 0));

  std::erase(console, '\r');
  show_console(console);
  output_ = output;
  control_input_ += control;
  while (const auto line = take_line(control_input_)) handle_control_line(*line);
  return has_data;
}

// Linux prints a spurious error on every microvm, before it finds configuration space through
// ACPI. So the boot is shown a line at a time, without that one.
void SerialPorts::show_console(const std::string& text) {
  constexpr std::string_view kSpuriousError = "PCI: Fatal: No config space access function found\n";
  console_line_ += text;
  while (const auto line = take_line(console_line_)) {
    if (has_started_ || !line->ends_with(kSpuriousError)) observer_.log(*line);
  }
  if (has_started_) flush_console();
}

void SerialPorts::flush_console() {
  observer_.log(std::exchange(console_line_, {}));
}

// A serial port cannot signal end of file, so "exit" is sent when the input ends.
void SerialPorts::queue_input(const std::string& keys) {
  takes_input_ = !keys.empty();
  pending_input_ = takes_input_ ? keys : "\nexit\n";
}

void SerialPorts::handle_control_line(const std::string& line) {
  std::istringstream words(line);
  std::string verb;
  std::uint64_t number = 0;
  const bool has_number = static_cast<bool>(words >> verb >> number);
  has_booted_ = true;
  if (verb == "ready") {
    start_command();
  } else if (verb == "section" && debugger_ != nullptr && number < request_.modules.size()) {
    std::string name;
    std::uint64_t address = 0;
    if (words >> name >> std::hex >> address) debugger_->add_section(number, name, address);
  } else if (verb == "file") {
    fetched_bytes_.emplace_back(number);
  } else if (verb == "missing") {
    fetched_bytes_.emplace_back();
  } else if (verb == "exit") {
    status_ = static_cast<int>(number);
    if (!has_number || fetched_bytes_.size() != request_.fetches.size())
      failure_ = "the guest's first process has failed";
  } else if (verb == "full") {
    failure_ = fmt::format("the initramfs and the files do not fit in the guest; raise {}",
                           request_.labels.memory);
  } else if (verb == "unloadable" && number < request_.modules.size()) {
    failure_ = fmt::format("the guest cannot load {}", request_.modules[number].string());
  } else if (verb == "diskless") {
    failure_ = fmt::format(
        "the guest cannot write the files to fetch; its kernel needs the NVMe driver, built in or "
        "given with {}",
        request_.labels.modules);
  }
}

void SerialPorts::start_command() {
  if (has_started_.exchange(true)) return;
  if (debugger_ != nullptr) debugger_->wait_for_gdb();
  takes_input_ = !request_.command;
  if (takes_input_ && isatty(request_.terminal.input) != 0) {
    observer_.message(
        "this is the guest's shell; leave it with `exit`, or with Ctrl-] if it hangs");
    raw_terminal_.emplace(request_.terminal.input, NoEchoTerminal::Keys::kRaw);
  }
  control_.send("go\n");
}

}  // namespace rc1000::guest
