#include "traces/export/kernel_tables.h"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "base/quoting.h"
#include "base/table.h"
#include "base/units.h"

namespace rc1000::traces {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kShownKernels = 8;
constexpr std::size_t kShownLines = 5;
constexpr std::size_t kShownUnits = 4;
constexpr std::size_t kShownSourceLength = 64;

// A trace is a user's file, so a member may be missing or have another type.
double number_in(const Json& object, const std::string& key) {
  return object.contains(key) && object[key].is_number() ? object[key].get<double>() : 0;
}

std::string text_in(const Json& object, const char* key) {
  return object.contains(key) && object[key].is_string() ? object[key].get<std::string>() : "";
}

Json member_of(const Json& object, const char* key) {
  return object.contains(key) ? object[key] : Json::array();
}

std::string sizes_in(const Json& profile, const char* key) {
  std::string text;
  for (const Json& size : member_of(profile, key))
    text += (text.empty() ? "" : " x ") + size.dump();
  return text;
}

std::string advice_for(const std::string& cause) {
  const std::map<std::string, std::string> advice = {
      {"uncoalesced accesses", "Let neighbouring work-items access neighbouring addresses."},
      {"bank conflicts", "Pad the local array, so that a warp's work-items use different banks."},
      {"constant replays",
       "Constant memory serves one address at a time. Copy the table to local memory."},
      {"private memory",
       "An array with a variable index is kept in memory. Unroll its loops, or make it smaller."},
      {"divergence", "Let the work-items of a warp take the same branches."},
      {"atomic operations", "Combine a work-group's updates in local memory first."},
      {"low occupancy",
       "More resident warps would hide the latency. See what limits the occupancy."},
      {"too few work-groups", "Use more work-items, or a larger job."}};
  const auto found = advice.find(cause);
  return found != advice.end() ? found->second : "";
}

std::string limit_sentence(const Json& profile) {
  const std::string limit = text_in(profile, "limit");
  const std::string cause = text_in(profile, "cause");
  const double busy = number_in(member_of(profile, "utilisation"), limit);
  return fmt::format(
      "Limit: {}{}{}", limit, busy > 0 ? fmt::format(" ({} busy)", format_percent(busy)) : "",
      cause.empty() ? "." : fmt::format(", because of {}. {}", cause, advice_for(cause)));
}

IoSection::Table counters_table(const Json& profile) {
  const auto count = [&profile](const char* key) {
    return fmt::format("{:.0f}", number_in(profile, key));
  };
  const auto percent = [&profile](const char* key) {
    return format_percent(number_in(profile, key));
  };
  const bool spills = number_in(profile, "spilled_registers") > 0;
  return {"lrl",
          {{"Counter", "Value", ""},
           {"Occupancy", percent("occupancy"), "limited by " + text_in(profile, "occupancy_limit")},
           {"Registers", count("registers"),
            spills ? fmt::format("and {} spilled", count("spilled_registers")) : ""},
           {"Warp instructions", count("instructions"), ""},
           {"Divergence", percent("divergence"),
            fmt::format("of lanes idle; {} of {} branches diverge", count("divergent_branches"),
                        count("branches"))},
           {"Transactions", count("transactions"), count("least_transactions") + " if coalesced"},
           {"Bank conflicts", count("bank_conflicts"),
            fmt::format("in {} local accesses", count("local_accesses"))},
           {"Constant replays", count("constant_replays"),
            fmt::format("in {} constant accesses", count("constant_accesses"))},
           {"Private accesses", count("private_accesses"), ""}}};
}

std::string units_sentence(const Json& profile) {
  const Json utilisation = member_of(profile, "utilisation");
  std::multimap<double, std::string, std::greater<>> units;
  for (const auto& item : utilisation.items())
    units.emplace(number_in(utilisation, item.key()), item.key());
  std::vector<std::string> busiest;
  for (const auto& [share, name] : units) {
    if (busiest.size() < kShownUnits)
      busiest.push_back(fmt::format("{} {}", name, format_percent(share)));
  }
  return fmt::format("Busiest: {}.", fmt::join(busiest, ", "));
}

IoSection::Table lines_table(const Json& profile) {
  IoSection::Table table{
      "lrrrrl",
      {{"Line", "Share of the limit", "Instructions", "Transactions", "Replays", "Source"}}};
  for (const Json& line : member_of(profile, "lines")) {
    if (table.rows.size() > kShownLines) break;
    std::string source = text_in(line, "text");
    if (source.size() > kShownSourceLength)
      source = valid_utf8(source.substr(0, kShownSourceLength)) + "...";
    const std::string file = std::filesystem::path(text_in(line, "file")).filename();
    table.rows.push_back(
        {file.empty() ? "unknown" : fmt::format("{}:{:.0f}", file, number_in(line, "line")),
         format_percent(number_in(line, "share")),
         fmt::format("{:.0f}", number_in(line, "instructions")),
         fmt::format("{:.0f}", number_in(line, "transactions")),
         fmt::format("{:.0f}",
                     number_in(line, "bank_conflicts") + number_in(line, "constant_replays")),
         source});
  }
  return table;
}

}  // namespace

IoSection profile_section(const Json& profile) {
  return {.sentences = {fmt::format("{} work-groups of {} work-items, compiled by {}.",
                                    sizes_in(profile, "groups"), sizes_in(profile, "group_size"),
                                    text_in(profile, "compiler")),
                        limit_sentence(profile), units_sentence(profile)},
          .tables = {counters_table(profile), lines_table(profile)}};
}

std::vector<IoSection> kernel_sections(const Summary& summary) {
  std::vector<IoSection> sections;
  for (const KernelTotals& kernel :
       std::span(summary.kernels).first(std::min(kShownKernels, summary.kernels.size()))) {
    IoSection& section =
        sections.emplace_back(profile_section(Json::parse(kernel.profile, nullptr, false)));
    section.component = kernel.component;
    section.title =
        kernel.launches == 1
            ? fmt::format("Kernel {}: {}", kernel.name, format_time(kernel.time))
            : fmt::format("Kernel {}: {} launches in {}; the longest took {}", kernel.name,
                          kernel.launches, format_time(kernel.time), format_time(kernel.longest));
  }
  return sections;
}

std::string section_text(const IoSection& section) {
  std::string text = printable(section.title) + "\n";
  for (const std::string& sentence : section.sentences) text += printable(sentence) + "\n";
  for (const auto& [alignment, rows] : section.tables) text += "\n" + format_table(rows, alignment);
  return text;
}

}  // namespace rc1000::traces
