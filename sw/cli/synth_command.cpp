// `synth`: a design's estimated area, whether it fits the board's FPGA, and what its paper gives.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/quoting.h"
#include "base/text.h"
#include "platform/machine/design_catalog.h"
#include "sw/cli/commands.h"
#include "sw/cli/console.h"
#include "sw/cli/option_values.h"
#include "sw/explore/area.h"
#include "sw/papers/figures_text.h"

namespace rc1000::cli {
namespace {

using explore::Part;

struct Estimate : explore::AreaEstimate {
  std::vector<std::pair<std::string, papers::Figure>> published;
};

const explore::Family& parse_family(const std::optional<std::string>& typed) {
  if (!typed) return explore::families()[0];
  const std::string name = lowered(trimmed(*typed));
  std::vector<std::string> known;
  for (const explore::Family& family : explore::families()) {
    if (name == family.yosys_name) return family;
    known.emplace_back(family.name);
  }
  return explore::families()[parse_choice("family", *typed, known)];
}

std::string fit_text(const Estimate& estimate) {
  const std::optional<bool> fits = estimate.fits;
  if (!fits) return "To learn whether it fits the board's XCV2000E, leave out --family.\n";
  std::vector<std::string> shares;
  for (const auto& [name, used, available] : explore::kXcv2000e) {
    const auto count = static_cast<double>(estimate.parts.front().*used);
    shares.push_back(fmt::format("{:.0f}% of its {} {}",
                                 100 * count / static_cast<double>(available), available, name));
  }
  return fmt::format("It {} the board's XCV2000E, by count: {}.\n", *fits ? "fits" : "does not fit",
                     fmt::join(shares, ", "));
}

std::string estimate_text(const Estimate& estimate) {
  Table table = {{"Module", "Copies", "LUTs", "Flip-flops", "Block RAMs", "LUTs deep"}};
  for (const Part& part : estimate.parts) {
    table.push_back({std::string(std::size_t{2} * part.level, ' ') + part.module,
                     std::to_string(part.copies), std::to_string(part.luts),
                     std::to_string(part.flip_flops), std::to_string(part.block_rams),
                     std::to_string(part.lut_depth)});
  }
  std::string text = fmt::format(
      "Estimates by Yosys for {} on a {}, with no placing or routing\n\n{}\n"
      "A row is one copy, with the rows inside it. A LUT has {} inputs, and a block RAM {} "
      "Kib.\n{}",
      printable(estimate.design), estimate.family.title, format_table(table, "lr"),
      estimate.family.lut_inputs, estimate.family.block_ram_kibits, fit_text(estimate));
  if (estimate.published.empty()) return text;

  table = {{"Paper", "Where", "Figure", "Published", "Unit"}};
  for (const auto& [paper, figure] : estimate.published) {
    table.push_back({paper, figure.table, figure.name,
                     papers::format_figure(figure.published, figure.published), figure.unit});
  }
  return text + "\n" + format_table(table, "lllrl") +
         "\nThose are of the authors' own sources and tools. A slice has 2 LUTs, or 4 from the "
         "Spartan-6 on.\n";
}

nlohmann::ordered_json counts_of(const Part& part) {
  return {{"luts", part.luts},
          {"flip_flops", part.flip_flops},
          {"block_rams", part.block_rams},
          {"lut_depth", part.lut_depth}};
}

nlohmann::ordered_json estimate_json(const Estimate& estimate) {
  using nlohmann::ordered_json;
  ordered_json json = {
      {"design", estimate.design}, {"family", estimate.family.name}, {"kind", "estimate"}};
  json.update(counts_of(estimate.own));
  const std::optional<bool> fits = estimate.fits;
  json["fits_xcv2000e"] = fits ? ordered_json(*fits) : ordered_json(nullptr);
  for (const Part& part : estimate.parts) {
    ordered_json row = {{"module", part.module}, {"level", part.level}, {"copies", part.copies}};
    row.update(counts_of(part));
    json["parts"].push_back(row);
  }
  json["published"] = ordered_json::array();
  for (const auto& [paper, figure] : estimate.published) {
    json["published"].push_back({{"paper", paper},
                                 {"table", figure.table},
                                 {"figure", figure.name},
                                 {"unit", figure.unit},
                                 {"published", figure.published}});
  }
  return json;
}

constexpr const char* kSynthExamples = R"(Examples:
  rc1000 synth aes-rf1-uf1-pp1b --family virtex-ii

The counts are estimates by Yosys, with no placing or routing. It takes from ten seconds to a minute.)";

class SynthCommand {
 public:
  explicit SynthCommand(CLI::App& command) {
    command.add_option("DESIGN", design_, "A shipped design's name, or a design file")
        ->type_name("");
    add_option(command, "--family", family_, "NAME", "virtex-e (default), virtex-ii or 7-series");
    add_json_flag(command, json_);
    command.footer(kSynthExamples);
  }

  Exit run() const {
    if (!design_) throw bad_input("name a design, as in `rc1000 synth aes`");
    const explore::Family& family = parse_family(family_);
    Estimate estimate{explore::estimate_area(*platform::open_design(*design_), family)};
    // A user's file may have the same name as a shipped design.
    if (!platform::is_design_path(*design_))
      estimate.published = papers::published_areas(estimate.design);
    json_ ? print_json(estimate_json(estimate)) : print_result(estimate_text(estimate));
    return Exit::kSuccess;
  }

 private:
  OptionalText design_;
  OptionalText family_;
  bool json_ = false;
};

const Registration kSynthCommand(80, [](Commands& commands) {
  commands.add<SynthCommand>("synth", "Estimate a design's area");
});

}  // namespace

}  // namespace rc1000::cli
