// `rc1000 config`: prints every setting as TOML.

#include <filesystem>
#include <string>

#include "platform/machine/design_catalog.h"
#include "sw/cli/console.h"
#include "sw/cli/option_groups.h"

namespace rc1000::cli {
namespace {

class ConfigCommand {
 public:
  explicit ConfigCommand(CLI::App& command) { settings_.add_to(command); }

  Exit run() const {
    platform::Settings settings = settings_.parse();
    platform::settle_design(settings);
    // The design's path is made absolute, because the output may be saved in any folder, and
    // relative paths in a settings file are resolved from that file's folder.
    if (const std::string design = settings.text("fpga.design"); platform::is_design_path(design)) {
      settings.set("fpga.design", std::filesystem::absolute(design).lexically_normal().string());
    }
    print_result(settings.to_toml());
    return Exit::kSuccess;
  }

 private:
  SettingOptions settings_;
};

const Registration kConfigCommand(130, [](Commands& commands) {
  commands.add<ConfigCommand>("config", "Print every setting, as TOML that loads again");
});

}  // namespace
}  // namespace rc1000::cli
