#include "models/gpu/fermi/profile.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace rc1000::fermi {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kResourceNames[kResources] = {"instruction issue",
                                                    "arithmetic units",
                                                    "multiply and shift units",
                                                    "double-precision units",
                                                    "special-function units",
                                                    "load-store unit",
                                                    "L2 read port",
                                                    "L2 write port",
                                                    "L2 cache",
                                                    "atomic units",
                                                    "DRAM"};
constexpr std::pair<const char*, Event> kCounts[] = {{"instructions", kInstructions},
                                                     {"branches", kBranches},
                                                     {"divergent_branches", kDivergentBranches},
                                                     {"local_accesses", kSharedAccesses},
                                                     {"bank_conflicts", kBankConflicts},
                                                     {"constant_accesses", kConstantAccesses},
                                                     {"constant_replays", kConstantReplays},
                                                     {"global_accesses", kGlobalAccesses},
                                                     {"transactions", kTransactions},
                                                     {"least_transactions", kLeastTransactions},
                                                     {"private_accesses", kPrivateAccesses},
                                                     {"dram_bytes", kDramBytes}};

// If no resource is this busy, the warps mostly wait for results.
constexpr double kSaturation = 0.6;
constexpr std::size_t kListedLines = 12;
constexpr std::size_t kMaxLineLength = 160;

double rounded_ratio(double part, double whole) {
  return whole > 0 ? std::round(1000 * part / whole) / 1000 : 0;
}

void add_counts(Json& json, const Counters& counters) {
  for (const auto& [name, event] : kCounts)
    json[name] = static_cast<std::uint64_t>(std::llround(counters.events[event]));
  const double lanes = simt::kLanes * counters.events[kInstructions];
  json["divergence"] = rounded_ratio(lanes - counters.events[kLaneInstructions], lanes);
}

// The property of the kernel that is most to blame, or nothing if the work itself is the limit.
const char* cause_of(std::optional<Resource> limit, const Counters& total, const Json& profile,
                     bool fills_the_card) {
  const auto& events = total.events;
  const double uncoalesced = events[kTransactions] - events[kLeastTransactions];
  const std::pair<double, const char*> passes[] = {{events[kBankConflicts], "bank conflicts"},
                                                   {events[kConstantReplays], "constant replays"},
                                                   {uncoalesced, "uncoalesced accesses"},
                                                   {events[kPrivateAccesses], "private memory"}};
  const auto [wasted, name] =
      *std::ranges::max_element(passes, {}, &std::pair<double, const char*>::first);
  const bool wastes_passes = 3 * wasted * kPass > total.busy[kLoadStoreUnit];
  const bool diverges = profile["divergence"] > 0.25;
  if (!limit) {
    if (!fills_the_card) return "too few work-groups";
    if (profile["occupancy"] < 0.5) return "low occupancy";
    return wastes_passes ? name : diverges ? "divergence" : "";
  }
  if (limit == kLoadStoreUnit) return wastes_passes ? name : "";
  if (limit == kAtomicUnit) return "atomic operations";
  if (*limit < kLoadStoreUnit) return diverges ? "divergence" : "";
  if (events[kPrivateAccesses] > events[kTransactions]) return "private memory";
  return uncoalesced > events[kLeastTransactions] / 2 ? "uncoalesced accesses" : "";
}

std::string text_of_json(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

Profile profile_of(const Card& card, const simt::Grid& grid, const ptx::Annotations& annotations,
                   const LaunchTiming& timing) {
  Counters total;
  for (const LaunchTiming::Line& line : timing.lines) total.add(line.counters);
  const simt::Launch& launch = grid.launch;
  const auto groups = static_cast<double>(launch.group_count());
  const double multiprocessors = std::min<double>(card.multiprocessors, groups);
  const double resident = std::min<double>(timing.occupancy.groups, groups / multiprocessors);
  const auto sizes = [&launch](const simt::Size& size) {
    return std::vector(size.begin(), size.begin() + launch.dimensions);
  };
  Json profile = {
      {"kernel", grid.kernel.name},
      {"compiler", annotations.compiler},
      {"groups", sizes(launch.groups)},
      {"group_size", sizes(launch.group_size)},
      {"timed_groups", timing.timed_groups},
      {"cycles", static_cast<std::uint64_t>(timing.cycles)},
      {"registers", timing.occupancy.registers},
      {"spilled_registers", timing.occupancy.spilled_registers},
      {"local_bytes", grid.space.shared_bytes()},
      {"occupancy", rounded_ratio(resident * launch.group_warps(), kMaxWarps)},
      {"occupancy_limit", resident < timing.occupancy.groups ? "grid" : timing.occupancy.limit}};
  add_counts(profile, total);

  std::optional<Resource> limit;
  double highest = kSaturation;
  for (std::size_t i = 0; i < kResources; ++i) {
    const auto resource = static_cast<Resource>(i);
    const double share =
        rounded_ratio(busy_cycles(total, resource, card, launch.group_count()), timing.cycles);
    profile["utilisation"][kResourceNames[i]] = std::min(share, 1.0);
    if (share <= highest) continue;
    highest = share;
    limit = resource;
  }
  profile["limit"] = limit ? kResourceNames[*limit] : "latency";
  profile["cause"] =
      cause_of(limit, total, profile, groups >= card.multiprocessors * timing.occupancy.groups);

  const auto cost = [limit](const Counters& counters) {
    return limit ? counters.busy[*limit] : counters.events[kStallCycles];
  };
  std::vector<LaunchTiming::Line> lines = timing.lines;
  std::ranges::stable_sort(lines, std::greater{},
                           [&cost](const auto& line) { return cost(line.counters); });
  profile["lines"] = Json::array();
  for (const auto& [location, counters] :
       std::span(lines).first(std::min(lines.size(), kListedLines))) {
    if (cost(counters) == 0) break;
    const auto found = grid.kernel.files.find(location.file);
    const std::string file = found != grid.kernel.files.end() ? found->second : "";
    Json& line = profile["lines"].emplace_back(
        Json{{"file", file},
             {"line", location.line},
             {"text", annotations.source_line(file, location.line).substr(0, kMaxLineLength)},
             {"share", rounded_ratio(cost(counters), cost(total))}});
    add_counts(line, counters);
  }

  Profile result{.whole = text_of_json(profile)};
  for (const char* key :
       {"occupancy", "divergence", "bank_conflicts", "transactions", "limit", "compiler"})
    result.headlines.emplace_back(key, text_of_json(profile[key]));
  return result;
}

}  // namespace rc1000::fermi
