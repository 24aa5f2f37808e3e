#include "sw/explore/design_build.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/process.h"
#include "base/process_pool.h"
#include "base/quoting.h"
#include "base/text.h"
#include "platform/machine/design_catalog.h"
#include "platform/machine/installation.h"
#include "sw/fastaes/cipher.h"

namespace rc1000::explore {
namespace {

namespace fs = std::filesystem;

constexpr const char* kProject = R"(cmake_minimum_required(VERSION 3.25)
project(design CXX)
find_package(rc1000 REQUIRED)
)";

void check_tools() {
  const auto is_set = [](const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value != '\0';
  };
  std::vector<std::string> packages;
  if (!is_on_path("verilator") && !is_set("VERILATOR_ROOT")) packages.emplace_back("verilator");
  if (!is_on_path("cmake")) packages.emplace_back("cmake");
  if (!is_on_path("c++") && !is_set("CXX")) packages.emplace_back("g++");
  if (!is_on_path("make") && !is_on_path("ninja")) packages.emplace_back("make");
  if (packages.empty()) return;
  throw run_failed("to build a design, install the packages: {}", fmt::join(packages, " "));
}

// Quotes any text as one CMake bracket argument.
std::string bracketed(std::string_view text) {
  std::string fence;
  while (fmt::format("{}]", text).find("]" + fence + "]") != std::string::npos) fence += '=';
  return fmt::format("[{0}[{1}]{0}]", fence, text);
}

// CMake and make give meanings to many characters in a path. So the project reaches each of the
// user's folders through a symbolic link with a plain name.
std::string folder_link(std::size_t number) {
  return fmt::format("sources{}", number);
}

class CmakeProject {
 public:
  explicit CmakeProject(const DesignRequest& request) : call_("rc1000_add_design(" + request.name) {
    add_text("TOP", request.top);
    for (const fs::path& source : request.sources) add_source(source);
    for (const fs::path& folder : request.include_folders)
      add("INCLUDE_DIRECTORIES", link_to(folder));
    for (const auto& [name, value] : request.defines)
      add("DEFINES", fmt::format("{}={}", name, value));
    for (const auto& [name, value] : request.parameters)
      add("PARAMETERS", fmt::format("{}={}", name, value));
    // A $readmem file is searched for in the user's working directory first.
    call_.insert(0, fmt::format("set(_rc1000_working_directory {})\n", link_to("")));
    if (request.uses_shipped_rtl) call_ += "\n  SHIPPED_RTL";
    if (request.cipher) add("CIPHER", fastaes::cipher_numbered(*request.cipher).name);
    for (const unsigned bits : request.key_bits) add("KEY_BITS", std::to_string(bits));
    if (request.rated_clock_hz) add("RATED_CLOCK_HZ", std::to_string(*request.rated_clock_hz));
    if (!request.description.empty()) add_text("DESCRIPTION", request.description);
    call_ += ")\n";
  }

  // The folder paths as the user gave them. Element N is the target of the symlink sourcesN.
  const std::vector<fs::path>& folders() const { return folders_; }

  void write(const ProcessPool& pool) const {
    for (std::size_t number = 0; number < folders_.size(); ++number) {
      fs::create_directory_symlink(fs::absolute(folders_[number] / "."),
                                   pool.folder() / folder_link(number));
    }
    pool.write("CMakeLists.txt", kProject + call_);
  }

 private:
  void add(std::string_view keyword, std::string_view value) {
    call_ += fmt::format("\n  {} {}", keyword, bracketed(value));
  }

  // Appends a space, so that CMake does not read a value such as "TOP" as a keyword.
  // rc1000_add_design() strips the space.
  void add_text(std::string_view keyword, const std::string& text) { add(keyword, text + " "); }

  void add_source(const fs::path& source) {
    check_readable_file("the source", source);
    check_cmake_value("the name of the source", source.filename());
    add("SOURCES", link_to(source.parent_path()) + "/" + source.filename().string());
  }

  std::string link_to(const fs::path& folder) {
    if (std::ranges::find(folders_, folder) == folders_.end()) folders_.push_back(folder);
    return folder_link(std::ranges::find(folders_, folder) - folders_.begin());
  }

  std::string call_;
  std::vector<fs::path> folders_;
};

// Logs a tool's output, with the user's own names for the folders.
void log_tool_output(std::string text, const fs::path& project,
                     const std::vector<fs::path>& folders, Observer& observer) {
  for (std::size_t number = 0; number < folders.size(); ++number) {
    const std::string link = project / folder_link(number) / "";
    const std::string typed = folders[number] / "";
    for (std::size_t at = 0; (at = text.find(link, at)) != std::string::npos; at += typed.size()) {
      text.replace(at, link.size(), typed);
    }
  }
  for (std::string& line : split_lines(text)) {
    if (line.starts_with("%Error: Exiting due to")) continue;
    if (line.ends_with('\r')) line.pop_back();
    std::ranges::replace(line, '\t', ' ');
    observer.log(printable(line) + "\n");
  }
}

}  // namespace

void check_cmake_value(std::string_view label, const std::string& text) {
  const std::size_t place = text.find_first_of(";[]\\\r\n");
  if (place == std::string::npos) return;
  throw bad_input("{} \"{}\" holds a {}, which the build tools cannot take", label, text,
                  text[place]);
}

std::string build_design(const DesignRequest& request, Observer& observer) {
  const CmakeProject cmake(request);
  check_tools();
  const fs::path package = platform::library_folder() / "cmake/rc1000";
  if (std::error_code ignored; !fs::exists(package / "rc1000Config.cmake", ignored)) {
    throw run_failed("{} is missing; install rc1000 again", package.string());
  }
  ProcessPool pool;
  const fs::path& project = pool.folder();
  const fs::path binaries = project / "build";
  cmake.write(pool);
  // The two VERILATOR_*CFLAGS lists are unused. They are set to empty because Verilator's CMake
  // package would otherwise spend time testing each compiler flag.
  const bool built =
      pool.run({"cmake", "-S", project, "-B", binaries, "-Drc1000_DIR=" + package.string(),
                "-DCMAKE_BUILD_TYPE=", "-DVERILATOR_CFLAGS=", "-DVERILATOR_MT_CFLAGS=", "-G",
                is_on_path("make") ? "Unix Makefiles" : "Ninja"}) &&
      pool.run({"cmake", "--build", binaries, "--parallel", std::to_string(usable_cores())});

  const std::string messages =
      read_file(binaries / ("design_" + request.name + ".verilated/messages.txt"));
  log_tool_output(messages, project, cmake.folders(), observer);
  if (built) return read_file(binaries / (request.name + ".so"));
  if (messages.find("%Error") != std::string::npos) {
    throw bad_input("the design {} has the errors above, and was not built", request.name);
  }
  log_tool_output(read_file(pool.log()), project, cmake.folders(), observer);
  throw run_failed("the design {} could not be compiled; the tools' output is above", request.name);
}

}  // namespace rc1000::explore
