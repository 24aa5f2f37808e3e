// Takes the place of host::Host for a guest: its CPU's accesses go down through the same bridge,
// and DMA comes up into its RAM.
//
// The guest lives by the wall's clock, and the card by the kernel's. Between two accesses the card
// runs as fast as it can until it comes to rest, and then simulated time stands still.
#pragma once

#include <map>
#include <set>
#include <string>
#include <systemc>

#include "models/host/firmware.h"
#include "platform/guest/guest_ram.h"
#include "platform/machine/device_list.h"

namespace rc1000::platform {

class GuestHost : public sc_core::sc_module {
 public:
  struct Params {
    host::Bridge::Params bridge;
    Picoseconds access_time;  // the CPU's own
  };

  GuestRam ram;
  host::Bridge pci;
  sc_core::sc_vector<sc_core::sc_in<bool>> interrupts{"interrupts", host::kInterruptsPerBus};

  GuestHost(const sc_core::sc_module_name& name, const Params& params, Transport& transport,
            Recorder& recorder);

  // Shows a device of its bus to the guest.
  void add_device(Device& device);

  // Serves the guest until it has gone, or stop() is called. Call it from an SC_THREAD.
  void serve();
  // The access under way is never completed.
  void stop() { stopped_ = true; }
  // Marks the keys that the guest sends to a device as secret.
  void redact_keys() { redacts_keys_ = true; }

  // For when the guest has finished its work.
  void check_interrupts_at_end();

 private:
  struct Target {
    Device& device;
    std::uint64_t acknowledgements = 0;  // its line's count at the last access
    unsigned status_reads = 0;           // since that changed, with an interrupt pending
  };

  std::uint64_t carry_out(const Transport::Access& access);
  std::uint32_t carry_out_word(Target& target, pci::Space space, std::uint64_t address,
                               unsigned bytes, std::optional<std::uint32_t> value);
  Cause begin(Device& device, const CpuAccess& access, std::uint64_t address);
  void forward_interrupts();

  Params params_;
  Transport& transport_;
  Recorder& recorder_;
  std::map<unsigned, Target> targets_;  // by slot
  Track calls_;
  std::set<std::string> sites_;  // that causes point into
  std::uint64_t accesses_ = 0;
  bool stopped_ = false;
  bool redacts_keys_ = false;
};

}  // namespace rc1000::platform
