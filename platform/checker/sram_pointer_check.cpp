// The side channel to the SRAM, and the check that it is used only on banks that the host holds.
#include "platform/host_api/sram_pointer.h"

#include "models/tlm/reporting.h"

namespace rc1000::platform {

void SramPointer::check_before(Machine& machine, const Cause& call) {
  // A look takes microseconds, so a line that repeats is not looked at again.
  if (call.file != last_call_.file || call.line != last_call_.line) look(machine, call);
  last_call_ = call;
}

void SramPointer::check_after(Machine& machine, const Cause& call) {
  const unsigned held = board_.host_banks();
  if (held == held_) return;
  look(machine, call);
  for (unsigned bank = 0; bank < RC1000_CARD_BANKS; ++bank) {
    if (has_bit(held_ & ~held, bank)) window_.forget(bank);
  }
  held_ = held;
}

void SramPointer::look(Machine& machine, const Cause& call) {
  if (!machine.recorder.checks(Rule::kBankNotOwned)) return;
  for (unsigned bank = 0; bank < RC1000_CARD_BANKS; ++bank) {
    if (has_bit(held_, bank) || !window_.was_touched(bank)) continue;
    window_.forget(bank);
    // The touch came before the call, which must do its work all the same.
    Cause touch = call;
    touch.call = ++machine.calls;
    flag(machine.recorder,
         {Rule::kBankNotOwned,
          fmt::format(
              "since {}, the program has used its pointer to SRAM bank {}, which it does not hold",
              site_of(last_call_), bank),
          "BANK_STATUS.HOST", touch});
  }
}

}  // namespace rc1000::platform

using namespace rc1000;
using namespace rc1000::platform;

rc1000_status rc1000_sram_pointer_at(RC1000_SITE, rc1000_device* device, void** pointer) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    void*& result = required(pointer, "pointer");
    if (!machine.handles.get(device)->is_card()) {
      throw Error(RC1000_E_UNSUPPORTED, "only the RC1000 has SRAM to point to");
    }
    rc1000_node& node = machine.handles.get(device)->node;
    board::Board& board = node.models.board;
    if (!node.sram_pointer) {
      node.sram_pointer = std::make_shared<SramPointer>(board, call.cause);
      machine.sram_pointers.push_back(node.sram_pointer.get());
      // What is stored through it cannot be followed.
      board.sram().written().add(0, board::Sram::kBytes);
    }
    result = node.sram_pointer->pointer();
  });
}
