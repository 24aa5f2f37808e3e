// `devices` and `config`: what there is.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "platform/host_api/open_machine.h"
#include "platform/machine/design_catalog.h"
#include "sw/cli/commands.h"
#include "sw/cli/console.h"
#include "sw/cli/design_fit.h"
#include "sw/cli/device_names.h"

namespace rc1000::cli {
namespace {

using Json = nlohmann::ordered_json;
using fastaes::Kind;

std::string describe_device(Kind kind, const platform::Settings& settings) {
  if (kind == Kind::kFpga) {
    return fmt::format("RC1000 on {} PCI: cores at {}, 4 x 2MiB SRAM at {}",
                       settings.text("pci.clock"), settings.text("fpga.core_clock"),
                       settings.text("fpga.memory_clock"));
  }
  if (kind == Kind::kGpu) {
    return fmt::format("{} lanes at {}, {} of memory, on PCIe",
                       settings.number("gpu.compute_units") * settings.number("gpu.lanes_per_unit"),
                       settings.text("gpu.clock"), settings.text("gpu.memory"));
  }
  return fmt::format("One host thread at {}", settings.text("cpu.clock"));
}

// Why the GPU cannot run on this computer, or nothing.
std::string gpu_obstacle(const platform::Settings& settings) {
  const platform::OpenMachine machine(settings);
  try {
    machine.prepare_gpu();
    return {};
  } catch (const Error& error) {
    if (error.status() != RC1000_E_DEVICE) throw;
    return error.what();
  }
}

}  // namespace

Exit list_devices(const Options& options) {
  platform::Settings settings = read_settings(options);
  platform::settle_design(settings);
  const std::string obstacle = gpu_obstacle(settings);
  if (!obstacle.empty()) print_message("warning: " + obstacle);

  Table table = {{"Device", "Model", "Ready", "Models", "Description"}};
  Json devices = Json::array();
  for (const DeviceName& device : device_names()) {
    const std::string model = model_of(device.kind, settings);
    const auto models = device.kind == Kind::kFpga ? platform::shipped_designs()
                                                   : platform::profile_names(device.name);
    const bool ready = device.kind != Kind::kGpu || obstacle.empty();
    const std::string description = describe_device(device.kind, settings);
    table.push_back({device.name, model, ready ? "yes" : "no",
                     device.kind == Kind::kFpga ? "see `rc1000 designs`"
                                                : fmt::format("{}", fmt::join(models, ", ")),
                     description});
    devices.push_back({{"device", device.name},
                       {"model", model},
                       {"ready", ready},
                       {"models", models},
                       {"description", description}});
  }
  options.json ? print_json({{"devices", devices}}) : print_result(format_table(table));
  return Exit::kSuccess;
}

Exit print_config(const Options& options) {
  platform::Settings settings = read_settings(options);
  platform::settle_design(settings);
  // The text may be saved anywhere, and a file's relative paths start from its own folder.
  if (const std::string design = settings.text("fpga.design"); platform::is_design_path(design)) {
    settings.set("fpga.design", std::filesystem::absolute(design).lexically_normal().string());
  }
  print_result(settings.to_toml());
  return Exit::kSuccess;
}

}  // namespace rc1000::cli
