// `designs`: the properties that each design declares and, with --measure, the cycles that its RTL
// takes.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/table.h"
#include "platform/machine/design_catalog.h"
#include "platform/settings/quantity.h"
#include "sw/cli/commands.h"
#include "sw/cli/console.h"
#include "sw/fastaes/cipher.h"
#include "sw/jobs/core_timing.h"

namespace rc1000::cli {
namespace {

constexpr const char* kMeasuresExplained =
    "\nCycles of one lane of the bare RTL, with a 128-bit key. The interval is from block to "
    "block,\nthe latency from a block in to that block out, and the set-up from a key in to the "
    "first block in.\n";

nlohmann::ordered_json design_json(const rc1000_design& design) {
  return {{"name", design.name},
          {"kind", design.kind == RC1000_DESIGN_BOARD ? "board"
                   : design.kind == RC1000_DESIGN_BUS ? "bus"
                                                      : "datapath"},
          {"cipher", fastaes::cipher_numbered(design.cipher).name},
          {"lanes", design.lanes},
          {"key_bits", platform::key_bits(design)},
          {"rated_clock_hz", design.rated_clock_hz},
          {"description", design.description}};
}

std::vector<std::string> cells_of(const rc1000_design& design, const nlohmann::ordered_json& json) {
  const std::vector<unsigned> bits = platform::key_bits(design);
  return {design.name,
          json["kind"],
          json["cipher"],
          design.kind != RC1000_DESIGN_DATAPATH ? "-" : std::to_string(design.lanes),
          bits.empty() ? "-" : fmt::format("{}", fmt::join(bits, ", ")),
          platform::format_quantity(design.rated_clock_hz, platform::Dimension::kFrequency)};
}

void add_cycle_counts(const rc1000_design& design, nlohmann::ordered_json& json,
                      std::vector<std::string>& cells) {
  const auto add = [&](const char* field, std::optional<double> cycles) {
    json[field] = nullptr;
    cells.push_back(cycles ? fmt::format("{:.6g}", *cycles) : "-");
    if (!cycles) return;
    const auto whole = static_cast<std::uint64_t>(*cycles);
    json[field] = static_cast<double>(whole) == *cycles ? nlohmann::ordered_json(whole)
                                                        : nlohmann::ordered_json(*cycles);
  };
  const auto timing =
      jobs::can_be_timed(design) ? std::optional(jobs::time_core(design)) : std::nullopt;
  add("cycles_per_block", timing ? std::optional(timing->cycles_per_block) : std::nullopt);
  add("latency_cycles", timing ? std::optional(timing->latency_cycles) : std::nullopt);
  add("key_setup_cycles", timing ? timing->key_setup_cycles : std::nullopt);
}

class DesignsCommand {
 public:
  explicit DesignsCommand(CLI::App& command) {
    add_option(command, "--design", design_, "NAME|FILE", "Describe this one alone");
    command.add_flag("--measure", measures_, "Run each datapath, and count its cycles");
    add_json_flag(command, json_);
  }

  Exit run() const {
    Table table = {{"Design", "Kind", "Cipher", "Lanes", "Key bits", "Rated clock", "Description"}};
    if (measures_) {
      table[0].pop_back();
      table[0].insert(table[0].end(), {"Interval", "Latency", "Key set-up"});
    }
    nlohmann::ordered_json designs = nlohmann::ordered_json::array();
    for (const std::string& name : design_ ? std::vector{*design_} : platform::shipped_designs()) {
      const auto design = platform::open_design(name);
      nlohmann::ordered_json& json = designs.emplace_back(design_json(*design));
      std::vector<std::string>& cells = table.emplace_back(cells_of(*design, json));
      if (measures_) {
        add_cycle_counts(*design, json, cells);
      } else {
        cells.emplace_back(design->description);
      }
    }
    if (json_) {
      print_json({{"designs", designs}});
    } else {
      print_result(measures_ ? format_table(table, "llllllr") + kMeasuresExplained
                             : format_table(table));
    }
    return Exit::kSuccess;
  }

 private:
  OptionalText design_;
  bool measures_ = false;
  bool json_ = false;
};

const Registration kDesignsCommand(120, [](Commands& commands) {
  commands.add<DesignsCommand>("designs", "List the FPGA's designs");
});

}  // namespace

}  // namespace rc1000::cli
