// `rc1000 reproduce`: runs a paper's experiments, and compares the simulated results with the
// published values (its "figures").
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/process.h"
#include "base/quoting.h"
#include "base/text.h"
#include "platform/compiler/compiler.h"
#include "sw/cli/console.h"
#include "sw/cli/option_groups.h"
#include "sw/cli/option_values.h"
#include "sw/cli/result.h"
#include "sw/papers/figures_page.h"
#include "sw/papers/figures_text.h"

namespace rc1000::cli {
namespace {

std::span<const papers::Paper> papers_named(const std::optional<std::string>& typed) {
  if (!typed) return papers::all_papers();
  std::vector<std::string> known;
  for (const papers::Paper& paper : papers::all_papers()) known.emplace_back(paper.name);
  return papers::all_papers().subspan(parse_choice("paper", *typed, known), 1);
}

std::string remark_on_changes(const platform::Settings& settings,
                              std::span<const papers::Paper> chosen) {
  const platform::Settings defaults;
  std::string changes;
  for (const platform::SettingInfo& info : platform::setting_table()) {
    const std::string& value = settings.text(info.key);
    if (!settings.is_set(info.key) || value == defaults.text(info.key)) continue;
    changes += fmt::format("{}{}={}", changes.empty() ? "" : ", ", info.key, value);
  }
  if (changes.empty()) return "";
  std::vector<std::string> unaffected;
  for (const papers::Paper& paper : chosen) {
    if (!paper.uses_settings) unaffected.emplace_back(paper.name);
  }
  return fmt::format("The settings are not the defaults: {}.{}", changes,
                     unaffected.empty() ? ""
                                        : " No setting affects the bare cores of " +
                                              alternatives(unaffected) + ".");
}

bool can_estimate_areas(const papers::Paper& paper) {
  if (paper.estimate_areas == nullptr) return false;
  if (!is_on_path("yosys")) {
    print_message("warning: our areas are left out; to estimate them, install the package yosys");
    return false;
  }
  if (isatty(STDERR_FILENO) != 0)
    print_message("Yosys takes about a minute; --no-area leaves it out");
  return true;
}

std::string reproduction_text(const papers::Reproduction& reproduction) {
  std::string text =
      fmt::format("{}\n\n{}\n", reproduction.title,
                  format_table(papers::table_of(reproduction.figures), papers::kFigureColumns));
  for (const std::string& note : papers::notes_on(reproduction.figures)) text += note + "\n";
  return text + papers::tolerance_summary(reproduction) + "\n";
}

nlohmann::ordered_json figures_json(std::span<const papers::Reproduction> reproductions) {
  using nlohmann::ordered_json;
  const auto or_null = [](const std::optional<double>& value) {
    return value ? ordered_json(*value) : ordered_json(nullptr);
  };
  ordered_json figures = ordered_json::array();
  for (const papers::Reproduction& reproduction : reproductions) {
    for (const papers::Figure& figure : reproduction.figures) {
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

constexpr const char* kReproduceExamples = R"(Examples:
  rc1000 reproduce rc1000 --out paper.html
  rc1000 reproduce parallelism --json
  rc1000 reproduce finalists --no-area

The exit status is 1 if a figure is out of its tolerance.)";

std::vector<std::string> run_arguments(fastaes::Kind device, std::uint64_t bytes) {
  return {"run", "--device", jobs::device_name(device), "--size",
          platform::format_quantity(bytes, platform::Dimension::kSize)};
}

class ReproduceCommand {
 public:
  explicit ReproduceCommand(CLI::App& command) {
    command
        .add_option("PAPER", paper_,
                    "rc1000, hls, parallelism, finalists, cluster or gpu (default: all)")
        ->type_name("");
    add_option(command, "--out", out_, "FILE", "Also write an HTML page, with the paper's charts");
    command.add_flag_callback(
        "--no-area", [this] { area_ = false; }, "Do not wait for Yosys's estimates");
    settings_.add_fidelity_to(command);
    settings_.add_to(command);
    add_json_flag(command, json_);
    command.footer(kReproduceExamples);
  }

  Exit run() const {
    const std::span<const papers::Paper> chosen = papers_named(paper_);
    const platform::Settings settings = settings_.parse();
    settings_.files(settings).claim_output(out_);
    const papers::Setup setup{settings, run_arguments, console()};
    const auto page = out_ ? std::make_unique<Output>("--out", *out_) : nullptr;
    check_stdout_is_free(json_, {page.get()});

    std::vector<papers::Reproduction> reproductions;
    std::string text;
    bool all_ok = true;
    bool any_calibrated = false;
    for (const papers::Paper& paper : chosen) {
      if (!paper_ && paper.measure == papers::measure_gpu_timings && !platform::has_compiler()) {
        print_message(
            "warning: the GPU's timings are left out; they need the packages clang-19 and "
            "libclc-19");
        continue;
      }
      const papers::Reproduction& reproduction = reproductions.emplace_back(
          papers::reproduce_paper(paper, setup, area_ && can_estimate_areas(paper)));
      text += (text.empty() ? "" : "\n") + reproduction_text(reproduction);
      all_ok = all_ok && std::ranges::all_of(reproduction.figures, &papers::Figure::is_ok);
      any_calibrated = any_calibrated || std::ranges::count(reproduction.figures, "calibrated",
                                                            &papers::Figure::kind) > 0;
    }
    const std::string remark = remark_on_changes(settings, chosen);
    if (any_calibrated) {
      text +=
          "A calibrated figure has had a parameter fitted to it, so its agreement proves little.\n";
    }
    if (!remark.empty()) text += printable(remark) + "\n";
    if (!page) text += "For a page with the charts, add --out paper.html\n";

    // The page is written even if figures are out of tolerance, since it shows which.
    if (page) page->write(papers::figures_page(reproductions, remark));
    print_and_commit(json_, figures_json(reproductions), text, {page.get()});
    return all_ok ? Exit::kSuccess : Exit::kRunFailed;
  }

 private:
  SettingOptions settings_;
  OptionalText paper_;
  OptionalText out_;
  bool area_ = true;
  bool json_ = false;
};

const Registration kReproduceCommand(50, [](Commands& commands) {
  commands.add<ReproduceCommand>("reproduce", "Set a paper's figures beside simulated ones");
});

}  // namespace

}  // namespace rc1000::cli
