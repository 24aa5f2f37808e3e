// `design build`: a CMake project of one rc1000_add_design() call, built in a temporary folder.
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "base/quoting.h"
#include "platform/machine/design_catalog.h"
#include "platform/machine/installation.h"
#include "sw/cli/commands.h"
#include "sw/cli/console.h"
#include "sw/cli/design/design_request.h"
#include "sw/cli/files.h"
#include "sw/cli/output.h"
#include "sw/cli/programs.h"
#include "sw/cli/workshop.h"

namespace rc1000::cli {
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
  throw Failure(Exit::kRunFailed, "to build a design, install the packages: {}",
                fmt::join(packages, " "));
}

void lay_out_project(const Workshop& workshop, const DesignRequest& request) {
  for (std::size_t number = 0; number < request.folders.size(); ++number) {
    fs::create_directory_symlink(fs::absolute(request.folders[number] / "."),
                                 workshop.folder() / folder_link(number));
  }
  workshop.write("CMakeLists.txt", kProject + request.call);
}

// Passes on what a tool has said, with the user's own names for the folders.
void relay(std::string text, const fs::path& project, const DesignRequest& request) {
  for (std::size_t number = 0; number < request.folders.size(); ++number) {
    const std::string link = project / folder_link(number) / "";
    const std::string typed = request.folders[number] / "";
    for (std::size_t at = 0; (at = text.find(link, at)) != std::string::npos; at += typed.size()) {
      text.replace(at, link.size(), typed);
    }
  }
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("%Error: Exiting due to")) continue;
    if (line.ends_with('\r')) line.pop_back();
    std::ranges::replace(line, '\t', ' ');
    print_result(printable(line) + "\n", stderr);
  }
}

// The design file's bytes.
std::string build(const DesignRequest& request) {
  const fs::path package = platform::library_folder() / "cmake/rc1000";
  if (std::error_code ignored; !fs::exists(package / "rc1000Config.cmake", ignored)) {
    throw Failure(Exit::kRunFailed, "{} is missing; install rc1000 again", package.string());
  }
  Workshop workshop;
  const fs::path& project = workshop.folder();
  const fs::path binaries = project / "build";
  lay_out_project(workshop, request);
  // Without the two lists of flags, which we do not use, Verilator's package would try each flag.
  const bool built =
      workshop.run({"cmake", "-S", project, "-B", binaries, "-Drc1000_DIR=" + package.string(),
                    "-DCMAKE_BUILD_TYPE=", "-DVERILATOR_CFLAGS=", "-DVERILATOR_MT_CFLAGS=", "-G",
                    is_on_path("make") ? "Unix Makefiles" : "Ninja"}) &&
      workshop.run({"cmake", "--build", binaries, "--parallel", std::to_string(usable_cores())});

  const std::string messages =
      contents_of(binaries / ("design_" + request.name + ".verilated/messages.txt"));
  relay(messages, project, request);
  if (built) return contents_of(binaries / (request.name + ".so"));
  if (messages.find("%Error") != std::string::npos) {
    throw Failure(Exit::kBadInput, "the design {} has the errors above, and was not built",
                  request.name);
  }
  relay(contents_of(workshop.log()), project, request);
  throw Failure(Exit::kRunFailed, "the design {} could not be compiled; the tools' output is above",
                request.name);
}

}  // namespace

Exit build_design(const Options& options) {
  const DesignRequest request = read_design_request(options);
  const std::string out = options.out.value_or("");
  Output output("--out", out);
  check_tools();
  output.write(build(request));
  output.finish();
  output.commit();
  if (std::error_code ignored; !fs::is_regular_file(out, ignored)) return Exit::kSuccess;

  const std::string path = platform::is_design_path(out) && out[0] != '-' ? out : "./" + out;
  const auto design = platform::open_design(path);
  const std::string word = printable(shell_word(path));
  if (design->kind == RC1000_DESIGN_BOARD) {
    print_result(
        fmt::format("Built {}, a board design. Load it with rc1000_load_design().\n", word));
  } else {
    print_result(fmt::format("Built {0}, a datapath of {1} lane{2}. Try: rc1000 run --design {0}\n",
                             word, design->lanes, design->lanes == 1 ? "" : "s"));
  }
  return Exit::kSuccess;
}

}  // namespace rc1000::cli
