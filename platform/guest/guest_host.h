// Replaces host::Host for a virtual machine. The guest's accesses go through the same host bridge,
// and DMA goes to the guest's RAM.
//
// The guest runs in wall-clock time, and the card in simulated time. Between two accesses the card
// is simulated as fast as possible until it is idle, and then simulated time stops.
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
    Picoseconds access_time;  // the CPU's time for one access
  };

  GuestRam ram;
  host::Bridge pci;
  sc_core::sc_vector<sc_core::sc_in<bool>> interrupts{"interrupts", host::kInterruptsPerBus};

  GuestHost(const sc_core::sc_module_name& name, const Params& params, Transport& transport,
            Recorder& recorder);

  // Makes a device on the PCI bus visible to the guest.
  void add_device(Device& device);

  // Serves the guest until it disconnects, or stop() is called. Call it from an SC_THREAD.
  void serve();
  // Makes serve() return. The access in progress is never completed.
  void stop() { stopped_ = true; }
  // Marks the cipher keys that the guest sends to a device as secret.
  void redact_keys() { redacts_keys_ = true; }

  // Reports interrupts that are still pending. Call it when the guest's command has finished.
  void check_interrupts_at_end();

 private:
  struct Target {
    Device& device;
    std::uint64_t acknowledgements = 0;  // its interrupt line's count at the last access
    // status reads since the last acknowledgement, while an interrupt was pending
    unsigned status_reads = 0;
  };

  std::uint64_t perform_access(const Transport::Access& access);
  std::uint32_t perform_word_access(Target& target, pci::Space space, std::uint64_t address,
                                    unsigned bytes, std::optional<std::uint32_t> value);
  Cause begin(Device& device, const CpuAccess& access, std::uint64_t address);
  void forward_interrupts();

  Params params_;
  Transport& transport_;
  Recorder& recorder_;
  std::map<unsigned, Target> targets_;  // by slot
  Track calls_;
  std::set<std::string> sites_;  // owns the strings that Cause::file points to
  std::uint64_t accesses_ = 0;
  bool stopped_ = false;
  bool redacts_keys_ = false;
};

}  // namespace rc1000::platform
