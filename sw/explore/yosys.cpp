#include "sw/explore/yosys.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <map>

#include "base/descriptor.h"
#include "base/error.h"
#include "base/files.h"
#include "base/process.h"
#include "base/process_pool.h"
#include "base/text.h"

namespace rc1000::explore {
namespace {

constexpr Family kFamilies[] = {{"virtex-e", "Virtex-E", "xcve", 4, 4},
                                {"virtex-ii", "Virtex-II", "xc2v", 4, 18},
                                {"7-series", "7-series", "xc7", 6, 18}};

// Everything is flattened but what is marked keep_hierarchy. There are no pads, and multipliers are
// made of LUTs, as on the board's part.
// synth_xilinx defines cells such as BUFG and FDRE, and fails if the design has a module of the
// same name. So modules whose names start with a capital letter are flattened and removed first.
constexpr const char* kYosysScript =
    "hierarchy -check -top rc1000_fpga; "
    "flatten t:[ABCDEFGHIJKLMNOPQRSTUVWXYZ]*; hierarchy -top rc1000_fpga; "
    "synth_xilinx -family {} -top rc1000_fpga -flatten -noiopad -noclkbuf -nodsp; "
    "opt_clean -purge; setattr -unset src; json -compat-int -o {}netlist.json";
constexpr std::string_view kFlatSource = "design.sv";

// Preprocessed Verilog for Yosys, which does not accept `line directives. They are blanked, and the
// original file and line number of each line are stored for error messages.
class FlatSource {
 public:
  explicit FlatSource(const char* verilog) {
    std::string file;
    std::uint64_t number = 0;
    for (std::string& line : split_lines(verilog)) {
      origins_.push_back(fmt::format("{}:{}", file, number));
      if (line.starts_with("`line ")) {
        number = std::strtoull(line.c_str() + line.find(' '), nullptr, 10) - 1;
        const std::size_t start = line.find_last_of("/\"", line.rfind('"') - 1) + 1;
        file = line.substr(start, line.rfind('"') - start);
        line.clear();
      }
      text += line + "\n";
      ++number;
    }
  }

  // Returns Yosys's first error, with its file and line number in the user's source.
  std::string error_in(const std::string& log) const {
    const std::size_t error = log.find("ERROR: ");
    if (error == std::string::npos) return "it ended without a reason";
    const std::size_t start = log.rfind('\n', error) + 1;
    std::string reason = log.substr(error + 7, log.find('\n', error) - error - 7);
    const std::size_t place = log.find(fmt::format("{}:", kFlatSource), start);
    const std::uint64_t line =
        place < error ? std::strtoull(&log[place + kFlatSource.size() + 1], nullptr, 10) : 0;
    return line >= 1 && line <= origins_.size() ? origins_[line - 1] + ": " + reason : reason;
  }

  std::string text;

 private:
  std::vector<std::string> origins_;
};

}  // namespace

std::span<const Family> families() {
  return kFamilies;
}

std::vector<std::vector<Part>> synthesise(std::span<const rc1000_design* const> designs,
                                          const Family& family) {
  for (const rc1000_design* design : designs) {
    if (design->verilog != nullptr && *design->verilog != '\0') continue;
    throw bad_input(
        "the design {} carries no Verilog; build it again, from sources that also "
        "preprocess with SYNTHESIS defined",
        design->name);
  }
  if (!is_on_path("yosys")) {
    throw run_failed("to estimate a design's area, install the package yosys");
  }
  ProcessPool pool;
  // Yosys's ABC fails on a path with a space in it, so it gets the folder through /proc.
  const Descriptor folder(open(pool.folder().c_str(), O_DIRECTORY | O_CLOEXEC));
  const std::string alias = folder.path();
  const auto file = [&pool](std::size_t number, const char* name) {
    return pool.folder() / fmt::format("{}.{}", number, name);
  };

  std::vector<std::vector<Part>> parts(designs.size());
  std::map<pid_t, std::size_t> running;
  for (std::size_t next = 0; next < designs.size() || !running.empty();) {
    if (next < designs.size() && running.size() < usable_cores()) {
      pool.write(fmt::format("{}.{}", next, kFlatSource), FlatSource(designs[next]->verilog).text);
      const std::string prefix = fmt::format("{}/{}.", alias, next);
      running[pool.start(
          {"env", "TMPDIR=" + alias, "yosys", "-q", "-f", "verilog -sv -defer", "-p",
           fmt::format(kYosysScript, family.yosys_name, prefix), prefix + std::string(kFlatSource)},
          file(next, "log"), file(next, "log"))] = next;
      ++next;
    } else if (const auto ended = pool.wait(std::chrono::seconds(1))) {
      const std::size_t number = running.extract(ended->pid).mapped();
      const rc1000_design& design = *designs[number];
      if (!ended->succeeded()) {
        throw run_failed("Yosys cannot synthesise the design {}: {}", design.name,
                         FlatSource(design.verilog).error_in(read_file(file(number, "log"))));
      }
      parts[number] = parts_of_netlist(read_file(file(number, "netlist.json")), family.lut_inputs);
    }
  }
  return parts;
}

}  // namespace rc1000::explore
