// `synth`: a design's estimated area, whether it fits the board's FPGA, and what its paper gives.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "platform/machine/design_catalog.h"
#include "sw/cli/commands.h"
#include "sw/cli/reproduce/figures.h"
#include "sw/cli/reproduce/figures_text.h"
#include "sw/cli/synth/yosys.h"

namespace rc1000::cli {
namespace {

// The XCV2000E has 19,200 slices, each of two LUTs and two flip-flops.
struct Capacity {
  const char* name;
  std::uint64_t Part::* used;
  std::uint64_t available;
};
constexpr Capacity kXcv2000e[] = {{"LUTs", &Part::luts, 38400},
                                  {"flip-flops", &Part::flip_flops, 38400},
                                  {"block RAMs", &Part::block_rams, 160}};

struct Estimate {
  const rc1000_design& design;
  const Family& family;
  std::vector<Part> parts;
  std::vector<std::pair<std::string, Figure>> published;

  // Without the RTL shell, if it is a datapath.
  const Part& own() const {
    return parts.at(design.kind == RC1000_DESIGN_DATAPATH && parts.size() > 1 ? 1 : 0);
  }

  // Only a Virtex-E's counts can tell.
  std::optional<bool> fits() const {
    if (&family != &read_family({})) return std::nullopt;
    return std::ranges::all_of(kXcv2000e, [this](const Capacity& capacity) {
      return parts.front().*capacity.used <= capacity.available;
    });
  }
};

std::string verdict_on_fit(const Estimate& estimate) {
  const std::optional<bool> fits = estimate.fits();
  if (!fits) return "To learn whether it fits the board's XCV2000E, leave out --family.\n";
  std::vector<std::string> shares;
  for (const auto& [name, used, available] : kXcv2000e) {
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
      printable(estimate.design.name), estimate.family.title, format_table(table, "lr"),
      estimate.family.lut_inputs, estimate.family.block_ram_kibits, verdict_on_fit(estimate));
  if (estimate.published.empty()) return text;

  table = {{"Paper", "Where", "Figure", "Published", "Unit"}};
  for (const auto& [paper, figure] : estimate.published) {
    table.push_back({paper, figure.table, figure.name,
                     format_figure(figure.published, figure.published), figure.unit});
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
      {"design", estimate.design.name}, {"family", estimate.family.name}, {"kind", "estimate"}};
  json.update(counts_of(estimate.own()));
  const std::optional<bool> fits = estimate.fits();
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

}  // namespace

Exit estimate_area(const Options& options) {
  if (!options.design) throw Failure(Exit::kBadInput, "name a design, as in `rc1000 synth aes`");
  const Family& family = read_family(options.family);
  const auto design = platform::open_design(*options.design);
  Estimate estimate{*design, family, synthesise(std::array{design.get()}, family).front()};
  // A user's file may have any name.
  if (!platform::is_design_path(*options.design))
    estimate.published = published_areas(design->name);
  options.json ? print_json(estimate_json(estimate)) : print_result(estimate_text(estimate));
  return Exit::kSuccess;
}

}  // namespace rc1000::cli
