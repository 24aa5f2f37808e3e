// The level of a function's INTA#, with injected interrupt faults.
#include "models/pci/interrupt_line.h"

#include <fmt/core.h>

#include "base/units.h"

namespace rc1000::pci {

InterruptLine::InterruptLine(Recorder& recorder, const std::string& path, Faults faults)
    : recorder_(recorder),
      path_(path),
      faults_(std::move(faults)),
      interrupts_(recorder.track(path, "interrupt")),
      signal_(recorder.signal(path + ".interrupt")) {}

bool InterruptLine::follow(const Demand& demand, const void* wire) {
  const unsigned before = std::exchange(demand_, demand).sources;
  if ((before & ~demand.sources) != 0) ++acknowledgements_;
  if (before == 0 && demand.sources != 0) begin_demand();

  const Picoseconds rises = std::min(demand.sources != 0 ? rises_at_ : kForever, spurious_from_);
  if (rises > now() && rises != kForever) due_.notify(to_sc_time(rises - now()));
  if (level_ != (rises <= now())) show(!level_, wire);
  return level_;
}

void InterruptLine::begin_demand() {
  rises_at_ = now();
  if (faults_.lost.should_inject()) {
    rises_at_ = kForever;
    faults_.lost.announce(recorder_, {path_, demand_.cause},
                          fmt::format("{} does not raise the line", demand_.field));
  } else if (faults_.late.should_inject()) {
    rises_at_ += faults_.late.delay();
    faults_.late.announce(
        recorder_, {path_, demand_.cause},
        fmt::format("{} raises the line {} late", demand_.field, format_time(rises_at_ - now())));
  }
}

void InterruptLine::show(bool level, const void* wire) {
  level_ = level;
  signal_.set(now(), level);
  if (!level) return interrupts_.end(interruption_, now());
  const bool spurious = demand_.sources == 0;
  Cause cause = demand_.cause;
  if (spurious) {
    cause.id = faults_.spurious.announce(recorder_, {path_, spurious_after_},
                                         "the line rises with no cause");
  }
  interruption_ = interrupts_.add(cause, [&] {
    const std::string field = spurious ? "spurious" : demand_.field;
    return Record{.name = field.substr(field.find('.') + 1), .start = now()};
  });
  recorder_.set_cause_on(wire, interruption_);
  recorder_.fire(trigger::kInterrupt, now());
}

void InterruptLine::accessed(bool written, const Cause& cause) {
  const Picoseconds before = spurious_from_;
  if (spurious_from_ <= now()) spurious_from_ = kForever;
  if (written && faults_.spurious.should_inject()) {
    spurious_from_ = now() + faults_.spurious.delay();
    spurious_after_ = cause;
  }
  if (spurious_from_ != before) due_.notify(sc_core::SC_ZERO_TIME);
}

void InterruptLine::unplug() {
  spurious_from_ = kForever;
  due_.notify(sc_core::SC_ZERO_TIME);
}

std::string InterruptLine::describe() const {
  if (demand_.sources == 0) return level_ ? "is up with no cause, by an injected fault" : "is down";
  return level_ ? fmt::format("is up for {}", demand_.field)
                : fmt::format("is held down by an injected fault, though {} is pending",
                              demand_.field);
}

}  // namespace rc1000::pci
