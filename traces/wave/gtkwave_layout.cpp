#include "traces/wave/gtkwave_layout.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "traces/error.h"
#include "traces/new_file.h"
#include "traces/paths.h"

namespace rc1000::traces {
namespace {

namespace fs = std::filesystem;

// GTKWave's flags for the lines that follow an @.
constexpr unsigned kHex = 0x22;
constexpr unsigned kDecimal = 0x24;
constexpr unsigned kBinary = 0x28;
constexpr unsigned kTranslated = 0x2000;
constexpr unsigned kGroupBegins = 0x800200;
constexpr unsigned kGroupEnds = 0x1000200;
constexpr unsigned kFolded = 0x400001;

constexpr int kWindowPixels = 1500;
constexpr int kNamePixels = 330;
// The first view is at most this long, which lets an AES round be read.
constexpr Picoseconds kViewLength = 1'500'000;

// The localparams of rtl/aes/aes_core.sv, which Verilator does not tie to the register.
constexpr const char* kCorePhases[] = {"Idle", "AddKey", "SubShift", "Mix", "Done"};
constexpr std::string_view kCorePhasePattern = "aes_datapath.*.u_core.phase_q";

// Groups come in this order, from the host to the cipher; others follow.
constexpr std::string_view kOrder[] = {"pci", "plx", "dma*", "control", "bank*", "fpga", "lane*"};

struct Group {
  std::string_view scope;
  std::size_t rank;
  bool folded;
  std::vector<const Declaration*> signals;
};

std::string_view scope_of(const Declaration& signal) {
  return std::string_view(signal.path).substr(0, signal.path.rfind('.'));
}

// Of the RTL, the layout has the top module's ports and every register named as lowRISC's style
// does. The rest is in the file, a click away.
bool is_laid_out(const Declaration& signal, std::size_t top_depth) {
  return !signal.in_rtl || signal.path.ends_with("_q") ||
         (parts_of(signal.path).size() == top_depth &&
          (signal.path.ends_with("_i") || signal.path.ends_with("_o")));
}

// The lane, bank or channel that a scope belongs to.
std::optional<char> number_in(std::string_view scope) {
  const std::size_t digit = scope.find_first_of("0123456789", scope.find('.'));
  return digit != std::string_view::npos ? std::optional(scope[digit]) : std::nullopt;
}

std::vector<Group> groups_of(std::span<const Declaration> declarations) {
  std::size_t top_depth = SIZE_MAX;
  for (const Declaration& signal : declarations) {
    if (signal.in_rtl) top_depth = std::min(top_depth, parts_of(signal.path).size());
  }
  std::vector<Group> groups;
  for (const Declaration& signal : declarations) {
    if (!is_laid_out(signal, top_depth)) continue;
    const std::string_view scope = scope_of(signal);
    auto group = std::ranges::find(groups, scope, &Group::scope);
    if (group == groups.end()) {
      const auto* known = std::ranges::find_if(kOrder, [&](std::string_view pattern) {
        return path_matches(pattern, parts_of(scope).back());
      });
      const std::size_t rank = known - kOrder + (known == std::end(kOrder) && !signal.in_rtl);
      group = groups.insert(group, {scope, rank, signal.in_rtl && !number_in(scope), {}});
    }
    group->signals.push_back(&signal);
  }
  std::ranges::stable_sort(groups, {}, &Group::rank);

  // Of lanes, banks and channels, only the lowest that is there starts unfolded.
  char lowest = '9';
  for (const Group& group : groups) lowest = std::min(lowest, number_in(group.scope).value_or('9'));
  for (Group& group : groups) group.folded |= number_in(group.scope).value_or(lowest) != lowest;
  return groups;
}

// Writes each list of names once, and gives the line that applies it to the next signal.
class Filters {
 public:
  explicit Filters(fs::path folder) : folder_(std::move(folder)) {}

  std::string line_for(const States& states) {
    const fs::path file = folder_ / (std::string(states.type) + ".txt");
    const auto [entry, is_new] = numbers_.try_emplace(states.type, numbers_.size() + 1);
    if (is_new) {
      std::error_code ignored;
      fs::create_directory(folder_, ignored);
      NewFile names("the names of states", file);
      for (std::size_t value = 0; value < states.names.size(); ++value) {
        names.write(fmt::format("{} {}\n", value, states.names[value]));
      }
      names.close();
    }
    return fmt::format("^{} {}\n", entry->second, file.string());
  }

 private:
  fs::path folder_;
  std::map<std::string_view, std::size_t> numbers_;
};

std::string lines_for(const Declaration& signal, Filters& filters) {
  const States states = path_matches(kCorePhasePattern, signal.path)
                            ? States{"aes_core_phase", kCorePhases}
                            : signal.states;
  const bool counts = !signal.in_rtl && signal.bits > 1 && !signal.path.ends_with("address") &&
                      !signal.path.ends_with("data");
  const std::string name =
      signal.bits == 1 ? signal.path : fmt::format("{}[{}:0]", signal.path, signal.bits - 1);
  if (states.type != nullptr) {
    return fmt::format("@{:x}\n{}{}\n", kDecimal | kTranslated, filters.line_for(states), name);
  }
  return fmt::format("@{:x}\n{}\n", signal.bits == 1 ? kBinary : counts ? kDecimal : kHex, name);
}

std::string view_of(const Window& shown, std::optional<Picoseconds> marker) {
  const Picoseconds length =
      std::max<Picoseconds>(marker ? std::min(shown.length(), kViewLength) : shown.length(), 1);
  const Picoseconds start = std::max(shown.from, earlier_by(marker.value_or(0), length / 4));
  // At zoom 0, GTKWave draws 10 units of time in 200 pixels; each step down doubles that.
  const double zoom = -std::log2(static_cast<double>(length) * 20 / (kWindowPixels - kNamePixels));
  return fmt::format(
      "[timestart] {}\n[size] {} 950\n*{:f} {}\n[signals_width] {}\n[sst_expanded] 0\n", start,
      kWindowPixels, zoom, marker ? std::to_string(*marker) : "-1", kNamePixels);
}

}  // namespace

fs::path layout_path(const fs::path& waveform) {
  return fs::path(waveform).replace_extension(".gtkw");
}

void write_layout(const fs::path& waveform, std::span<const Declaration> declarations,
                  const Window& shown, std::optional<Picoseconds> marker) {
  Filters filters(fs::path(waveform).replace_extension(".states"));
  std::string text = fmt::format("[dumpfile] \"{}\"\n[savefile] \"{}\"\n{}", waveform.string(),
                                 layout_path(waveform).string(), view_of(shown, marker));
  for (const Group& group : groups_of(declarations)) {
    const unsigned folded = group.folded ? kFolded : 0;
    const std::vector<std::string_view> parts = parts_of(group.scope);
    const bool numbered_above = group.signals.front()->in_rtl && number_in(group.scope);
    const std::string title = numbered_above
                                  ? fmt::format("{}.{}", parts[parts.size() - 2], parts.back())
                                  : std::string(parts.back());
    text += fmt::format("@{:x}\n-{}\n", kGroupBegins | folded, title);
    for (const Declaration* signal : group.signals) text += lines_for(*signal, filters);
    text += fmt::format("@{:x}\n-{}\n", kGroupEnds | folded, title);
  }
  NewFile file("the save file", layout_path(waveform));
  file.write(text);
  file.close();
}

}  // namespace rc1000::traces
