// `config`.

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
    // The text may be saved anywhere, and a file's relative paths start from its own folder.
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
