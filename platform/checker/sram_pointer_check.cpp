#include "platform/checker/sram_pointer_check.h"

#include <rc1000/card.h>

#include "models/tlm/reporting.h"

namespace rc1000::platform {

SramPointerCheck::Pointer::Pointer(Device& its_device, const Cause& made)
    : device(its_device),
      window(device.banks()->expose()),
      held(device.banks()->held_by_host()),
      last_call(made) {}

void* SramPointerCheck::pointer_to(Device& device, const Cause& call) {
  if (device.banks() == nullptr) {
    throw Error(RC1000_E_UNSUPPORTED, "{} has no SRAM to point to", device.title());
  }
  for (const Pointer& pointer : pointers_) {
    if (&pointer.device == &device) return pointer.window.pointer();
  }
  return pointers_.emplace_back(device, call).window.pointer();
}

void SramPointerCheck::before_call(const Cause& call) {
  if (call.file == nullptr) return;
  for (Pointer& pointer : pointers_) {
    // A check takes microseconds, so it is skipped while calls come from the same source line.
    const Cause& last = pointer.last_call;
    if (call.file != last.file || call.line != last.line) check(pointer, call);
    pointer.last_call = call;
  }
}

void SramPointerCheck::after_call(const Call& call, rc1000_status /*status*/) {
  for (Pointer& pointer : pointers_) {
    const unsigned held = pointer.device.banks()->held_by_host();
    if (held == pointer.held) continue;
    check(pointer, call.cause);
    for (unsigned bank = 0; bank < RC1000_CARD_BANKS; ++bank) {
      if (has_bit(pointer.held & ~held, bank)) pointer.window.forget(bank);
    }
    pointer.held = held;
  }
}

void SramPointerCheck::check(const Pointer& pointer, const Cause& call) {
  Recorder& recorder = pointer.device.recorder();
  if (!recorder.checks(Rule::kBankNotOwned)) return;
  for (unsigned bank = 0; bank < RC1000_CARD_BANKS; ++bank) {
    if (has_bit(pointer.held, bank) || !pointer.window.was_accessed(bank)) continue;
    pointer.window.forget(bank);
    // The access happened before this call, so it gets a separate call number. The violation then
    // does not stop this call from doing its work.
    Cause access = call;
    access.call = callers_.next_call_number();
    flag(recorder,
         {Rule::kBankNotOwned,
          fmt::format(
              "since {}, the program has used its pointer to SRAM bank {}, which it does not hold",
              site_of(pointer.last_call), bank),
          "BANK_STATUS.HOST", access});
  }
}

}  // namespace rc1000::platform
