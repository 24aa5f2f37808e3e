#include "platform/checker/interrupt_check.h"

#include <algorithm>

#include "models/tlm/reporting.h"

namespace rc1000::platform {
namespace {

// A handler may leave the acknowledgement to a thread that it wakes, which takes a few calls.
constexpr unsigned kMaxIneffectiveCalls = 100;

}  // namespace

void flag_unacknowledged(Device& device, const std::string& when, const Cause& cause) {
  flag(device.recorder(),
       {Rule::kInterruptNotAcknowledged,
        fmt::format("the interrupt of {} is still pending {}", device.subject(), when),
        device.function().interrupt_line().demand().field, cause});
}

InterruptCheck::InterruptCheck(const sc_core::sc_module_name& name, Device& device,
                               const DeviceList& node)
    : sc_module(name), device_(device), on_line_{&device} {
  for (const auto& other : node) {
    if (other.get() != &device && other->slot().interrupt == device.slot().interrupt) {
      on_line_.push_back(other.get());
    }
  }
  SC_METHOD(on_line_fall);
  dont_initialize();
  sensitive << device.slot().interrupt->neg();
}

InterruptCheck::Pending InterruptCheck::pending_in(Device& device) {
  const pci::InterruptLine& line = device.function().interrupt_line();
  return line.demand().sources != 0 ? Pending(line.acknowledgements()) : std::nullopt;
}

InterruptCheck::Pending InterruptCheck::pending_on_line() const {
  bool is_pending = false;
  std::uint64_t acknowledgements = 0;
  for (Device* device : on_line_) {
    is_pending = is_pending || pending_in(*device);
    acknowledgements += device->function().interrupt_line().acknowledgements();
  }
  return is_pending ? Pending(acknowledgements) : std::nullopt;
}

void InterruptCheck::wait_started() {
  watch_posted_writes("the next wait began");
}

void InterruptCheck::wait_ended(const Cause& call) {
  const Pending before = std::exchange(taken_, pending_in(device_));
  if (!before || before != taken_ || device_.slot().bridge->has_posted_writes()) return;
  flag_unacknowledged(device_, "from the wait before, so this wait ends at once", call);
}

void InterruptCheck::handler_started(const Cause& requested) {
  handler_ = requested;
  pending_at_entry_ = pending_on_line();
  const Pending previous = std::exchange(own_at_entry_, pending_in(device_));
  calls_for_own_ = own_at_entry_ && own_at_entry_ == previous ? calls_for_own_ + 1 : 1;
}

std::optional<Violation> InterruptCheck::repeated_call() const {
  if (calls_for_own_ < 2 || own_at_entry_ != pending_in(device_) ||
      device_.recorder().tolerates(Rule::kInterruptNotAcknowledged)) {
    return std::nullopt;
  }
  return Violation{Rule::kInterruptNotAcknowledged,
                   fmt::format("the interrupt of {} is still pending after {} calls of its handler",
                               device_.title(), calls_for_own_),
                   device_.function().interrupt_line().demand().field, handler_};
}

void InterruptCheck::attribute_to_handler(Violation& violation) const {
  // The rules of a driver that goes on before the device is ready.
  constexpr Rule kConsequences[] = {Rule::kChannelBusy,           Rule::kDmaAfterFree,
                                    Rule::kBufferChangedInFlight, Rule::kMissingSync,
                                    Rule::kBankNotOwned,          Rule::kBadDescriptor,
                                    Rule::kControlPortOverrun,    Rule::kCommandRefused};
  std::optional<Violation> root = repeated_call();
  if (!root || std::ranges::count(kConsequences, violation.rule) == 0 ||
      device_.recorder().tolerates(violation.rule)) {
    return;
  }
  root->message += fmt::format(", and as a likely result, {} ({} at {})", violation.message,
                               info_of(violation.rule).name, site_of(violation.cause));
  // It still fails the same call.
  root->cause = violation.cause;
  root->cause.file = handler_.file;
  root->cause.line = handler_.line;
  violation = *std::move(root);
}

void InterruptCheck::at_exit() const {
  if (const std::optional<Violation> root = repeated_call()) flag(device_.recorder(), *root);
}

void InterruptCheck::handler_returned(const Cause& requested) {
  watch_posted_writes("its handler returned");
  const Pending previous = std::exchange(pending_at_last_entry_, pending_at_entry_);
  const bool is_stuck =
      pending_at_entry_ && pending_at_entry_ == pending_on_line() && pending_at_entry_ == previous;
  ineffective_calls_ = is_stuck ? ineffective_calls_ + 1 : 1;
  if (ineffective_calls_ != kMaxIneffectiveCalls) return;

  Device& source =
      **std::ranges::find_if(on_line_, [](Device* one) { return pending_in(*one).has_value(); });
  flag_unacknowledged(
      source,
      &source == &device_
          ? fmt::format("after {} calls of its handler", ineffective_calls_)
          : fmt::format("after {} calls of the handler of {}, which shares its line",
                        ineffective_calls_, device_.title()),
      requested);
}

bool InterruptCheck::is_handler_disabled() const {
  return ineffective_calls_ >= kMaxIneffectiveCalls &&
         !device_.recorder().tolerates(Rule::kInterruptNotAcknowledged);
}

// The driver is ready for the next interrupt. If the line is up, and then falls just as one of the
// writes that are still posted completes, that write was an acknowledgement which was not flushed.
void InterruptCheck::watch_posted_writes(const char* occasion) {
  const Device::Slot& slot = device_.slot();
  const Pending pending = pending_in(device_);
  if (!pending || !slot.interrupt->read() || !slot.bridge->has_posted_writes()) return;
  unflushed_ = {slot.bridge->posted(), pending, device_.function().interrupt_line().demand().field,
                occasion};
}

void InterruptCheck::on_line_fall() {
  if (!unflushed_) return;
  const host::Bridge::CompletedWrite& write = device_.slot().bridge->last_completed_write();
  if (write.time != now() || write.number > unflushed_->last_write ||
      pending_in(device_) == unflushed_->pending) {
    return;
  }
  flag(device_.recorder(),
       {Rule::kAcknowledgeNotFlushed,
        fmt::format("the write that acknowledges the interrupt of {} was still posted when {}, so "
                    "the line was still up",
                    device_.subject(), unflushed_->occasion),
        unflushed_->field, write.cause});
}

}  // namespace rc1000::platform
