// Holds a program to its banks, once it has a direct pointer to the SRAM.
#pragma once

#include "platform/checker/sram_window.h"
#include "platform/host_api/call.h"

namespace rc1000::platform {

class SramPointer {
 public:
  SramPointer(board::Board& board, const Cause& made)
      : board_(board), window_(board.sram().bytes()), held_(board.host_banks()), last_call_(made) {}

  void* pointer() const { return window_.pointer(); }

  // Round each call. Time stands still between calls, so only a call can change the banks held.
  void check_before(Machine& machine, const Cause& call);
  void check_after(Machine& machine, const Cause& call);

 private:
  void look(Machine& machine, const Cause& call);

  board::Board& board_;
  SramWindow window_;
  unsigned held_;
  Cause last_call_;
};

}  // namespace rc1000::platform
