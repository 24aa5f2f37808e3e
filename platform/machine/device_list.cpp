#include "platform/machine/device_list.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "models/host/host.h"
#include "platform/machine/card_device.h"
#include "platform/machine/gpu_device.h"
#include "platform/machine/model_params.h"

namespace rc1000::platform {
namespace {

constexpr unsigned kFirstPciSlot = 4;
constexpr unsigned kGpuSlot = 0;
// With one interrupt line, devices occupy every fourth of the 32 slots.
constexpr std::size_t kMaxPciDevices = 7;

// Returns the slot of the device with this index. A slot's interrupt line is its number modulo 4,
// so the choice of slots determines which devices share a line.
unsigned pci_slot(std::size_t index, const Settings& settings) {
  const std::uint64_t lines = settings.number("pci.interrupt_lines");
  return kFirstPciSlot + index % lines + index / lines * host::kInterruptsPerBus;
}

// The file's name up to its first dot, as an identifier that is not yet `taken`.
std::string device_name_for(const std::filesystem::path& file,
                            const std::vector<std::string>& taken) {
  std::string stem = file.filename().string();
  stem = lowered(stem.substr(0, stem.find('.')));
  std::ranges::replace_if(
      stem, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  if (stem.empty()) stem = "device";
  std::string name = stem;
  for (unsigned number = 1; std::ranges::count(taken, name) > 0; ++number) {
    name = fmt::format("{}_{}", stem, number);
  }
  return name;
}

void check_fault_device(const Settings& settings, const std::vector<std::string>& names) {
  const std::string chosen = lowered(trimmed(settings.text("fault.device")));
  if (chosen.empty() || std::ranges::count(names, chosen) > 0) return;
  throw bad_input("fault.device = {} names no device{}", chosen, suggestion_or_list(chosen, names));
}

}  // namespace

DeviceParts::DeviceParts(const Settings& its_settings, fpga::Design its_design)
    : settings(its_settings),
      design(std::move(its_design)),
      gpu_kernels(gpu_kernels_for(settings)) {
  const std::vector<std::string> files = paths_in(settings.text("pci.devices"));
  const std::uint64_t cards = settings.number("pci.cards");
  if (cards + files.size() > kMaxPciDevices) {
    throw bad_input("the PCI bus has {} slots, and pci.cards and pci.devices ask for {}",
                    kMaxPciDevices, cards + files.size());
  }
  std::vector<std::string> names = {"gpu"};
  for (unsigned card = 0; card < cards; ++card) names.push_back(name_of_card(card));
  // The node's other parts, and the names that results and traces give to the built-in devices.
  std::vector<std::string> taken = {"host",  "pci",    "pcie",    "gpu",       "cpu",  "plx",
                                    "board", "board1", "board2",  "board3",    "fpga", "fpga1",
                                    "fpga2", "fpga3",  "network", "interrupts"};
  for (const std::string& file : files) {
    const std::string name = device_name_for(file, taken);
    libraries.push_back({name, DeviceLibrary(file)});
    names.push_back(name);
    taken.insert(taken.end(), {name, name + "_model"});
  }
  check_fault_device(settings, names);
}

DeviceList::DeviceList(unsigned node, const DeviceParts& parts, const HostPorts& host,
                       Recorder& recorder)
    : bus_("pci", bus_params(parts.settings), recorder),
      lines_("interrupts", host.interrupts.size()) {
  const Settings& settings = parts.settings;
  bus_.attach_host(host.pci.downstream, host.pci.upstream, host_memory_timing(settings));
  const auto add_to_bus = [&](std::unique_ptr<Device> device) {
    const unsigned slot = pci_slot(devices_.size(), settings);
    // Recordings call the first card's master `plx`, after its chip.
    bus_.attach(device->function(), slot, devices_.empty() ? "" : device->name());
    plug(std::move(device), host.pci, slot, host.interrupts[host::Host::pci_interrupt(slot)]);
  };
  for (unsigned card = 0; card < settings.number("pci.cards"); ++card) {
    add_to_bus(std::make_unique<CardDevice>(node, card, settings, parts.design, recorder));
  }
  for (const auto& [name, library] : parts.libraries) {
    add_to_bus(std::make_unique<UserDevice>(node, name, library, settings, recorder));
  }

  if (host.express != nullptr) {
    link_.emplace("pcie", link_params(settings), recorder);
    link_->attach_host(host.express->downstream, host.express->upstream, {});
    auto gpu = std::make_unique<GpuDevice>(node, settings, parts.gpu_kernels, recorder);
    link_->attach(gpu->function(), kGpuSlot);
    plug(std::move(gpu), *host.express, kGpuSlot,
         host.interrupts[host::Host::express_interrupt(kGpuSlot)]);
  }
  for (unsigned line = 0; line < lines_.size(); ++line) {
    wire_interrupt(host.interrupts[line], line, recorder);
  }
}

void DeviceList::plug(std::unique_ptr<Device> device, host::Bridge& bridge, unsigned slot,
                      sc_core::sc_in<bool>& interrupt) {
  device->plug_into({&bridge, slot, &interrupt});
  devices_.push_back(std::move(device));
}

void DeviceList::wire_interrupt(sc_core::sc_in<bool>& input, unsigned number, Recorder& recorder) {
  input.bind(lines_[number]);
  std::vector<pci::Function*> drivers;
  for (const auto& device : devices_) {
    if (device->slot().interrupt == &input) drivers.push_back(&device->function());
  }
  if (drivers.size() == 1) drivers.front()->interrupt.bind(lines_[number]);
  if (drivers.size() <= 1) return;

  const auto& shared = shared_lines_.emplace_back(std::make_unique<pci::SharedInterrupt>(
      fmt::format("shared_interrupt{}", number).c_str(), drivers.size(), recorder));
  shared->line.bind(lines_[number]);
  for (std::size_t i = 0; i < drivers.size(); ++i) drivers[i]->interrupt.bind(shared->inputs[i]);
}

}  // namespace rc1000::platform
