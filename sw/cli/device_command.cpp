// `device build` and `device registers`.

#include <fmt/format.h>

#include "base/output.h"
#include "base/quoting.h"
#include "sw/cli/commands.h"
#include "sw/cli/console.h"
#include "sw/cli/file_claims.h"
#include "sw/explore/device_build.h"

namespace rc1000::cli {
namespace {

constexpr const char* kDeviceExamples = R"(Examples:
  rc1000 device registers crc32.rdl --out crc32_regs.h
  rc1000 device build crc32.cpp --out crc32.so

The sources are in share/rc1000/examples/device. Name the library in the setting pci.devices.
It is native code: load only what you would run.)";

void write_file(const std::string& path, const std::function<std::string()>& contents) {
  Output output("--out", path);
  output.write(contents());
  output.finish();
  output.commit();
}

class DeviceBuildCommand {
 public:
  explicit DeviceBuildCommand(CLI::App& command) {
    command
        .add_option("SOURCE", sources_, "C++ files, and any objects or libraries that they need")
        ->type_name("");
    add_option(command, "--out", out_, "FILE", "The shared library. The device is named after it");
    add_option(command, "-I,--include", includes_, "FOLDER", "Search here for included files too");
    add_option(command, "-D,--define", defines_, "NAME[=VALUE]", "Define a macro");
    command.footer(kDeviceExamples);
  }

  Exit run() const {
    if (sources_.empty()) throw bad_input("name at least one C++ source file");
    if (!out_ || out_ == "-") throw bad_input("--out must name the library to make");
    for (const std::string& source : sources_) {
      if (!source.ends_with(".rdl")) continue;
      throw bad_input(
          "{} is SystemRDL; make a header of it with `rc1000 device registers`, and include that",
          source);
    }
    FileClaims files;
    files.read("a source", sources_);
    files.claim("--out", out_);
    const explore::DeviceRequest request{
        {sources_.begin(), sources_.end()}, {includes_.begin(), includes_.end()}, defines_};
    write_file(*out_, [&] { return explore::build_device(request, console()); });
    print_result(fmt::format("Built {}. Add it to the machine with the setting {}\n",
                             printable(shell_word(*out_)),
                             printable(shell_word("pci.devices=" + *out_))));
    return Exit::kSuccess;
  }

 private:
  std::vector<std::string> sources_;
  std::vector<std::string> includes_;
  std::vector<std::string> defines_;
  OptionalText out_;
};

class DeviceRegistersCommand {
 public:
  explicit DeviceRegistersCommand(CLI::App& command) {
    command.add_option("FILE", source_, "A SystemRDL file. Its last addrmap describes one BAR")
        ->type_name("");
    add_option(command, "--out", out_, "FILE", "The C header (default: standard output)");
    command.footer(kDeviceExamples);
  }

  Exit run() const {
    if (!source_) throw bad_input("name a SystemRDL file");
    FileClaims files;
    files.read("the source", source_);
    files.claim("--out", out_);
    write_file(out_.value_or("-"),
               [this] { return explore::register_header(*source_, console()); });
    return Exit::kSuccess;
  }

 private:
  OptionalText source_;
  OptionalText out_;
};

const Registration kDeviceCommands(75, [](Commands& commands) {
  CLI::App& device = commands.add_group("device", "Make a PCI device of your own");
  device.footer(kDeviceExamples);
  commands.add_to<DeviceBuildCommand>(device, "build", "Make a device library from SystemC");
  commands.add_to<DeviceRegistersCommand>(device, "registers", "Make a C header from SystemRDL");
});

}  // namespace
}  // namespace rc1000::cli
