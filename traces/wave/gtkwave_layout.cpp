#include "traces/wave/gtkwave_layout.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "base/error.h"
#include "base/new_file.h"
#include "base/paths.h"
#include "base/side_file.h"

namespace rc1000::traces {
namespace {

namespace fs = std::filesystem;

constexpr SideFileKind kSaveFile{"save file", "[*]"};
constexpr SideFileKind kStateNames{"names of states", "#"};

// GTKWave's flags for the lines that follow an @.
constexpr unsigned kHex = 0x22;
constexpr unsigned kDecimal = 0x24;
constexpr unsigned kBinary = 0x28;
constexpr unsigned kRealNumber = 0x40020;
constexpr unsigned kTranslated = 0x2000;
constexpr unsigned kGroupBegins = 0x800200;
constexpr unsigned kGroupEnds = 0x1000200;
constexpr unsigned kFolded = 0x400001;

constexpr int kWindowPixels = 1500;
constexpr int kNamePixels = 330;
// The first view is at most this long, which lets an AES round be read.
constexpr Picoseconds kViewLength = 1'200'000;

// The localparams of rtl/aes/aes_core.sv, which Verilator does not tie to the register.
constexpr const char* kCorePhases[] = {"Idle", "AddKey", "SubShift", "Mix", "Done"};
constexpr std::string_view kCorePhasePattern = "g_lane*.u_core.phase_q";

// After a bus design's buses, groups come in this order, from the design out to the host. Others
// follow.
constexpr std::string_view kRtl = "rtl";
constexpr std::string_view kOrder[] = {"fpga",    kRtl,   "lane*", "bank*",
                                       "control", "dma*", "plx",   "pci"};

struct Group {
  std::string_view scope;
  std::vector<const Declaration*> signals;
  std::size_t rank = 0;
  bool folded = true;
  std::string title;
};

void write_side_file(const SideFileKind& kind, const fs::path& path, std::string text) {
  NewFile file(fmt::format("the {}", kind.title), path);
  file.write(0, kind.with_checksum(std::move(text)));
  file.keep();
}

fs::path states_folder(const fs::path& waveform) {
  return fs::path(waveform).replace_extension(".states");
}

std::string_view scope_of(const Declaration& signal) {
  return std::string_view(signal.path).substr(0, signal.path.rfind('.'));
}

// From the RTL, the layout has the top module's ports and every register with lowRISC's suffix _q.
// The other signals are only in GTKWave's hierarchy.
bool is_laid_out(const Declaration& signal, std::size_t top_depth) {
  if (signal.path.find('\\') != std::string::npos) return false;  // an escaped identifier
  if (signal.is_bridge) return false;
  return !signal.in_rtl || !signal.group.empty() || signal.path.ends_with("_q") ||
         (parts_of(signal.path).size() == top_depth &&
          (signal.path.ends_with("_i") || signal.path.ends_with("_o")));
}

// Returns the first digit in a name: the number of a lane (a copy of the datapath), an SRAM bank or
// a DMA channel.
std::optional<char> number_in(std::string_view name) {
  const std::size_t digit = name.find_first_of("0123456789");
  return digit != std::string_view::npos ? std::optional(name[digit]) : std::nullopt;
}

std::vector<Group> groups_of(std::span<const Declaration> declarations) {
  std::size_t top_depth = SIZE_MAX;
  for (const Declaration& signal : declarations) {
    if (signal.in_rtl) top_depth = std::min(top_depth, parts_of(signal.path).size());
  }
  std::vector<std::reference_wrapper<const Declaration>> ordered(declarations.begin(),
                                                                 declarations.end());
  std::ranges::stable_sort(ordered, {}, [](const Declaration& one) {
    return one.group.empty() ? SIZE_MAX : one.position;
  });
  std::vector<Group> groups;
  for (const Declaration& signal : ordered) {
    if (!is_laid_out(signal, top_depth)) continue;
    auto group = std::ranges::find_if(groups, [&signal](const Group& one) {
      return one.scope == scope_of(signal) && one.signals.front()->group == signal.group;
    });
    if (group == groups.end()) group = groups.insert(group, {scope_of(signal)});
    group->signals.push_back(&signal);
  }
  return groups;
}

// The RTL has a u_core in each lane, so a title there has the scope above too.
std::string_view title_of(const Group& group) {
  if (const std::string& title = group.signals.front()->group; !title.empty()) return title;
  const std::vector<std::string_view> parts = parts_of(group.scope);
  const std::size_t kept = group.signals.front()->in_rtl && parts.size() > 1 ? 2 : 1;
  return group.scope.substr(parts[parts.size() - kept].data() - group.scope.data());
}

// The part of a scope after its node, such as board1 or pci.
std::string_view device_of(const Group& group) {
  const std::vector<std::string_view> parts = parts_of(group.scope);
  return parts.size() > 1 ? parts[1] : std::string_view();
}

// Open groups come first, and should fit on a screen. A group is open if one of its signals
// changes. Only one lane is open, and of the groups that several cards have, only one card's.
void arrange(std::vector<Group>& groups, const View& view) {
  std::optional<char> chosen = number_in(view.trigger);
  for (Group& group : groups) {
    const bool in_rtl = group.signals.front()->in_rtl;
    const std::string_view name = in_rtl ? kRtl : parts_of(group.scope).back();
    const auto matches = [name](std::string_view pattern) { return path_matches(pattern, name); };
    if (!group.signals.front()->group.empty()) {
      group.folded = false;
      continue;
    }
    group.rank = 1 + std::ranges::find_if(kOrder, matches) - kOrder;

    // In the RTL, a lane's number is the index of a generate loop. Elsewhere it follows the names
    // of the node and the device, which may have digits of their own.
    const std::size_t start =
        std::min(in_rtl ? group.scope.find('[') : group.scope.find('.', group.scope.find('.') + 1),
                 group.scope.size());
    const std::optional<char> number = number_in(group.scope.substr(start));
    const bool has_pins = std::ranges::any_of(group.signals, [](const Declaration* signal) {
      return signal->path.ends_with(".sram_en_o");
    });
    const auto changes = [&view](const Declaration* signal) { return view.changes[signal->net]; };
    if (std::ranges::none_of(group.signals, changes) || (in_rtl && !number && !has_pins)) continue;
    const bool one_of_four = number && !name.starts_with("dma");
    if (one_of_four && !chosen) chosen = number;
    group.folded = one_of_four && number != chosen;
  }
  std::map<std::string_view, std::string_view> open_device;  // by title
  for (Group& group : groups) {
    const std::string_view title = title_of(group);
    const std::string_view device = device_of(group);
    const bool is_ambiguous = std::ranges::any_of(groups, [&](const Group& other) {
      return device_of(other) != device && title_of(other) == title;
    });
    group.title = is_ambiguous ? fmt::format("{}.{}", device, title) : std::string(title);
    if (!group.folded)
      group.folded = open_device.try_emplace(title, device).first->second != device;
  }
  std::ranges::stable_sort(groups, {},
                           [](const Group& group) { return std::pair(group.folded, group.rank); });
}

// Writes each list of state names once, as a GTKWave translate filter file. line_for() returns the
// save file's line that applies the filter to the next signal.
class Filters {
 public:
  explicit Filters(fs::path folder) : folder_(std::move(folder)) {}

