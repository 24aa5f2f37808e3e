// `rc1000 exec`: runs a user's program on the simulated machine.
#include "sw/cli/console.h"
#include "sw/cli/option_groups.h"
#include "sw/cli/result.h"
#include "sw/jobs/program_run.h"

namespace rc1000::cli {
namespace {

constexpr const char* kExecExamples = R"(Examples:
  rc1000 exec --set gpu.profile=gtx560ti -- clinfo --list
The program may use OpenCL, the host API, PP1000 or Python. The simulated GPU is its only OpenCL
platform. The exit status is the program's, but 1 instead of 0 if an error was reported.)";

class ExecCommand {
 public:
  explicit ExecCommand(CLI::App& command) {
    command.add_option("PROGRAM", command_, "The program and its arguments, after --")
        ->type_name("");
    settings_.add_fidelity_to(command);
    settings_.add_to(command);
    recording_.add_to(command);
    command.positionals_at_end();
    command.footer(kExecExamples);
  }

  Exit run() const {
    if (command_.empty()) throw bad_input("exec needs a program, as in `rc1000 exec -- ./driver`");
    platform::Settings settings = settings_.parse();
    recording_.apply_to(settings);
    FileClaims files = settings_.files(settings);
    files.read("the program", command_.front());
    recording_.claim(files);
    platform::RecordingRequest recording = recording_.request("exec", {}, {});

    const auto start = jobs::start_of_recording();
    const jobs::ProgramOutcome outcome = jobs::run_program(command_, settings, recording);
    for (const std::string& file : jobs::drop_unwritten(recording, start)) {
      print_message(fmt::format(
          "warning: {} was not written, because the program opened no machine with it", file));
    }
    print_result(how_to_open(recording), stderr);
    return outcome.status == 0 && outcome.has_errors ? Exit::kRunFailed
                                                     : static_cast<Exit>(outcome.status);
  }

 private:
  std::vector<std::string> command_;
  SettingOptions settings_;
  RecordingOptions recording_;
};

const Registration kExecCommand(15, [](Commands& commands) {
  commands.add<ExecCommand>("exec", "Run your own program: OpenCL, the host API, PP1000 or Python");
});

}  // namespace
}  // namespace rc1000::cli
