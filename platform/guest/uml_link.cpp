#include "platform/guest/uml_link.h"

#include <poll.h>

#include <algorithm>
#include <bit>

#include "base/ratio.h"
#include "base/text.h"
#include "base/units.h"

namespace rc1000::platform {
namespace {

constexpr std::chrono::milliseconds kUmlTick{50};
// A guest spins if it takes this long for less than kSpinProgress, with no access and no output.
constexpr std::chrono::seconds kSpinLimit{10};
constexpr Picoseconds kSpinProgress = kSecond;
constexpr Picoseconds kIdleLimit = 3600 * kSecond;
// The kernel reports its time at least this often, so that the limits above can be checked.
constexpr Picoseconds kLongestFreeRun = 10 * RC1000_MS;

Error unknown_kernel() {
  return run_failed("the kernel is not one that this version's `guest.sh uml` has built");
}

void catch_up(GuestBus& bus, Picoseconds time) {
  do bus.run_until(time);
  while (bus.time() < time);
}

}  // namespace

void UmlLink::serve(GuestBus& bus) {
  while (!has_disconnected_ && !has_panicked_ && !peer_.has_finished() && bus.keep_running())
    wait_for_request(bus);
}

void UmlLink::wait_for_request(GuestBus& bus) {
  const auto start = std::chrono::steady_clock::now();
  pollfd link{socket_.near_end(), POLLIN, 0};
  const bool is_ready = poll(&link, 1, kUmlTick.count()) > 0;
  // A longer wait means that this process was itself stopped.
  spin_ += std::min<decltype(spin_)>(std::chrono::steady_clock::now() - start, kUmlTick);
  if (is_ready) {
    rc1000_uml_request request{};
    std::vector<Descriptor> files;
    has_disconnected_ = !socket_.receive(&request, sizeof request, files);
    if (has_disconnected_) return;
    if (has_connected()) {
      handle(bus, request);
    } else if (request.operation == RC1000_UML_START && request.value == RC1000_UML_VERSION &&
               files.size() == 1) {
      ram_ = files_.contents_of(files.front());
    } else {
      throw unknown_kernel();
    }
  }
  if (spin_ < kSpinLimit || peer_.is_debugged()) return;
  if (!has_connected()) throw unknown_kernel();
  spin_ = {};
  has_panicked_ = has_panicked_ || is_panic_forced_;  // it has not even answered the signal
  if (has_panicked_) return;
  is_panic_forced_ = bus.expect_panic(
      Rule::kTimeStandsStill,
      fmt::format("the guest has run for {} s with no access and no output, and simulated time {}",
                  kSpinLimit.count(),
                  bus.time() == spin_start_
                      ? "has not moved"
                      : "has moved by only " + format_time(bus.time() - spin_start_)));
  if (is_panic_forced_) peer_.force_panic();
}

void UmlLink::handle(GuestBus& bus, const rc1000_uml_request& request) {
  const unsigned operation = request.operation;
  const bool is_log = operation == RC1000_UML_OUTPUT && request.unit == RC1000_UML_PORT_LOG;
  if (!is_log && !is_panic_forced_) bus.end_of_log();
  catch_up(bus, request.time_ns * RC1000_NS);
  if (operation == RC1000_UML_ADVANCE) return advance(bus, request.value * RC1000_NS);
  if (!is_log) note_progress(bus);

  const bool is_config =
      operation == RC1000_UML_CONFIG_READ || operation == RC1000_UML_CONFIG_WRITE;
  const bool writes = operation == RC1000_UML_WRITE || operation == RC1000_UML_CONFIG_WRITE;
  if (is_config || writes || operation == RC1000_UML_READ) {
    if (!std::has_single_bit(request.bytes) || request.bytes > sizeof request.value)
      throw unknown_kernel();
    GuestBus::Access access{{}, request.address, request.bytes};
    if (is_config) access.config_slot = request.unit;
    if (writes) access.value = request.value;
    reply(bus, bus.perform(access));
  } else if (operation == RC1000_UML_INTERRUPT && request.unit < RC1000_UML_INTERRUPT_LINES) {
    bus.note_interrupt_taken(request.unit);
    reply(bus, 0);
  } else if (operation == RC1000_UML_PANIC) {
    has_panicked_ = !std::exchange(wants_stacks_, false);
    if (!has_panicked_) reply(bus, 1);
  } else if (request.unit >= RC1000_UML_PORTS || request.bytes > RC1000_UML_MAX_DATA_BYTES) {
    throw unknown_kernel();
  } else {
    operation == RC1000_UML_INPUT ? input(bus, request) : output(bus, request);
  }
}

void UmlLink::output(GuestBus& bus, const rc1000_uml_request& request) {
  std::string bytes(request.bytes, '\0');
  has_disconnected_ = !socket_.receive(bytes.data(), bytes.size());
  const auto port = static_cast<rc1000_uml_port>(request.unit);
  if (has_disconnected_) return;
  if (port != RC1000_UML_PORT_LOG) return peer_.write(port, bytes);
  log_ += bytes;
  while (const auto line = take_line(log_)) peer_.write(port, bus.note_log_line(*line));
}

void UmlLink::input(GuestBus& bus, const rc1000_uml_request& request) {
  while (!peer_.has_finished() && bus.keep_running()) {
    const auto port = static_cast<rc1000_uml_port>(request.unit);
    if (const auto bytes = peer_.read(port, request.bytes, kUmlTick))
      return reply(bus, bytes->size(), *bytes);
  }
}

void UmlLink::advance(GuestBus& bus, Picoseconds end) {
  // The time that the devices take to simulate is not the guest's.
  if (bus.next_activity() || end - spin_start_ >= kSpinProgress) {
    spin_ = {};
    spin_start_ = bus.time();
  }
  if (end > last_progress_ + kIdleLimit) {
    constexpr const char* kMessage = "the guest has made no access and no output for an hour";
    note_progress(bus);
    if (peer_.is_debugged()) {
      bus.report_hang(Rule::kDeadlock, kMessage);
    } else if (bus.expect_panic(Rule::kDeadlock, kMessage)) {
      is_panic_forced_ = wants_stacks_ = true;
      return peer_.force_panic();
    }
  }
  bus.run_until(end);
  reply(bus, 0);
}

void UmlLink::note_progress(const GuestBus& bus) {
  last_progress_ = spin_start_ = bus.time();
  spin_ = {};
}

// The kernel's clock counts whole nanoseconds.
void UmlLink::reply(GuestBus& bus, std::uint64_t value, std::string_view data) {
  const std::uint64_t time_ns = divide_up(bus.time(), RC1000_NS);
  catch_up(bus, time_ns * RC1000_NS);
  if (!bus.keep_running()) return;
  const unsigned levels = bus.interrupt_levels();
  if ((levels & ~std::exchange(levels_, levels)) != 0) interrupt_latency_ = bus.interrupt_latency();
  const Picoseconds next =
      std::min(bus.next_activity().value_or(kForever), bus.time() + kLongestFreeRun);
  const rc1000_uml_reply message{time_ns, (next - 1) / RC1000_NS, value, levels,
                                 static_cast<std::uint32_t>(interrupt_latency_ / RC1000_NS)};
  has_disconnected_ = !socket_.send({reinterpret_cast<const char*>(&message), sizeof message}) ||
                      !socket_.send(data);
}

}  // namespace rc1000::platform
