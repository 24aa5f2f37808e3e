#include "sw/explore/device_build.h"

#include <sys/wait.h>

#include <cstdlib>

#include "base/error.h"
#include "base/files.h"
#include "base/process_pool.h"
#include "base/quoting.h"
#include "base/text.h"
#include "platform/machine/installation.h"

namespace rc1000::explore {
namespace {

// Checks that the source is a readable file, and returns its path. A leading "-" or "@" gets "./",
// so that a tool does not read the path as an option.
std::string readable_source(const std::filesystem::path& source) {
  check_readable_file("the source", source);
  const std::string name = source.string();
  return name.starts_with('-') || name.starts_with('@') ? "./" + name : name;
}

struct ToolResult {
  int exit_status;
  std::string output;
};

// The tool's standard error goes to the observer.
ToolResult run_tool(ProcessPool& pool, std::vector<std::string> command, Observer& observer) {
  const std::filesystem::path output = pool.folder() / "output";
  pool.start(std::move(command), output, pool.log());
  std::optional<ProcessPool::Ended> ended;
  while (!ended) ended = pool.wait(std::chrono::seconds(1));
  for (const std::string& line : split_lines(read_file(pool.log())))
    observer.log(printable(line) + "\n");
  return {WIFEXITED(ended->status) ? WEXITSTATUS(ended->status) : -1, read_file(output)};
}

// pkg-config separates its words with spaces, and escapes special characters with a backslash.
std::vector<std::string> words_of(std::string_view flags) {
  std::vector<std::string> words(1);
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (flags[i] == ' ' || flags[i] == '\n') {
      words.emplace_back();
    } else {
      words.back() += flags[i] == '\\' && i + 1 < flags.size() ? flags[++i] : flags[i];
    }
  }
  std::erase(words, "");
  return words;
}

}  // namespace

std::string build_device(const DeviceRequest& request, Observer& observer) {
  const char* chosen = std::getenv("CXX");
  std::vector<std::string> command =
      words_of(chosen != nullptr && *chosen != '\0' ? chosen : "c++");
  command.insert(command.end(),
                 {"-std=c++17", "-O2", "-g", "-Wall", "-shared", "-fPIC", "-Wl,--no-undefined"});
  for (const auto& folder : request.include_folders) command.push_back("-I" + folder.string());
  for (const std::string& define : request.defines) command.push_back("-D" + define);
  for (const auto& source : request.sources) command.push_back(readable_source(source));

  ProcessPool pool;
  const ToolResult flags = run_tool(pool,
                                    {"pkg-config", "--cflags", "--libs",
                                     platform::library_folder() / "pkgconfig/rc1000-device.pc"},
                                    observer);
  if (flags.exit_status != 0)
    throw run_failed("to build a device, install the package libsystemc-dev");
  for (std::string& flag : words_of(flags.output)) command.push_back(std::move(flag));

  const std::filesystem::path library = pool.folder() / "device.so";
  command.insert(command.end(), {"-o", library});
  if (run_tool(pool, command, observer).exit_status == 0) return read_file(library);
  throw bad_input("the device has the errors above, and was not built");
}

std::string register_header(const std::filesystem::path& description, Observer& observer) {
  constexpr int kInvalidDescription = 2;
  const std::string source = readable_source(description);
  const std::filesystem::path package = platform::library_folder() / "cmake/rc1000";
  const char* path = std::getenv("PYTHONPATH");
  ProcessPool pool;
  const ToolResult header =
      run_tool(pool,
               {"env",
                fmt::format("PYTHONPATH={}{}{}", package.string(), path != nullptr ? ":" : "",
                            path != nullptr ? path : ""),
                "python3", "-B", "-P", "-X", "utf8", "-m", "rc1000_registers", source},
               observer);
  if (header.exit_status == 0) return header.output;
  if (header.exit_status == kInvalidDescription) throw bad_input("{} has the errors above", source);
  throw run_failed("the SystemRDL compiler could not be run; its message is above");
}

}  // namespace rc1000::explore
