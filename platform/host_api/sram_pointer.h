// Holds a program to its banks, once it has a direct pointer to the SRAM.
#pragma once

#include "platform/checker/sram_window.h"
#include "platform/host_api/machine.h"

namespace rc1000::platform {

class SramPointer {
 public:
  SramPointer(std::span<std::uint8_t> store, unsigned held, const Cause& made)
      : window_(store), held_(held), last_call_(made) {}

  void* pointer() const { return window_.pointer(); }

  // Round each call. Time stands still between calls, so only a call can change the banks held.
  void check_before(Machine& machine, const Cause& call);
  void check_after(Machine& machine, const Cause& call);

 private:
  void look(Machine& machine, const Cause& call);

  SramWindow window_;
  unsigned held_;
  Cause last_call_;
};

}  // namespace rc1000::platform
