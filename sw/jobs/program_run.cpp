#include "sw/jobs/program_run.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <filesystem>

#include "base/files.h"
#include "base/process.h"
#include "platform/machine/design_catalog.h"
#include "platform/machine/installation.h"
#include "platform/machine/program_settings.h"

namespace rc1000::jobs {
namespace {

namespace fs = std::filesystem;

void set_environment(const char* name, const std::string& value) {
  setenv(name, value.c_str(), 1);
}

void append_to_environment(const char* name, char separator, const std::string& value) {
  const char* earlier = std::getenv(name);
  if (!value.empty())
    set_environment(name,
                    earlier != nullptr && *earlier != '\0' ? earlier + (separator + value) : value);
}

// Paths become absolute, because the program may change its working folder.
std::string portable_value(const SettingValue& setting) {
  const bool is_path = setting.key == "fpga.design"
                           ? platform::is_design_path(setting.value)
                           : setting.key == "fpga.coverage" && !setting.value.empty();
  if (is_path) return fs::absolute(setting.value);
  if (setting.key != "pci.devices") return setting.value;
  std::vector<std::string> paths = platform::paths_in(setting.value);
  for (std::string& path : paths) path = fs::absolute(path);
  return fmt::format("{}", fmt::join(paths, ":"));
}

}  // namespace

ProgramOutcome run_program(std::vector<std::string> command, const platform::Settings& settings,
                           const platform::RecordingRequest& recording) {
  if (settings.is_set("fpga.design")) platform::open_design(settings.text("fpga.design"));
  const bool is_path = command.front().find('/') != std::string::npos;
  if (is_path ? access(command.front().c_str(), X_OK) != 0 : !is_on_path(command.front())) {
    throw bad_input("{} is not a program that can be run{}", command.front(),
                    !is_path && access(command.front().c_str(), X_OK) == 0
                        ? "; write ./" + command.front()
                        : "");
  }
  std::vector<std::string> assignments;
  for (const SettingValue& setting : platform::setting_values(settings)) {
    if (setting.chosen) assignments.push_back(setting.key + "=" + portable_value(setting));
  }
  append_to_environment("RC1000_SET", ',', assignment_list(assignments));
  if (recording.trace) set_environment("RC1000_TRACE", fs::absolute(*recording.trace));
  if (recording.wave) set_environment("RC1000_WAVE", fs::absolute(*recording.wave));

  // The two variables are those of the ocl-icd and Khronos loaders.
  const fs::path libraries = platform::library_folder();
  set_environment("OCL_ICD_VENDORS", libraries / "rc1000/opencl.so");
  set_environment("OCL_ICD_FILENAMES", libraries / "rc1000/opencl.so");
  set_environment("RC1000_PREFIX", fs::canonical("/proc/self/exe").parent_path().parent_path());
  append_to_environment("PYTHONPATH", ':',
                        (libraries / RC1000_LIB_TO_DATA / "rc1000/python").lexically_normal());
  const Descriptor errors = memory_file();
  const std::string error_file = fmt::format("/proc/{}/fd/{}", getpid(), errors.number());
  set_environment(platform::kErrorFileVariable, error_file);

  const int status = run_in_foreground(std::move(command));
  constexpr int kSignalStatus = 128;
  return {WIFSIGNALED(status) ? kSignalStatus + WTERMSIG(status) : WEXITSTATUS(status),
          !read_file(error_file).empty()};
}

}  // namespace rc1000::jobs
