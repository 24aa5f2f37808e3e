// A probe (a passive observer) that records the owner of each SRAM bank, and the accesses of the
// host and the FPGA. Track, Counter and Signal are handles for recording, not SystemC channels.
#pragma once

#include <rc1000/card.h>

#include <array>
#include <deque>
#include <string>
#include <systemc>

#include "models/tlm/memory_access.h"
#include "traces/recorder/recorder.h"
#include "traces/wave/backlog.h"

namespace rc1000::board {

// Returns the component path under which `bank` is recorded. `part` is any module on the same
// board.
std::string bank_path_beside(const sc_core::sc_object& part, unsigned bank);

class BankProbe : public sc_core::sc_module {
 public:
  enum Side { kHost, kFpga, kSides };

  sc_core::sc_vector<sc_core::sc_in<unsigned>> request{"request", kSides};
  sc_core::sc_vector<sc_core::sc_in<unsigned>> grant{"grant", kSides};

  // The banks are recorded as `board`.bank0 and so on.
  BankProbe(const sc_core::sc_module_name& name, const std::string& board, Recorder& recorder);

  // Accesses outside the SRAM are ignored.
  void accessed(Side side, const MemoryAccess& access);
  // accessed() adds each access's duration to busy(), and calls show() for the waveform.
  void show(Side side, const MemoryAccess& access);
  const Counter& busy(Side side, unsigned bank) const { return banks_[bank].busy[side]; }

 private:
  SC_HAS_PROCESS(BankProbe);

  // One side's request for a bank. `tenure` is the trace record of that side's ownership.
  struct Claim {
    Picoseconds asked = kForever;
    bool granted = false;
    Cause tenure;
  };
  // The part of a MemoryAccess that the waveform shows.
  struct ShownAccess {
    unsigned kind;  // the value of the signal `access`
    std::uint32_t address;
    unsigned bytes;
    Picoseconds start;
    Picoseconds end;
    decltype(MemoryAccess::bursts) bursts;
  };
  struct Bank {
    Bank(Recorder& recorder, const std::string& path);
    void write_signals(const ShownAccess& event) const;

    Track handovers;
    Track accesses;
    std::array<Counter, kSides> busy;
    Signal owner;
    Signal access;
    Signal address;
    traces::Backlog<ShownAccess> pending_signals;
    std::array<Claim, kSides> claims;
  };

  void follow_owners();
  void follow(unsigned number, Side side);

  Recorder& recorder_;
  std::deque<Bank> banks_;
};

}  // namespace rc1000::board
