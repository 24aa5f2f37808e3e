#include "platform/settings/perturbation.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "platform/settings/table.h"

namespace rc1000::platform {
namespace {

constexpr std::string_view kTimingKinds[] = {
    perturb::kBefore, perturb::kAfter, perturb::kStores,   perturb::kInterrupt, perturb::kWrite,
    perturb::kGrant,  perturb::kDma,   perturb::kSegments, perturb::kCache};

// Removes the text from the first of `marks` on, and returns it with that mark.
std::string_view take_suffix(std::string_view& text, std::string_view marks) {
  const std::string_view suffix = text.substr(std::min(text.find_first_of(marks), text.size()));
  text.remove_suffix(suffix.size());
  return suffix;
}

Perturbation parse_perturbation(std::string_view text) {
  const std::string_view variant = take_suffix(text, "/");
  const std::string_view duration = take_suffix(text, "+~");
  const std::string_view occurrence = take_suffix(text, "#");
  const std::string_view site = take_suffix(text, "@");
  if (occurrence.empty() || site.empty() || !is_word(site.substr(1), ".:-"))
    throw bad_input("is not of the form KIND@FILE:LINE#NUMBER, as in after@drv.c:30#1+6us");
  Perturbation one{std::string(text), std::string(site.substr(1)),
                   parse_quantity(occurrence.substr(1), Dimension::kCount)};
  if (one.is_fault() && std::ranges::count(fault_names(), one.kind) == 0) {
    std::vector<std::string> kinds(std::begin(kTimingKinds), std::end(kTimingKinds));
    kinds.insert(kinds.end(), fault_names().begin(), fault_names().end());
    throw bad_input("is of no known kind{}", suggestion_or_list(one.kind, kinds));
  }
  if (!duration.empty()) one.duration = parse_quantity(duration.substr(1), Dimension::kTime);
  one.may_end_early = duration.starts_with('~');
  if (!variant.empty()) one.variant = parse_quantity(variant.substr(1), Dimension::kCount);
  if (one.occurrence == 0) throw bad_input("has the occurrence 0; the first is 1");
  if (one.duration > kSecond) throw bad_input("is longer than 1s");
  return one;
}

}  // namespace

bool Perturbation::is_fault() const {
  return std::ranges::count(kTimingKinds, kind) == 0;
}

std::string site_in_schedule(const Cause& cause) {
  if (cause.file == nullptr) return "any";
  const std::string_view path = cause.file;
  std::string name(path.substr(path.rfind('/') + 1));
  std::ranges::replace_if(name, [](char letter) { return !is_word({&letter, 1}, ".-"); }, '_');
  return fmt::format("{}:{}", name, cause.line);
}

std::vector<Perturbation> parse_schedule(std::string_view text) {
  std::vector<Perturbation> schedule;
  for (const std::string_view item : split_list(text, " \t\n")) {
    try {
      schedule.push_back(parse_perturbation(item));
    } catch (const Error& reason) {
      throw bad_input("has {}, which {}", item, reason.what());
    }
  }
  return schedule;
}

std::string format_schedule(std::span<const Perturbation> schedule) {
  std::string text;
  for (const Perturbation& one : schedule) {
    text += fmt::format("{}{}@{}#{}", text.empty() ? "" : " ", one.kind, one.site, one.occurrence);
    if (one.duration != 0)
      text += (one.may_end_early ? "~" : "+") + format_quantity(one.duration, Dimension::kTime);
    if (one.variant != 0) text += fmt::format("/{}", one.variant);
  }
  return text;
}

const std::vector<std::string>& fault_names() {
  static const auto& kNames = *[] {
    constexpr std::string_view kPrefix = "fault.";
    auto* names = new std::vector<std::string>;  // a program may use it from atexit()
    for (const SettingInfo& info : setting_table()) {
      // Jitter is decided inside the RTL's clock loop, which has no opportunities to count.
      if (info.key.starts_with(kPrefix) && info.dimension == Dimension::kProbability &&
          info.key != "fault.synchroniser_jitter") {
        names->emplace_back(info.key.substr(kPrefix.size()));
      }
    }
    return names;
  }();
  return kNames;
}

}  // namespace rc1000::platform
