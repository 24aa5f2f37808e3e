#include "platform/guest/guest_host.h"

#include <fmt/core.h>
#include <rc1000/card.h>
#include <rc1000/regs/board.h>
#include <rc1000/regs/plx9080.h>

#include "models/board/board_table.h"
#include "models/board/plx9080_table.h"
#include "models/fpga/shell/shell_encoding.h"
#include "models/tlm/kernel_time.h"
#include "models/tlm/reporting.h"

namespace rc1000::platform {
namespace {

// After an access the card runs for the first slice before the guest is listened to again, and
// then for twice as long each time. So little is added to a short effect, and a long one is cheap.
constexpr Picoseconds kFirstSlice = kSecond / 10'000'000;
constexpr Picoseconds kLongestSlice = 256 * kFirstSlice;
// At rest, a recording is still flushed this often, and heeds Ctrl-C.
constexpr std::chrono::milliseconds kIdleTick{50};
constexpr unsigned kLooksOfAStorm = 1000;

std::string target_of(const CpuAccess& access) {
  std::span<const Register> registers;
  if (access.bar == RC1000_CARD_BAR_SRAM) return "the SRAM";
  if (access.bar == RC1000_CARD_BAR_PLX) registers = plx9080_table::kRegisters;
  if (access.bar == RC1000_CARD_BAR_BOARD) registers = board_table::kRegisters;
  const auto found = std::ranges::find(registers, access.offset, &Register::offset);
  return found != registers.end() ? found->name : access.place();
}

}  // namespace

GuestHost::GuestHost(const sc_core::sc_module_name& name, const Params& params,
                     Transport& transport, pci::Function& card, Recorder& recorder)
    : sc_module(name),
      ram(transport),
      pci("pci", params.bridge, ram, recorder),
      params_(params),
      transport_(transport),
      card_(card),
      recorder_(recorder),
      calls_(recorder.track(std::string(this->name()) + ".guest", "call")) {}

void GuestHost::serve() {
  for (Picoseconds slice = kFirstSlice; !stopped_ && !transport_.has_gone(); recorder_.tick()) {
    const bool is_idle = !sc_core::sc_pending_activity();
    if (const auto access = transport_.next_access(is_idle ? kIdleTick : kIdleTick.zero())) {
      const std::uint64_t value = carry_out(*access);
      if (stopped_) return;
      pass_interrupt_on();
      transport_.complete(value);
      slice = kFirstSlice;
    } else if (!is_idle) {
      sc_core::wait(to_sc_time(slice), interrupt.value_changed_event());
      pass_interrupt_on();
      slice = std::min(2 * slice, kLongestSlice);
    }
  }
}

// The bus is 32 bits wide, so a wider access is two, the lower word first.
std::uint64_t GuestHost::carry_out(const Transport::Access& access) {
  const pci::Space space = access.is_config ? pci::Space::kConfig : pci::Space::kMemory;
  std::uint64_t read = 0;
  for (unsigned done = 0; done < access.bytes; done += pci::kWordBytes) {
    std::optional<std::uint32_t> word;
    if (access.value) word = static_cast<std::uint32_t>(*access.value >> (8 * done));
    const unsigned bytes = std::min(access.bytes, pci::kWordBytes);
    read |= std::uint64_t{carry_out_word(space, access.address + done, bytes, word)} << (8 * done);
  }
  return read;
}

std::uint32_t GuestHost::carry_out_word(pci::Space space, std::uint64_t address, unsigned bytes,
                                        std::optional<std::uint32_t> value) {
  CpuAccess access{{}, address, bytes, value};
  if (space == pci::Space::kConfig) {
    address = pci::config_address(params_.slot, address);
  } else if (const auto hit = card_.decode(address)) {
    access = {hit->bar, hit->offset, bytes, value};
  }
  const Cause cause = begin(access, address);
  wait_for(params_.access_time);
  check_cpu_access(recorder_, card_, access, cause);

  const host::Bridge::Access request{space, address, bytes, cause, access.place()};
  std::uint32_t read = 0;
  if (value) {
    // The guest takes far longer over its next step than a posted write takes to land.
    pci.write(request, *value);
    pci.flush();
  } else {
    const host::Bridge::Answer answer = pci.read(request);
    read = answer.value;
    if (!answer.reason.empty()) {
      flag(recorder_,
           {Rule::kReadAborted,
            fmt::format("the read of offset {:#x} of {} ended in a {}; {}", access.offset,
                        access.place(), pci::abort_name(answer.response), answer.reason),
            access.place(), cause});
    }
    if (Record* record = calls_.find(cause)) record->value = read;
  }
  wait_for(1);  // for the interrupt line to follow
  calls_.end(cause, now());
  watch_for_a_storm(access, cause);
  return read;
}

// The guest's source line is not known, so the access itself stands for it.
Cause GuestHost::begin(const CpuAccess& access, std::uint64_t address) {
  const std::string& site =
      *sites_
           .insert(fmt::format("the guest's {} {}", access.value ? "write to" : "read of",
                               target_of(access)))
           .first;
  const Cause cause{.file = site.c_str(), .call = ++accesses_, .is_secret = writes_a_key(access)};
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

// A guest cannot mark its secrets, so this follows the shell's protocol on the control port.
bool GuestHost::writes_a_key(const CpuAccess& access) {
  if (!redacts_keys_ || access.bar != RC1000_CARD_BAR_BOARD || !access.value) return false;
  if (access.offset == RC1000_BOARD_FPGA_RESET) argument_bytes_left_ = 0;
  if (access.offset != RC1000_BOARD_CONTROL) return false;
  if (argument_bytes_left_ > 0) {
    --argument_bytes_left_;
    return fpga::opcode_of(command_) == RC1000_SHELL_LOAD_KEY;
  }
  command_ = static_cast<std::uint8_t>(*access.value);
  argument_bytes_left_ = fpga::argument_bytes(command_);
  return false;
}

// Linux never gives up on a handler that claims the interrupt, so the guest would hang.
void GuestHost::watch_for_a_storm(const CpuAccess& access, const Cause& cause) {
  const std::uint64_t acknowledgements = card_.interrupt_line().acknowledgements();
  if (std::exchange(acknowledgements_, acknowledgements) != acknowledgements) looks_in_vain_ = 0;
  const bool looks =
      access.bar == RC1000_CARD_BAR_PLX && access.offset == PLX9080_INTCSR && !access.value;
  if (!looks || card_.interrupt_line().demand().sources == 0) return;
  if (++looks_in_vain_ == kLooksOfAStorm)
    flag_pending(fmt::format("after {} reads of INTCSR", kLooksOfAStorm), cause);
}

void GuestHost::check_interrupt_at_end() {
  const pci::InterruptLine::Demand& demand = card_.interrupt_line().demand();
  if (demand.sources != 0 && looks_in_vain_ < kLooksOfAStorm)
    flag_pending("when the guest's command ends", demand.cause);
}

void GuestHost::flag_pending(const std::string& story, const Cause& cause) {
  flag(recorder_,
       {Rule::kInterruptNotAcknowledged, "the interrupt of the RC1000 is still pending " + story,
        card_.interrupt_line().demand().field, cause});
}

void GuestHost::pass_interrupt_on() {
  const bool is_cut_off =
      looks_in_vain_ >= kLooksOfAStorm && !recorder_.tolerates(Rule::kInterruptNotAcknowledged);
  transport_.set_interrupt(interrupt.read() && !is_cut_off);
}

}  // namespace rc1000::platform
