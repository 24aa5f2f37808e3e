// `reproduce`: runs a paper's experiments, and sets its figures beside ours.
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "sw/cli/commands.h"
#include "sw/cli/conclusion.h"
#include "sw/cli/option_values.h"
#include "sw/cli/programs.h"
#include "sw/cli/reproduce/figures.h"
#include "sw/cli/reproduce/figures_text.h"
#include "sw/cli/shared_files.h"

namespace rc1000::cli {
namespace {

std::span<const Paper> papers_named(const std::optional<std::string>& typed) {
  if (!typed) return papers();
  std::vector<std::string> known;
  for (const Paper& paper : papers()) known.emplace_back(paper.name);
  return papers().subspan(choice_among("paper", *typed, known), 1);
}

std::string remark_on_changes(const platform::Settings& settings, std::span<const Paper> chosen) {
  const platform::Settings papers_own;
  std::string changes;
  for (const platform::SettingInfo& info : platform::setting_table()) {
    const std::string& value = settings.text(info.key);
    if (!settings.is_set(info.key) || value == papers_own.text(info.key)) continue;
    changes += fmt::format("{}{}={}", changes.empty() ? "" : ", ", info.key, value);
  }
  if (changes.empty()) return "";
  std::vector<std::string> heedless;
  for (const Paper& paper : chosen) {
    if (!paper.heeds_settings) heedless.emplace_back(paper.name);
  }
  return fmt::format(
      "The settings are not the defaults: {}.{}", changes,
      heedless.empty() ? ""
                       : " No setting bears on the bare cores of " + alternatives(heedless) + ".");
}

bool takes_areas(const Paper& paper, const Options& options) {
  if (paper.estimate_areas == nullptr || !options.area.value_or(true)) return false;
  if (!is_on_path("yosys")) {
    print_message("warning: our areas are left out; to estimate them, install the package yosys");
    return false;
  }
  if (isatty(STDERR_FILENO) != 0)
    print_message("Yosys takes about a minute; --no-area leaves it out");
  return true;
}

std::string reproduction_text(const Reproduction& reproduction) {
  std::string text = fmt::format("{}\n\n{}\n", reproduction.title,
                                 format_table(table_of(reproduction.figures), kFigureColumns));
  for (const std::string& note : notes_on(reproduction.figures)) text += note + "\n";
  return text + tally_of(reproduction) + "\n";
}

nlohmann::ordered_json figures_json(std::span<const Reproduction> reproductions) {
  using nlohmann::ordered_json;
  const auto or_null = [](const std::optional<double>& value) {
    return value ? ordered_json(*value) : ordered_json(nullptr);
  };
  ordered_json figures = ordered_json::array();
  for (const Reproduction& reproduction : reproductions) {
    for (const Figure& figure : reproduction.figures) {
      figures.push_back({{"paper", reproduction.paper},
                         {"table", figure.table},
                         {"figure", figure.name},
                         {"unit", figure.unit},
                         {"published", figure.published},
                         {"simulated", or_null(figure.simulated)},
                         {"error", or_null(figure.error())},
                         {"kind", figure.kind},
                         {"tolerance", or_null(figure.tolerance)},
                         {"ok", figure.is_ok()},
                         {"note", figure.note}});
    }
  }
  return {{"figures", figures}};
}

}  // namespace

Exit reproduce(const Options& options) {
  const std::span<const Paper> chosen = papers_named(options.paper);
  const platform::Settings settings = read_settings(options);
  refuse_shared_files(options, settings);
  const auto page = options.out ? std::make_unique<Output>("--out", *options.out) : nullptr;
  refuse_json_beside(options, {page.get()});

  std::vector<Reproduction> reproductions;
  std::string text;
  bool all_ok = true;
  bool any_calibrated = false;
  for (const Paper& paper : chosen) {
    const Reproduction& reproduction =
        reproductions.emplace_back(reproduce_paper(paper, settings, takes_areas(paper, options)));
    text += (text.empty() ? "" : "\n") + reproduction_text(reproduction);
    all_ok = all_ok && std::ranges::all_of(reproduction.figures, &Figure::is_ok);
    any_calibrated =
        any_calibrated || std::ranges::count(reproduction.figures, "calibrated", &Figure::kind) > 0;
  }
  const std::string remark = remark_on_changes(settings, chosen);
  if (any_calibrated) {
    text +=
        "A calibrated figure has had a parameter fitted to it, so its agreement proves little.\n";
  }
  if (!remark.empty()) text += printable(remark) + "\n";
  if (!page) text += "For a page with the charts, add --out paper.html\n";

  // The page is written whatever the verdict, since it shows which figures are out.
  if (page) page->write(figures_page(reproductions, remark));
  deliver(options, figures_json(reproductions), text, {page.get()});
  return all_ok ? Exit::kSuccess : Exit::kRunFailed;
}

}  // namespace rc1000::cli
