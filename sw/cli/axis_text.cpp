#include "sw/cli/axis_text.h"

#include <set>

#include "base/text.h"
#include "sw/cli/option_values.h"

namespace rc1000::cli {
namespace {

// Returns the dimension of a parameter with numeric values, or nothing for other parameters. Throws
// if `key` names no parameter.
std::optional<platform::Dimension> dimension_of(const std::string& key) {
  using Sort = platform::SettingInfo::Kind;
  if (key == "size") return platform::Dimension::kSize;
  if (key == explore::kBlocksPerKey) return platform::Dimension::kCount;
  if (key == "device") return std::nullopt;
  std::vector<std::string> known(std::begin(explore::kShortKeys), std::end(explore::kShortKeys));
  for (const platform::SettingInfo& info : platform::setting_table()) {
    known.emplace_back(info.key);
    if (info.key != explore::setting_behind(key)) continue;
    const bool is_number = info.kind == Sort::kQuantity || info.kind == Sort::kPowerOfTwo;
    return is_number ? std::optional(info.dimension) : std::nullopt;
  }
  const std::string close = suggestion(key, known);
  throw bad_input("there is no setting called {} to vary{}", key,
                  close.empty() ? "; `rc1000 config` lists them all" : close);
}

Error too_many_values(const std::string& key) {
  return bad_input("--vary {} has more than {} values, the most points of a sweep", key,
                   explore::kMaxPoints);
}

std::vector<std::string> values_in_range(const std::string& key, const std::string& range,
                                         platform::Dimension dimension) {
  const auto range_error = [&](const std::string& reason) {
    return bad_input("--vary {}={}: {}", key, range, reason);
  };
  const auto number = [&](const std::string& text, platform::Dimension its_dimension) {
    try {
      return platform::parse_quantity(text, its_dimension);
    } catch (const Error& reason) {
      throw range_error(fmt::format("\"{}\" {}", trimmed(text), reason.what()));
    }
  };
  const std::size_t dots = range.find("..");
  const std::size_t colon = range.find(':', dots);
  if (colon == std::string::npos && dimension != platform::Dimension::kCount) {
    throw range_error("a range needs a step, as in FROM..TO:STEP or FROM..TO:x2");
  }
  const std::uint64_t from = number(range.substr(0, dots), dimension);
  const std::uint64_t to = number(range.substr(dots + 2, colon - dots - 2), dimension);
  const std::string step_text =
      colon == std::string::npos ? "1" : lowered(trimmed(range.substr(colon + 1)));
  const bool multiplies = step_text.starts_with('x') || step_text.starts_with('*');
  const std::uint64_t step = multiplies ? number(step_text.substr(1), platform::Dimension::kCount)
                                        : number(step_text, dimension);
  if (from > to) throw range_error("a range goes from the lower value to the higher");
  if (multiplies ? step < 2 || from == 0 : step == 0)
    throw range_error("this step never gets there");

  std::vector<std::string> values;
  for (std::uint64_t value = from;; value = multiplies ? value * step : value + step) {
    if (values.size() == explore::kMaxPoints) throw too_many_values(key);
    values.push_back(platform::format_quantity(value, dimension));
    if (multiplies ? value > to / step : to - value < step) return values;
  }
}

// Validates one value and returns its canonical spelling. A setting is validated by assigning it to
// `scratch`.
explore::Axis::Value checked_value(const std::string& key, const std::string& text, bool is_number,
                                   platform::Settings& scratch) {
  if (key == "device") return {jobs::device_name(parse_devices(text).front())};
  if (key == "size") {
    const std::uint64_t bytes = parse_size(text);
    return {platform::format_quantity(bytes, platform::Dimension::kSize),
            static_cast<double>(bytes)};
  }
  if (key == explore::kBlocksPerKey) {
    const std::uint64_t blocks = parse_blocks_per_key(text);
    return {std::to_string(blocks), static_cast<double>(blocks)};
  }
  const std::string setting = explore::setting_behind(key);
  if (setting == "fpga.design" && !platform::is_design_path(text)) return {lowered(text)};
  scratch.set(setting, text);
  return {scratch.text(setting),
          is_number ? std::optional(static_cast<double>(scratch.number(setting))) : std::nullopt};
}

}  // namespace

explore::Axis parse_axis(const std::string& typed) {
  const std::size_t sign = typed.find('=');
  if (sign == std::string::npos) {
    throw bad_input("--vary \"{}\" is not KEY=A,B,C or KEY=FROM..TO:STEP", typed);
  }
  explore::Axis axis{lowered(trimmed(typed.substr(0, sign)))};
  if (axis.key == "blocks-per-key") axis.key = explore::kBlocksPerKey;
  const std::optional<platform::Dimension> dimension = dimension_of(axis.key);
  platform::Settings scratch;
  std::set<std::string> seen;
  const std::string option = "--vary " + axis.key;
  for (const std::string& item : parse_list(option.c_str(), typed.substr(sign + 1))) {
    const bool is_range = dimension && item.find("..") != std::string::npos;
    for (const std::string& text :
         is_range ? values_in_range(axis.key, item, *dimension) : std::vector{item}) {
      explore::Axis::Value value = checked_value(axis.key, text, dimension.has_value(), scratch);
      if (seen.insert(value.text).second) axis.values.push_back(std::move(value));
    }
    if (axis.values.size() > explore::kMaxPoints) throw too_many_values(axis.key);
  }
  return axis;
}

}  // namespace rc1000::cli
