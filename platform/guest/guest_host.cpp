#include "platform/guest/guest_host.h"

#include <fmt/core.h>

#include "models/tlm/kernel_time.h"
#include "models/tlm/reporting.h"
#include "platform/checker/cpu_access.h"
#include "platform/checker/interrupt_check.h"

namespace rc1000::platform {
namespace {

// After an access, the card is simulated for kFirstSlice before the next check for a guest access,
// and then for twice as long each time. A short operation thus gains little extra time, and a long
// one needs few checks.
constexpr Picoseconds kFirstSlice = kSecond / 10'000'000;
constexpr Picoseconds kMaxSlice = 256 * kFirstSlice;
// While the card is idle, the recording is flushed and Ctrl-C is checked at this interval.
constexpr std::chrono::milliseconds kIdleTick{50};
// An interrupt is a storm after this many status reads with no acknowledgement. Linux never
// disables a handler that claims the interrupt, so without this limit a guest would hang.
constexpr unsigned kInterruptStormReads = 1000;

}  // namespace

GuestHost::GuestHost(const sc_core::sc_module_name& name, const Params& params,
                     Transport& transport, Recorder& recorder)
    : sc_module(name),
      ram(transport),
      pci("pci", params.bridge, ram, recorder),
      params_(params),
      transport_(transport),
      recorder_(recorder),
      calls_(recorder.track(std::string(this->name()) + ".guest", "call")) {}

void GuestHost::add_device(Device& device) {
  targets_.emplace(device.slot().number, Target{device});
  transport_.add_device(device.slot().number);
}

void GuestHost::serve() {
  sc_core::sc_event_or_list interrupt_changed;
  for (const sc_core::sc_in<bool>& line : interrupts)
    interrupt_changed |= line.value_changed_event();
  for (Picoseconds slice = kFirstSlice; !stopped_ && !transport_.has_disconnected();
       recorder_.tick()) {
    const bool is_idle = !sc_core::sc_pending_activity();
    if (const auto access = transport_.next_access(is_idle ? kIdleTick : kIdleTick.zero())) {
      const std::uint64_t value = perform_access(*access);
      if (stopped_) return;
      forward_interrupts();
      transport_.complete(value);
      slice = kFirstSlice;
    } else if (!is_idle) {
      sc_core::wait(to_sc_time(slice), interrupt_changed);
      forward_interrupts();
      slice = std::min(2 * slice, kMaxSlice);
    }
  }
}

// The bus is 32 bits wide, so a wider access is split in two, the lower word first.
std::uint64_t GuestHost::perform_access(const Transport::Access& access) {
  const pci::Space space = access.is_config ? pci::Space::kConfig : pci::Space::kMemory;
  std::uint64_t read = 0;
  for (unsigned done = 0; done < access.bytes; done += pci::kWordBytes) {
    std::optional<std::uint32_t> word;
    if (access.value) word = static_cast<std::uint32_t>(*access.value >> (8 * done));
    const unsigned bytes = std::min(access.bytes, pci::kWordBytes);
    read |= std::uint64_t{perform_word_access(targets_.at(access.slot), space,
                                              access.address + done, bytes, word)}
            << (8 * done);
  }
  return read;
}

std::uint32_t GuestHost::perform_word_access(Target& target, pci::Space space,
                                             std::uint64_t address, unsigned bytes,
                                             std::optional<std::uint32_t> value) {
  Device& device = target.device;
  CpuAccess access{{}, address, bytes, value};
  if (space == pci::Space::kConfig) {
    address = pci::config_address(device.slot().number, address);
  } else if (const auto hit = device.function().decode(address)) {
    access = {hit->bar, hit->offset, bytes, value};
  }
  const Cause cause = begin(device, access, address);
  wait_for(params_.access_time);
  check_cpu_access(device, access, cause);

  const host::Bridge::Access request{space, address, bytes, cause, access.place()};
  std::uint32_t read = 0;
  if (value) {
    // A posted write completes long before the guest's next access, so it is flushed at once.
    pci.write(request, *value);
    pci.flush();
  } else {
    const host::Bridge::Answer answer = pci.read(request);
    read = answer.value;
    if (!answer.reason.empty()) {
      flag(device.recorder(),
           {Rule::kReadAborted,
            fmt::format("the read of offset {:#x} of {} ended in a {}; {}", access.offset,
                        access.place(), pci::abort_name(answer.response), answer.reason),
            access.place(), cause});
    }
    if (Record* record = calls_.find(cause)) record->value = read;
  }
  wait_for(1);  // lets the interrupt line update
  calls_.end(cause, now());

  const pci::InterruptLine& line = device.function().interrupt_line();
  if (std::exchange(target.acknowledgements, line.acknowledgements()) != line.acknowledgements()) {
    target.status_reads = 0;
  }
  if (line.demand().sources != 0 && device.reads_interrupt_status(access) &&
      ++target.status_reads == kInterruptStormReads) {
    flag_unacknowledged(
        device, fmt::format("after {} reads of {}", kInterruptStormReads, device.target_of(access)),
        cause);
  }
  return read;
}

// The guest's source line is not known, so a description of the access serves as the location.
Cause GuestHost::begin(Device& device, const CpuAccess& access, std::uint64_t address) {
  const std::string& site =
      *sites_
           .insert(fmt::format("the guest's {} {}", access.value ? "write to" : "read of",
                               device.target_of(access)))
           .first;
  const Cause cause{.file = site.c_str(),
                    .call = ++accesses_,
                    .is_secret = redacts_keys_ && device.writes_a_key(access)};
  return calls_.add(cause, [&] {
    Record record{.name = fmt::format("{}{}{}", access.bar ? "" : "config_",
                                      access.value ? "write" : "read", 8 * access.bytes),
                  .start = now()};
    record.bytes = access.bytes;
    if (access.value) record.set_value(*access.value, cause.is_secret);
    if (access.bar) {
      record.address = address;
      record.details.add("bar", *access.bar);
    }
    record.details.add("offset", access.offset);
    return record;
  });
}

void GuestHost::check_interrupts_at_end() {
  for (const auto& [slot, target] : targets_) {
    const pci::InterruptLine::Demand& demand = target.device.function().interrupt_line().demand();
    if (demand.sources != 0 && target.status_reads < kInterruptStormReads) {
      flag_unacknowledged(target.device, "when the guest's command ends", demand.cause);
    }
  }
}

// Passes the interrupt levels to the guest, and masks a line that has an interrupt storm.
void GuestHost::forward_interrupts() {
  const bool masks_storms = !recorder_.tolerates(Rule::kInterruptNotAcknowledged);
  for (unsigned line = 0; line < interrupts.size(); ++line) {
    const bool has_storm = std::ranges::any_of(targets_, [&](const auto& entry) {
      const Target& target = entry.second;
      return target.device.slot().interrupt == &interrupts[line] &&
             target.status_reads >= kInterruptStormReads;
    });
    transport_.set_interrupt(line, interrupts[line].read() && !(has_storm && masks_storms));
  }
}

}  // namespace rc1000::platform
