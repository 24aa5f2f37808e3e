#include "sw/guest/serial_ports.h"

#include <poll.h>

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

std::optional<InitProtocol::Result> SerialPorts::relay(std::function<void()> on_ready) {
  using namespace std::chrono_literals;
  on_ready_ = std::move(on_ready);
  while (is_open_ && !init_.has_finished()) transfer(100ms);
  // A port's last bytes may still be in its FIFO. The loop is bounded, since a guest may print for
  // ever.
  for (int rounds = 0; rounds < 1000 && transfer(30ms);) rounds += output_.empty() ? 1 : 0;
  flush_console();
  raw_terminal_.reset();
  std::optional<InitProtocol::Result> result = init_.result();
  if (result) result->timed_out = timed_out_;
  return result;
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
    if (init_.has_booted() || elapsed <= kBootTimeout) return;
    throw run_failed(
        "the guest has not booted within {} s; check {} and {}, or allow longer with {}",
        kBootTimeout.count(), request_.labels.kernel, request_.labels.initramfs,
        request_.labels.timeout);
  }
  if (elapsed <= *request_.timeout) return;
  const bool can_fetch = init_.has_started() && request_.command && !request_.fetches.empty();
  if (!can_fetch || elapsed > *request_.timeout + kFetchTimeout) throw timeout_error(request_);
  if (!init_.has_finished() && !std::exchange(timed_out_, true)) control_.send("stop\n");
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
  init_.receive(control, [this] { start_command(); });
  return has_data;
}

// Linux prints a spurious error on every microvm, before it finds configuration space through
// ACPI. So the boot is shown a line at a time, without that one.
void SerialPorts::show_console(const std::string& text) {
  constexpr std::string_view kSpuriousError = "PCI: Fatal: No config space access function found\n";
  console_line_ += text;
  while (const auto line = take_line(console_line_)) {
    if (init_.has_started() || !line->ends_with(kSpuriousError)) observer_.log(*line);
  }
  if (init_.has_started()) flush_console();
}

void SerialPorts::flush_console() {
  observer_.log(std::exchange(console_line_, {}));
}

// A serial port cannot signal end of file, so "exit" is sent when the input ends.
void SerialPorts::queue_input(const std::string& keys) {
  takes_input_ = !keys.empty();
  pending_input_ = takes_input_ ? keys : "\nexit\n";
}

void SerialPorts::start_command() {
  on_ready_();
  takes_input_ = !request_.command;
  if (takes_input_ && isatty(request_.terminal.input) != 0) {
    observer_.message(
        "this is the guest's shell; leave it with `exit`, or with Ctrl-] if it hangs");
    raw_terminal_.emplace(request_.terminal.input, NoEchoTerminal::Keys::kRaw);
  }
  control_.send("go\n");
}

}  // namespace rc1000::guest
