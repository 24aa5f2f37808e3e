// `rc1000 devices`: lists the FPGA, the GPU and the CPU, with the products that each can model.

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <string>

#include "sw/cli/console.h"
#include "sw/cli/option_groups.h"

namespace rc1000::cli {
namespace {

class DevicesCommand {
 public:
  explicit DevicesCommand(CLI::App& command) {
    settings_.add_to(command);
    add_json_flag(command, json_);
  }

  Exit run() const {
    Table table = {{"Device", "Model", "Ready", "Models", "Description"}};
    auto json = nlohmann::ordered_json::array();
    for (const jobs::DeviceInfo& device : jobs::describe_devices(settings_.parse())) {
      const bool ready = device.error.empty();
      if (!ready) print_message("warning: " + device.error);
      const std::string name = jobs::device_name(device.kind);
      table.push_back({name, device.model, ready ? "yes" : "no",
                       device.kind == fastaes::Kind::kFpga
                           ? "see `rc1000 designs`"
                           : fmt::format("{}", fmt::join(device.models, ", ")),
                       device.description});
      json.push_back({{"device", name},
                      {"model", device.model},
                      {"ready", ready},
                      {"models", device.models},
                      {"description", device.description}});
    }
    json_ ? print_json({{"devices", json}}) : print_result(format_table(table));
    return Exit::kSuccess;
  }

 private:
  SettingOptions settings_;
  bool json_ = false;
};

const Registration kDevicesCommand(110, [](Commands& commands) {
  commands.add<DevicesCommand>("devices", "List the devices and their models");
});

}  // namespace
}  // namespace rc1000::cli
