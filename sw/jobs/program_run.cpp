#include "sw/jobs/program_run.h"

#include <fmt/format.h>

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

void check_program(const std::string& program, const platform::Settings& settings) {
  if (settings.is_set("fpga.design")) platform::open_design(settings.text("fpga.design"));
  const bool is_path = program.find('/') != std::string::npos;
  const bool is_a_file = access(program.c_str(), X_OK) == 0 && !fs::is_directory(program);
  if (is_path ? is_a_file : is_on_path(program)) return;
  throw bad_input("{} is not a program that can be run{}", program,
                  is_a_file ? "; write ./" + program : "");
}

std::vector<std::string> assignments_of(const platform::Settings& settings) {
  std::vector<std::string> assignments;
  for (const SettingValue& setting : platform::setting_values(settings)) {
    if (setting.chosen) assignments.push_back(setting.key + "=" + portable_value(setting));
  }
  return assignments;
}

// A file's time comes from a coarser clock.
fs::file_time_type start_of_recording() {
  return fs::file_time_type::clock::now() - std::chrono::milliseconds(10);
}

std::vector<std::string> drop_unwritten(platform::RecordingRequest& recording,
                                        fs::file_time_type start) {
  std::vector<std::string> names;
  for (std::optional<std::string>* file : {&recording.trace, &recording.wave}) {
    if (std::error_code missing; !*file || fs::last_write_time(**file, missing) >= start) continue;
    names.push_back(**file);
    file->reset();
  }
  return names;
}

void export_libraries() {
  // The two variables are those of the ocl-icd and Khronos loaders.
  const fs::path libraries = platform::library_folder();
  set_environment("OCL_ICD_VENDORS", libraries / "rc1000/opencl.so");
  set_environment("OCL_ICD_FILENAMES", libraries / "rc1000/opencl.so");
  set_environment("RC1000_PREFIX", fs::canonical("/proc/self/exe").parent_path().parent_path());
  append_to_environment("PYTHONPATH", ':',
                        (libraries / RC1000_LIB_TO_DATA / "rc1000/python").lexically_normal());
}

ProgramOutcome run_program(std::vector<std::string> command, const platform::Settings& settings,
                           const platform::RecordingRequest& recording) {
  check_program(command.front(), settings);
  append_to_environment("RC1000_SET", ',', assignment_list(assignments_of(settings)));
  if (recording.trace) set_environment("RC1000_TRACE", fs::absolute(*recording.trace));
  if (recording.wave) set_environment("RC1000_WAVE", fs::absolute(*recording.wave));
  export_libraries();
  const Descriptor errors = memory_file();
  const std::string error_file = errors.path();
  set_environment(platform::kErrorFileVariable, error_file);

  const int status = run_in_foreground(std::move(command));
  return {shell_status(status), !read_file(error_file).empty()};
}

}  // namespace rc1000::jobs
