#include "sw/explore/sweep_plan.h"

#include <filesystem>
#include <map>

#include "platform/machine/design_catalog.h"
#include "sw/jobs/devices.h"

namespace rc1000::explore {
namespace {

constexpr std::uint64_t kRatedPciHz = 33'333'334;  // of the PLX 9080
// Each sweep point records a trace. Each cipher key runs as a separate job, so the number of keys
// is limited to bound the trace's size.
constexpr std::uint64_t kMaxKeys = 4096;

std::string fixed_values(const SweepRequest& request) {
  const platform::Settings& settings = request.settings;
  std::string text;
  const auto add = [&](std::string_view key, const std::string& value) {
    for (const Axis& axis : request.axes) {
      if (setting_behind(axis.key) == key) return;
    }
    text += fmt::format("{}{}={}", text.empty() ? "" : ", ", key, value);
  };
  add("device", jobs::device_name(request.device));
  add("size", platform::format_quantity(request.bytes, platform::Dimension::kSize));
  if (request.blocks_per_key != 0) add(kBlocksPerKey, std::to_string(request.blocks_per_key));
  for (const platform::SettingInfo& info : platform::setting_table()) {
    if (settings.is_set(info.key)) add(info.key, settings.text(info.key));
  }
  return text;
}

void check_key_count(const Point& point) {
  if (blocks_in(point.bytes) <= kMaxKeys * point.blocks_per_key) return;
  throw bad_input(
      "a point of a sweep has at most {} keys, so with {}={} its size can be {} at most", kMaxKeys,
      kBlocksPerKey, point.blocks_per_key,
      platform::format_quantity(kMaxKeys * point.blocks_per_key * RC1000_BLOCK_BYTES,
                                platform::Dimension::kSize));
}

class Planner {
 public:
  explicit Planner(const SweepRequest& request) : request_(request) {}

  Point point_at(const std::vector<std::size_t>& choices) {
    platform::Settings settings = request_.settings;
    Point point{.choices = choices,
                .device = request_.device,
                .bytes = request_.bytes,
                .blocks_per_key = request_.blocks_per_key};
    for (std::size_t i = 0; i < choices.size(); ++i) {
      const std::string& key = request_.axes[i].key;
      const Axis::Value& value = request_.axes[i].values[choices[i]];
      if (key == "device") {
        point.device = *std::ranges::find(jobs::kAllDevices, value.text, jobs::device_name);
      } else if (key == "size") {
        point.bytes = static_cast<std::uint64_t>(value.number.value());
      } else if (key == kBlocksPerKey) {
        point.blocks_per_key = static_cast<std::uint64_t>(value.number.value());
      } else {
        settings.set(setting_behind(key), value.text);
      }
    }
    if (point.blocks_per_key != 0) check_key_count(point);

    const std::string& design_name = name_of_design(settings);
    const bool on_fpga = point.device == fastaes::Kind::kFpga;
    point.model = on_fpga ? design_name : jobs::model_of(point.device, settings);
    if (on_fpga) point.design = settings.text("fpga.design");
    point.overclocks_pci = on_fpga && settings.number("pci.clock") > kRatedPciHz;
    // The results use these diagnostics to mark a point that exceeds a part's rated speed, so they
    // must stay enabled.
    for (const Rule rule : {Rule::kCoreClockAboveRating, Rule::kSramAccessTooFast}) {
      const std::string& key = platform::setting_for(rule);
      if (settings.text(key) == "off") settings.set(key, "warn");
    }
    point.arguments = request_.run_arguments(point, settings);
    return point;
  }

 private:
  // Returns the design's name (cached). If fpga.design is a path, makes it absolute in `settings`.
  const std::string& name_of_design(platform::Settings& settings) {
    const std::string typed = settings.text("fpga.design");
    if (!design_names_.contains(typed)) design_names_[typed] = platform::open_design(typed)->name;
    if (platform::is_design_path(typed)) {
      settings.set("fpga.design", std::filesystem::absolute(typed).string());
    }
    return design_names_[typed];
  }

  const SweepRequest& request_;
  std::map<std::string, std::string> design_names_;
};

}  // namespace

std::string setting_behind(const std::string& key) {
  return key == "design" ? "fpga.design" : key == "fidelity" ? "simulation.fidelity" : key;
}

SweepPlan plan_sweep(const SweepRequest& request) {
  double count = 1;
  for (const Axis& axis : request.axes) count *= static_cast<double>(axis.values.size());
  if (count > kMaxPoints)
    throw bad_input("this sweep has {:.0f} points, and the most is {}", count, kMaxPoints);

  SweepPlan plan{.axes = request.axes,
                 .fixed = fixed_values(request),
                 .inputs_hash = std::hash<std::string>{}(request.inputs_text)};
  Planner planner(request);
  // The choices count up like the digits of a number.
  std::vector<std::size_t> choices(plan.axes.size());
  for (std::size_t digit = 0; digit < choices.size();) {
    plan.points.push_back(planner.point_at(choices));
    for (digit = 0; digit < choices.size(); ++digit) {
      const std::size_t axis = choices.size() - 1 - digit;
      if (++choices[axis] < plan.axes[axis].values.size()) break;
      choices[axis] = 0;
    }
  }
  return plan;
}

std::vector<std::pair<std::string, fastaes::Kind>> unused_axes(const SweepPlan& plan) {
  using enum fastaes::Kind;
  const std::map<std::string, fastaes::Kind> device_of_section = {
      {"design", kFpga}, {"fpga", kFpga}, {"sram", kFpga},
      {"pci", kFpga},    {"gpu", kGpu},   {"cpu", kCpu}};
  std::vector<std::pair<std::string, fastaes::Kind>> unused;
  for (const Axis& axis : plan.axes) {
    const auto device = device_of_section.find(axis.key.substr(0, axis.key.find('.')));
    if (device != device_of_section.end() &&
        std::ranges::count(plan.points, device->second, &Point::device) == 0)
      unused.emplace_back(axis.key, device->second);
  }
  return unused;
}

}  // namespace rc1000::explore
