#include "sw/cli/sweep/plan.h"

#include <filesystem>
#include <map>

#include "platform/machine/design_catalog.h"
#include "sw/cli/design_fit.h"
#include "sw/cli/device_names.h"
#include "sw/cli/failure.h"
#include "sw/cli/key_text.h"
#include "sw/cli/option_values.h"
#include "sw/cli/sweep/axis_text.h"

namespace rc1000::cli {
namespace {

constexpr std::uint64_t kRatedPciHz = 33'333'334;  // of the PLX 9080
// A point is traced, and each of its keys adds a whole job's records.
constexpr std::uint64_t kMostKeys = 4096;

std::vector<Axis> read_axes(const Options& options) {
  if (options.variations.empty()) {
    throw Failure(Exit::kBadInput,
                  "a sweep needs --vary, as in --vary fpga.core_clock=35MHz,70MHz");
  }
  std::vector<Axis> axes;
  double count = 1;
  for (const std::string& typed : options.variations) {
    Axis axis = read_axis(typed);
    for (const Axis& other : axes) {
      if (setting_behind(other.key) != setting_behind(axis.key)) continue;
      throw Failure(Exit::kBadInput, "{} is varied twice; give all its values to one --vary",
                    axis.key);
    }
    count *= static_cast<double>(axis.values.size());
    axes.push_back(std::move(axis));
  }
  if (count > kMostPoints) {
    throw Failure(Exit::kBadInput, "this sweep has {:.0f} points, and the most is {}", count,
                  kMostPoints);
  }
  return axes;
}

std::string fixed_options(const Options& options, const platform::Settings& settings,
                          const std::vector<Axis>& axes) {
  std::string text;
  const auto add = [&](std::string_view key, const std::string& value) {
    for (const Axis& axis : axes) {
      if (setting_behind(axis.key) == key) return;
    }
    text += fmt::format("{}{}={}", text.empty() ? "" : ", ", key, value);
  };
  add("device", options.devices.value_or(kDefaultDevice));
  add("size", options.size.value_or(kDefaultSize));
  if (options.blocks_per_key) add(kBlocksPerKey, *options.blocks_per_key);
  for (const platform::SettingInfo& info : platform::setting_table()) {
    if (settings.is_set(info.key)) add(info.key, settings.text(info.key));
  }
  return text;
}

void refuse_too_many_keys(const Point& point) {
  if (blocks_in(point.bytes) <= kMostKeys * point.blocks_per_key) return;
  throw Failure(
      Exit::kBadInput,
      "a point of a sweep has at most {} keys, so with {}={} its --size can be {} at most",
      kMostKeys, kBlocksPerKey, point.blocks_per_key,
      platform::format_quantity(kMostKeys * point.blocks_per_key * RC1000_BLOCK_BYTES,
                                platform::Dimension::kSize));
}

class Planner {
 public:
  explicit Planner(const Options& options) : options_(options), base_(read_settings(options)) {}

  const platform::Settings& base() const { return base_; }

  Point point_at(const std::vector<Axis>& axes, std::vector<std::size_t> choices) {
    platform::Settings settings = base_;
    std::map<std::string, std::string> others = {
        {"device", options_.devices.value_or(kDefaultDevice)},
        {"size", options_.size.value_or(kDefaultSize)},
        {kBlocksPerKey, options_.blocks_per_key.value_or("")}};
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const std::string& value = axes[i].values[choices[i]].text;
      if (others.contains(axes[i].key)) {
        others[axes[i].key] = value;
      } else {
        settings.set(setting_behind(axes[i].key), value);
      }
    }
    const std::vector<DeviceName> devices = read_devices(others["device"]);
    if (devices.size() > 1) {
      throw Failure(Exit::kBadInput, "a point has one device; write --vary device={}",
                    others["device"]);
    }

    const std::string& design_name = name_of_design(settings);
    const bool on_fpga = devices.front().kind == fastaes::Kind::kFpga;
    Point point{std::move(choices), devices.front().name,
                on_fpga ? design_name : model_of(devices.front().kind, settings),
                read_size(others["size"])};
    if (!others[kBlocksPerKey].empty()) {
      point.blocks_per_key = read_blocks_per_key(others[kBlocksPerKey]);
      refuse_too_many_keys(point);
    }
    if (on_fpga) point.design = settings.text("fpga.design");
    point.overclocks_pci = on_fpga && settings.number("pci.clock") > kRatedPciHz;
    point.arguments = arguments_for(point, settings);
    return point;
  }

 private:
  // Makes its path absolute, and gives its name. Each is opened once.
  const std::string& name_of_design(platform::Settings& settings) {
    const std::string typed = settings.text("fpga.design");
    if (!design_names_.contains(typed)) design_names_[typed] = platform::open_design(typed)->name;
    if (platform::is_design_path(typed)) {
      settings.set("fpga.design", std::filesystem::absolute(typed).string());
    }
    return design_names_[typed];
  }

  std::vector<std::string> arguments_for(const Point& point, platform::Settings& settings) const {
    // A point is marked by these findings, so they cannot be off.
    for (const Rule rule : {Rule::kCoreClockAboveRating, Rule::kSramAccessTooFast}) {
      const std::string& key = platform::setting_for(rule);
      if (settings.text(key) == "off") settings.set(key, "warn");
    }
    std::vector<std::string> words = {"--device", point.device, "--size",
                                      std::to_string(point.bytes)};
    if (point.blocks_per_key != 0) {
      words.insert(words.end(), {"--blocks-per-key", std::to_string(point.blocks_per_key)});
    }
    if (options_.key) words.insert(words.end(), {"--key", *options_.key});
    if (options_.iv) words.insert(words.end(), {"--iv", *options_.iv});
    for (const platform::SettingInfo& info : platform::setting_table()) {
      if (!settings.is_set(info.key)) continue;
      words.insert(words.end(), {"--set", fmt::format("{}={}", info.key, settings.text(info.key))});
    }
    return words;
  }

  const Options& options_;
  platform::Settings base_;
  std::map<std::string, std::string> design_names_;
};

}  // namespace

SweepPlan plan_sweep(const Options& options) {
  SweepPlan plan{read_axes(options)};
  if (options.key) read_key(*options.key);
  if (options.iv) read_iv(*options.iv);
  if (options.blocks_per_key) read_blocks_per_key(*options.blocks_per_key);
  Planner planner(options);
  plan.fixed = fixed_options(options, planner.base(), plan.axes);

  // The choices count up like the digits of a number.
  std::vector<std::size_t> choices(plan.axes.size());
  for (std::size_t digit = 0; digit < choices.size();) {
    plan.points.push_back(planner.point_at(plan.axes, choices));
    for (digit = 0; digit < choices.size(); ++digit) {
      const std::size_t axis = choices.size() - 1 - digit;
      if (++choices[axis] < plan.axes[axis].values.size()) break;
      choices[axis] = 0;
    }
  }
  return plan;
}

}  // namespace rc1000::cli