  std::string line_for(const States& states) {
    const fs::path file = folder_ / (std::string(states.type) + ".txt");
    const auto [entry, is_new] = numbers_.try_emplace(states.type, numbers_.size() + 1);
    if (is_new && kStateNames.may_write(file)) {
      std::error_code ignored;
      fs::create_directory(folder_, ignored);
      std::string text;
      for (std::size_t value = 0; value < states.names.size(); ++value)
        text += fmt::format("{} {}\n", value, states.names[value]);
      write_side_file(kStateNames, file, text);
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
  const std::string name = signal.path + signal.range_text();
  if (signal.is_real) return fmt::format("@{:x}\n{}\n", kRealNumber, name);
  if (states.type != nullptr) {
    return fmt::format("@{:x}\n{}{}\n", kDecimal | kTranslated, filters.line_for(states), name);
  }
  return fmt::format("@{:x}\n{}\n", signal.bits == 1 ? kBinary : counts ? kDecimal : kHex, name);
}

std::string view_of(const View& view) {
  const Window& shown = view.shown;
  const std::optional<Picoseconds> marker = view.marker;
  const Picoseconds length =
      std::max<Picoseconds>(marker ? std::min(shown.length(), kViewLength) : shown.length(), 1);
  const Picoseconds start = std::max(shown.from, earlier_by(marker.value_or(0), length / 4));
  // At zoom 0, GTKWave draws one unit of time in 200 pixels; each step down halves that.
  const double zoom = -std::log2(static_cast<double>(length) * 200 / (kWindowPixels - kNamePixels));
  return fmt::format(
      "[timestart] {}\n[size] {} 950\n*{:f} {}\n[signals_width] {}\n[sst_expanded] 0\n", start,
      kWindowPixels, zoom, marker ? std::to_string(*marker) : "-1", kNamePixels);
}

}  // namespace

fs::path layout_path(const fs::path& waveform) {
  return kSaveFile.writable_name(fs::path(waveform).replace_extension(".gtkw"));
}

void check_layout(const fs::path& waveform) {
  NewFile::check("the save file", layout_path(waveform));
  const fs::path folder = states_folder(waveform);
  if (std::error_code ignored; fs::exists(folder, ignored) && !fs::is_directory(folder, ignored)) {
    throw bad_input("the waveform needs a folder called {}, and a file has that name",
                    folder.string());
  }
}

void write_layout(const fs::path& waveform, std::span<const Declaration> declarations,
                  const View& view) {
  Filters filters(states_folder(waveform));
  std::string text = fmt::format("[dumpfile] \"{}\"\n[savefile] \"{}\"\n{}", waveform.string(),
                                 layout_path(waveform).string(), view_of(view));
  std::vector<Group> groups = groups_of(declarations);
  arrange(groups, view);
  for (const Group& group : groups) {
    const unsigned folded = group.folded ? kFolded : 0;
    const std::string& title = group.title;
    text += fmt::format("@{:x}\n-{}\n", kGroupBegins | folded, title);
    for (const Declaration* signal : group.signals) text += lines_for(*signal, filters);
    text += fmt::format("@{:x}\n-{}\n", kGroupEnds | folded, title);
  }
  write_side_file(kSaveFile, layout_path(waveform), text);
}

}  // namespace rc1000::traces
