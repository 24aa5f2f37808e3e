#include "platform/guest/guest_host.h"

#include <fmt/core.h>
#include <rc1000/regs/pci.h>

#include "base/bits.h"
#include "base/units.h"
#include "models/tlm/kernel_time.h"
#include "models/tlm/reporting.h"
#include "platform/checker/cpu_access.h"
#include "platform/checker/dump.h"
#include "platform/checker/interrupt_check.h"
#include "platform/machine/model_params.h"
#include "platform/machine/schedule.h"

namespace rc1000::platform {
namespace {

// An interrupt is a storm after this many calls of its handlers with no acknowledgement. QEMU does
// not show the calls, so reads of the status are counted there. Linux never disables a handler that
// claims the interrupt, so without this limit a guest would hang.
constexpr unsigned kInterruptStormSigns = 1000;

// Unlike Function::decode(), this also works while decoding is off.
std::optional<pci::Function::Hit> bar_at(pci::Function& function, std::uint64_t address) {
  if (function.decodes()) return function.decode(address);
  for (unsigned bar = 0; bar < pci::kBars; ++bar) {
    const std::uint32_t base = function.peek({}, RC1000_PCI_BAR0 + 4 * bar, 4) & ~0xFU;
    if (base != 0 && address - base < function.header().bars[bar].bytes)
      return pci::Function::Hit{bar, static_cast<std::uint32_t>(address - base)};
  }
  return std::nullopt;
}

std::uint32_t all_ones(unsigned bytes) {
  return UINT32_MAX >> 8 * (pci::kWordBytes - std::min(bytes, pci::kWordBytes));
}

}  // namespace

GuestHost::GuestHost(const sc_core::sc_module_name& name, const Settings& settings,
                     Transport& transport, const std::vector<std::filesystem::path>& modules,
                     Recorder& recorder)
    : sc_module(name),
      memory(transport, recorder, recorder.track(std::string(this->name()) + ".memory", "mapping")),
      pci("pci", pci_bridge_params(settings), memory, recorder),
      transport_(transport),
      recorder_(recorder),
      access_time_(settings.number("host.call_time")),
      usual_interrupt_latency_(settings.number("host.interrupt_latency")),
      poll_limit_(settings.number("check.poll_limit")),
      late_interrupt_(Schedule::instance().latency(perturb::kInterrupt, "the interrupt for {}")),
      calls_(recorder.track(std::string(this->name()) + ".guest", "call")),
      lines_(modules),
      checker_({transport, memory, lines_, devices_, calls_,
                settings.number("host.bounce_buffers") != 0}),
      reports_(lines_, [this](Violation violation) {
        if (violation.rule == Rule::kDeadlock || violation.rule == Rule::kEndlessPoll)
          violation.state = device_states();
        flag(recorder_, std::move(violation));
      }) {}

void GuestHost::add_device(Device& device) {
  devices_.emplace(device.slot().number, &device);
  storms_[&device] = {};
  transport_.add_device(device.slot().number);
}

void GuestHost::serve(std::function<void()> on_tick) {
  on_tick_ = std::move(on_tick);
  for (const sc_core::sc_in<bool>& line : interrupts)
    interrupt_changed_ |= line.value_changed_event();
  transport_.serve(*this);
  reports_.finish();
  pci.flush();
}

bool GuestHost::keep_running() {
  recorder_.tick();
  if (on_tick_) on_tick_();
  return !stopped_;
}

// The kernel would repeat this message for ever.
std::string GuestHost::note_log_line(std::string_view line) {
  if (line.starts_with("bad: scheduling from the idle thread")) stop();
  return reports_.read_line(line);
}

// ---- Accesses

std::optional<GuestHost::Target> GuestHost::target_of(const Access& access, unsigned offset) const {
  CpuAccess word{{}, access.address + offset, std::min(access.bytes, pci::kWordBytes)};
  if (access.value) word.value = static_cast<std::uint32_t>(*access.value >> (8 * offset));
  for (const auto& [slot, device] : devices_) {
    if (access.config_slot == slot) return Target{device, word};
    if (access.config_slot) continue;
    if (const auto hit = bar_at(device->function(), word.offset))
      return Target{device, {hit->bar, hit->offset, word.bytes, word.value}};
  }
  return std::nullopt;
}

// The bus is 32 bits wide, so a wider access is split in two, the lower word first.
std::uint64_t GuestHost::perform(const Access& access) {
  if (checker_.handle(access)) return 0;
  std::uint64_t read = 0;
  for (unsigned offset = 0; offset < access.bytes; offset += pci::kWordBytes) {
    const std::uint64_t address = access.address + offset;
    const std::optional<Target> target = target_of(access, offset);
    const std::uint32_t word = target ? perform_word(*target, address) : all_ones(access.bytes);
    read |= std::uint64_t{word} << (8 * offset);
    if (target || access.config_slot) continue;
    wait_for(access_time_);
    flag(recorder_, {Rule::kUnmappedAccess,
                     fmt::format("the {} bus address {:#010x} is outside every BAR",
                                 access.value ? "write to" : "read of", address),
                     "", checker_.next_call()});
  }
  return read;
}

std::uint64_t GuestHost::peek(const Access& access) {
  std::uint64_t read = 0;
  for (unsigned offset = 0; offset < access.bytes; offset += pci::kWordBytes) {
    const std::optional<Target> target = target_of(access, offset);
    const std::uint32_t word =
        target ? target->device->function().peek(target->access.bar, target->access.offset,
                                                 target->access.bytes)
               : all_ones(access.bytes);
    read |= std::uint64_t{word} << (8 * offset);
  }
  return read;
}

std::uint32_t GuestHost::perform_word(const Target& target, std::uint64_t address) {
  Device& device = *target.device;
  const CpuAccess& access = target.access;
  if (!access.bar) address = pci::config_address(device.slot().number, address);
  const Cause cause = begin(target, address);
  wait_for(access_time_);
  if (check_cpu_access(device, access, cause).starts_dma) memory.expect_dma();

  const host::Bridge::Access request{access.bar ? pci::Space::kMemory : pci::Space::kConfig,
                                     address, access.bytes, cause, access.place()};
  std::uint32_t read = 0;
  if (access.value) {
    pci.write(request, *access.value);
    // In wall-clock time, a posted write completes long before the guest's next access.
    if (!transport_.has_simulated_time()) pci.flush();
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
  record_checksum(cause);
  calls_.end(cause, now());

  if (transport_.has_simulated_time()) {
    check_for_endless_poll(target);
  } else if (device.reads_interrupt_status(access) && count_storm_sign(device)) {
    flag_unacknowledged(
        device, fmt::format("after {} reads of {}", kInterruptStormSigns, device.target_of(access)),
        cause);
  }
  return read;
}

// Where the source line is not known, a description of the access serves as the location.
Cause GuestHost::begin(const Target& target, std::uint64_t address) {
  Device& device = *target.device;
  const CpuAccess& access = target.access;
  Cause cause = checker_.next_call();
  cause.is_secret = redacts_keys_ && device.writes_a_key(access);
  if (cause.file != nullptr) {
    memory.check_dma_of(device);
  } else {
    cause.file = descriptions_
                     .insert(fmt::format("the guest's {} {}", access.value ? "write to" : "read of",
                                         device.target_of(access)))
                     .first->c_str();
  }
  Schedule::instance().note_call(cause);
  latest_call_ = calls_.add(cause, [&] {
    Record record{.name = fmt::format("{}{}{}", access.bar ? "" : "config_",
                                      access.value ? "write" : "read", 8 * access.bytes),
                  .start = now()};
    record.bytes = access.bytes;
    if (cause.line != 0) record.details.add("file", cause.file).add("line", cause.line);
    if (access.value) record.set_value(*access.value, cause.is_secret);
    if (access.bar) {
      record.address = address;
      record.details.add("bar", *access.bar);
    }
    record.details.add("offset", access.offset);
    return record;
  });
  return latest_call_;
}

// As for a call of the host API, the checksum lets a replay find that an input has changed.
void GuestHost::record_checksum(const Cause& call) {
  Record* record = calls_.find(call);
  if (record == nullptr || recorder_.redacts_data() || memory.checksum() == recorded_checksum_ ||
      std::ranges::any_of(devices_, [](const auto& one) { return one.second->has_pending_work(); }))
    return;
  recorded_checksum_ = memory.checksum();
  record->details.add("dma_checksum", scramble(recorded_checksum_) >> 32);
}

// ---- Interrupts

bool GuestHost::count_storm_sign(Device& device) {
  const pci::InterruptLine& line = device.function().interrupt_line();
  Storm& storm = storms_.at(&device);
  if (storm.acknowledgements != line.acknowledgements()) storm = {line.acknowledgements()};
  return line.demand().sources != 0 && ++storm.signs == kInterruptStormSigns;
}

bool GuestHost::has_storm(Device& device) const {
  const Storm& storm = storms_.at(&device);
  return storm.signs >= kInterruptStormSigns &&
         storm.acknowledgements == device.function().interrupt_line().acknowledgements();
}

void GuestHost::note_interrupt_taken(unsigned line) {
  for (const auto& [slot, device] : devices_) {
    if (device->slot().interrupt != &interrupts[line] || !count_storm_sign(*device)) continue;
    flag_unacknowledged(*device, fmt::format("after {} calls of its handler", kInterruptStormSigns),
                        latest_call_.is_in_handler
                            ? latest_call_
                            : device->function().interrupt_line().demand().cause);
  }
}

// A line that has an interrupt storm is masked.
unsigned GuestHost::interrupt_levels() const {
  const bool masks_storms = !recorder_.tolerates(Rule::kInterruptNotAcknowledged);
  unsigned levels = 0;
  for (unsigned line = 0; line < interrupts.size(); ++line) {
    const auto is_masked = [&](const auto& entry) {
      return masks_storms && entry.second->slot().interrupt == &interrupts[line] &&
             has_storm(*entry.second);
    };
    if (interrupts[line].read() && std::ranges::none_of(devices_, is_masked)) levels |= 1U << line;
  }
  return levels;
}

Picoseconds GuestHost::interrupt_latency() {
  for (const auto& [slot, device] : devices_) {
    const pci::InterruptLine::Demand& demand = device->function().interrupt_line().demand();
    if (demand.sources != 0) return late_interrupt_(usual_interrupt_latency_, demand.cause);
  }
  return usual_interrupt_latency_;
}

void GuestHost::check_interrupts_at_end() {
  for (const auto& [slot, device] : devices_) {
    const pci::InterruptLine::Demand& demand = device->function().interrupt_line().demand();
    if (demand.sources != 0 && !has_storm(*device))
      flag_unacknowledged(*device, "when the guest's command ends", demand.cause);
  }
}

// ---- Time and hangs

Picoseconds GuestHost::time() const {
  return now();
}

std::optional<Picoseconds> GuestHost::next_activity() const {
  if (!sc_core::sc_pending_activity()) return std::nullopt;
  return now() + sc_core::sc_time_to_pending_activity().value();
}

// The instant is simulated to its end, because the order of its processes depends on the recording.
void GuestHost::run_until(Picoseconds end) {
  if (end > now()) sc_core::wait(to_sc_time(end - now()), interrupt_changed_);
  while (sc_core::sc_pending_activity_at_current_time()) sc_core::wait(sc_core::SC_ZERO_TIME);
}

void GuestHost::check_for_endless_poll(const Target& target) {
  const bool is_idle = !target.access.value && !target.device->is_busy();
  idle_reads_ = is_idle ? idle_reads_ + 1 : 0;
  if (idle_reads_ != poll_limit_) return;
  report_hang(Rule::kEndlessPoll,
              fmt::format("the guest has read {} times, with no write, while {} is idle",
                          poll_limit_, target.device->title()));
}

std::vector<std::string> GuestHost::device_states() const {
  std::vector<std::string> lines;
  for (const auto& [slot, device] : devices_)
    std::ranges::move(device->state(), std::back_inserter(lines));
  return lines;
}

bool GuestHost::report_hang(Rule rule, const std::string& message) {
  for (const auto& [slot, device] : devices_) device->note_timeout();
  Cause cause = latest_call_.line != 0 ? latest_call_ : Cause{};
  cause.call = 0;  // so that it is reported even if that call has failed
  flag(recorder_, {rule, message, {}, cause, {}, device_states()});
  if (!recorder_.tolerates(rule)) stop();
  return stopped_;
}

bool GuestHost::expect_panic(Rule rule, const std::string& message) {
  if (recorder_.tolerates(rule)) return report_hang(rule, message);
  for (const auto& [slot, device] : devices_) device->note_timeout();
  reports_.expect_panic({rule, message});
  return true;
}

std::vector<std::string> GuestHost::dump() {
  std::vector<std::string> lines = {fmt::format("The machine at {}", format_instant(now()))};
  for (const std::string& line : device_states()) lines.push_back("  " + line);
  for (const auto& [slot, device] : devices_) add_dump_of(lines, *device);
  std::ranges::move(memory.dump(), std::back_inserter(lines));
  return lines;
}

}  // namespace rc1000::platform
