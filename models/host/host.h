// The host computer: its memory, a bridge to the PCI bus and one to the PCIe link, its interrupt
// inputs and its firmware. The rest of the machine connects only to these sockets and ports, so
// another host model can replace this one.
#pragma once

#include <systemc>
#include <vector>

#include "models/host/bridge.h"
#include "models/host/firmware.h"
#include "models/host/memory.h"
#include "models/tlm/kernel_time.h"
#include "traces/recorder/recorder.h"

namespace rc1000::host {

class Host : public sc_core::sc_module {
 public:
  struct Params {
    Bridge::Params pci_bridge;
    Bridge::Params express_bridge;
    unsigned latency_timer = 0;
    std::uint64_t seed = 0;
  };

  Memory memory;
  Bridge pci;
  Bridge express;
  // Level-sensitive. The PCI bus's lines come first, then the link's.
  sc_core::sc_vector<sc_core::sc_in<bool>> interrupts{"interrupts", 2 * kInterruptsPerBus};

  Host(const sc_core::sc_module_name& name, const Params& params, Recorder& recorder)
      : sc_module(name),
        memory(params.seed),
        pci("pci", params.pci_bridge, memory, recorder),
        express("express", params.express_bridge, memory, recorder),
        latency_timer_(params.latency_timer) {}

  // The input that a slot's INTA# is wired to.
  static unsigned pci_interrupt(unsigned slot) { return slot % kInterruptsPerBus; }
  static unsigned express_interrupt(unsigned slot) {
    return kInterruptsPerBus + pci_interrupt(slot);
  }

  // Blocks until all writes posted so far have reached their targets, and the interrupt lines have
  // been updated.
  void flush() {
    pci.flush();
    express.flush();
    wait_for(1);
  }

  // Enumerates both buses. Blocks, so call it from an SC_THREAD.
  std::vector<FoundFunction> boot() {
    constexpr FoundFunction::Window kPciWindow{0xE000'0000, 0x1000'0000};
    constexpr FoundFunction::Window kExpressWindow{0xF000'0000, 0x0800'0000};
    auto found = enumerate(pci, {kPciWindow, pci_interrupt(0), latency_timer_});
    const auto more = enumerate(express, {kExpressWindow, express_interrupt(0), 0});
    found.insert(found.end(), more.begin(), more.end());
    return found;
  }

 private:
  unsigned latency_timer_;
};

}  // namespace rc1000::host
