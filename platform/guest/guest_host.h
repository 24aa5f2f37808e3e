// Takes the place of host::Host for a guest: its CPU's accesses go down through the same bridge,
// and DMA comes up into its RAM.
//
// The guest lives by the wall's clock, and the card by the kernel's. Between two accesses the card
// runs as fast as it can until it comes to rest, and then simulated time stands still.
#pragma once

#include <set>
#include <string>
#include <systemc>

#include "models/host/bridge.h"
#include "platform/checker/cpu_access.h"
#include "platform/guest/guest_ram.h"

namespace rc1000::platform {

class GuestHost : public sc_core::sc_module {
 public:
  struct Params {
    host::Bridge::Params bridge;
    Picoseconds access_time;  // the CPU's own
    unsigned slot;            // the card's
  };

  GuestRam ram;
  host::Bridge pci;
  sc_core::sc_in<bool> interrupt{"interrupt"};

  // `card` is for the checker alone.
  GuestHost(const sc_core::sc_module_name& name, const Params& params, Transport& transport,
            pci::Function& card, Recorder& recorder);

  // Serves the guest until it has gone, or stop() is called. Call it from an SC_THREAD.
  void serve();
  // The access under way is never completed.
  void stop() { stopped_ = true; }
  // Marks the keys that the guest sends to the shell as secret.
  void redact_keys() { redacts_keys_ = true; }

  // For when the guest has finished its work.
  void check_interrupt_at_end();

 private:
  std::uint64_t carry_out(const Transport::Access& access);
  std::uint32_t carry_out_word(pci::Space space, std::uint64_t address, unsigned bytes,
                               std::optional<std::uint32_t> value);
  Cause begin(const CpuAccess& access, std::uint64_t address);
  bool writes_a_key(const CpuAccess& access);
  void watch_for_a_storm(const CpuAccess& access, const Cause& cause);
  void flag_pending(const std::string& story, const Cause& cause);
  void pass_interrupt_on();

  Params params_;
  Transport& transport_;
  pci::Function& card_;
  Recorder& recorder_;
  Track calls_;
  std::set<std::string> sites_;  // that causes point into
  std::uint64_t accesses_ = 0;
  bool stopped_ = false;

  bool redacts_keys_ = false;
  std::uint8_t command_ = 0;  // the first byte of the latest one for the shell
  std::size_t argument_bytes_left_ = 0;

  std::uint64_t acknowledgements_ = 0;  // the line's count at the last access
  unsigned looks_in_vain_ = 0;          // reads of INTCSR since then, with an interrupt pending
};

}  // namespace rc1000::platform
