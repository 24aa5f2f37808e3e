// The devices of one node, with their buses and interrupt lines. The host API's machine and a
// guest's machine both use it, each with its own host.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <systemc>
#include <vector>

#include "models/fpga/logic/design.h"
#include "models/gpu/kernel.h"
#include "models/pci/bus.h"
#include "models/pci/express_link.h"
#include "models/pci/shared_interrupt.h"
#include "platform/machine/device.h"
#include "platform/machine/user_device.h"

namespace rc1000::platform {

// What the devices of all nodes are made from.
struct DeviceParts {
  struct Library {
    std::string name;  // of the device that the library adds
    DeviceLibrary library;
  };

  // `settings` must outlive the devices. Throws Error.
  DeviceParts(const Settings& its_settings, fpga::Design its_design);

  const Settings& settings;
  fpga::Design design;  // the design that fpga.design names
  gpu::KernelTable gpu_kernels;
  std::vector<Library> libraries;
};

// Construct it inside the node's module, whose children the buses and devices become.
class DeviceList {
 public:
  // Where the devices connect to the host.
  struct HostPorts {
    host::Bridge& pci;
    host::Bridge* express;  // null if the node has no PCIe link, and so no GPU
    sc_core::sc_vector<sc_core::sc_in<bool>>& interrupts;  // the PCI bus's, then the link's
  };

  DeviceList(unsigned node, const DeviceParts& parts, const HostPorts& host, Recorder& recorder);

  // Iterates over the cards, then the user's devices, then the GPU.
  auto begin() const { return devices_.begin(); }
  auto end() const { return devices_.end(); }

 private:
  void plug(std::unique_ptr<Device> device, host::Bridge& bridge, unsigned slot,
            sc_core::sc_in<bool>& interrupt);
  void wire_interrupt(sc_core::sc_in<bool>& input, unsigned number, Recorder& recorder);

  pci::Bus bus_;
  std::optional<pci::ExpressLink> link_;
  std::vector<std::unique_ptr<Device>> devices_;
  sc_core::sc_vector<sc_core::sc_signal<bool>> lines_;
  std::vector<std::unique_ptr<pci::SharedInterrupt>> shared_lines_;
};

}  // namespace rc1000::platform
