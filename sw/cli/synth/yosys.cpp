#include "sw/cli/synth/yosys.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <sstream>

#include "platform/settings/text.h"
#include "sw/cli/descriptor.h"
#include "sw/cli/failure.h"
#include "sw/cli/workshop.h"

namespace rc1000::cli {
namespace {

constexpr Family kFamilies[] = {{"virtex-e", "Virtex-E", "xcve", 4, 4},
                                {"virtex-ii", "Virtex-II", "xc2v", 4, 18},
                                {"7-series", "7-series", "xc7", 6, 18}};

// Everything is flattened but what is marked keep_hierarchy. There are no pads, and multipliers are
// made of LUTs, as on the board's part.
constexpr const char* kYosysScript =
    "hierarchy -check -top rc1000_fpga; "
    "synth_xilinx -family {} -top rc1000_fpga -flatten -noiopad -noclkbuf -nodsp; "
    "opt_clean -purge; setattr -unset src; json -compat-int -o {}/netlist.json";
constexpr std::string_view kFlatSource = "design.sv";

// Yosys takes no `line directive. So those are blanked, and each line's origin is kept beside it.
class FlatSource {
 public:
  explicit FlatSource(const char* verilog) {
    std::istringstream lines(verilog);
    std::string file;
    std::uint64_t number = 0;
    for (std::string line; std::getline(lines, line); ++number) {
      origins_.push_back(fmt::format("{}:{}", file, number));
      if (line.starts_with("`line ")) {
        number = std::strtoull(line.c_str() + line.find(' '), nullptr, 10) - 1;
        const std::size_t start = line.find_last_of("/\"", line.rfind('"') - 1) + 1;
        file = line.substr(start, line.rfind('"') - start);
        line.clear();
      }
      text += line + "\n";
    }
  }

  // Yosys's first error, with the place in the user's own file.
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

const Family& read_family(const std::optional<std::string>& typed) {
  if (!typed) return kFamilies[0];
  const std::string name = platform::lowered(platform::trimmed(*typed));
  std::vector<std::string> known;
  for (const Family& family : kFamilies) {
    if (name == family.name || name == family.yosys_name) return family;
    known.emplace_back(family.name);
  }
  throw Failure(Exit::kBadInput, "there is no family called \"{}\"; choose {}", *typed,
                platform::alternatives(known));
}

std::vector<Part> synthesise(const rc1000_design& design, const Family& family) {
  if (design.verilog == nullptr || *design.verilog == '\0') {
    throw Failure(Exit::kBadInput,
                  "the design {} carries no Verilog; build it again, from sources that also "
                  "preprocess with SYNTHESIS defined",
                  design.name);
  }
  if (!is_on_path("yosys")) {
    throw Failure(Exit::kRunFailed, "to estimate a design's area, install the package yosys");
  }
  Workshop workshop;
  const FlatSource source(design.verilog);
  workshop.write(std::string(kFlatSource), source.text);
  // Yosys's ABC fails on a path with a space in it, so the folder goes by another name.
  const Descriptor folder(open(workshop.folder().c_str(), O_DIRECTORY | O_CLOEXEC));
  const std::string alias = fmt::format("/proc/{}/fd/{}", getpid(), folder.number());
  if (!workshop.run({"env", "TMPDIR=" + alias, "yosys", "-q", "-f", "verilog -sv -defer", "-p",
                     fmt::format(kYosysScript, family.yosys_name, alias),
                     fmt::format("{}/{}", alias, kFlatSource)})) {
    throw Failure(Exit::kRunFailed, "Yosys cannot synthesise the design {}: {}", design.name,
                  source.error_in(contents_of(workshop.log())));
  }
  return parts_of_netlist(contents_of(workshop.folder() / "netlist.json"), family.lut_inputs);
}

}  // namespace rc1000::cli
