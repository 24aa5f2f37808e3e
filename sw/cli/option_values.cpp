#include "sw/cli/option_values.h"

#include <algorithm>

#include "base/text.h"

namespace rc1000::cli {
namespace {

constexpr std::uint64_t kMaxBlocks = (std::uint64_t{1} << 40) / RC1000_BLOCK_BYTES;

}  // namespace

std::size_t parse_choice(const char* noun, std::string_view typed,
                         std::span<const std::string> known) {
  const std::string name = lowered(trimmed(typed));
  if (const auto found = std::ranges::find(known, name); found != known.end())
    return found - known.begin();
  throw bad_input("there is no {} called \"{}\"{}", noun, trimmed(typed),
                  suggestion_or_list(name, known));
}

std::vector<std::string> parse_list(const char* option, std::string_view list) {
  const std::vector<std::string_view> items = split_list(list, ",");
  if (items.empty()) throw bad_input("{} has no value", option);
  return {items.begin(), items.end()};
}

std::uint64_t parse_option_quantity(const char* option, std::string_view text,
                                    platform::Dimension dimension) {
  try {
    return platform::parse_quantity(text, dimension);
  } catch (const Error& reason) {
    throw bad_input("{} \"{}\" {}", option, text, reason.what());
  }
}

std::uint64_t parse_between(const char* option, const std::string& text,
                            platform::Dimension dimension, const char* least, const char* most) {
  const std::uint64_t value = parse_option_quantity(option, text, dimension);
  if (value >= platform::parse_quantity(least, dimension) &&
      value <= platform::parse_quantity(most, dimension))
    return value;
  throw bad_input("{} \"{}\" is outside {} to {}", option, text, least, most);
}

std::uint64_t parse_size(const std::optional<std::string>& size) {
  return parse_between("--size", size.value_or("8MiB"), platform::Dimension::kSize, "0B", "1TiB");
}

std::uint64_t parse_blocks_per_key(const std::string& count) {
  return parse_count("--blocks-per-key", count, kMaxBlocks);
}

std::uint64_t parse_count(const char* option, const std::string& text, std::uint64_t most) {
  const std::uint64_t count = parse_option_quantity(option, text, platform::Dimension::kCount);
  if (count >= 1 && count <= most) return count;
  throw bad_input("{} \"{}\" is not from 1 to {}", option, text, most);
}

jobs::DeviceList parse_devices(const std::string& list) {
  std::vector<std::string> names(jobs::kAllDevices.size());
  std::ranges::transform(jobs::kAllDevices, names.begin(), jobs::device_name);
  jobs::DeviceList devices;
  for (const std::string& item : parse_list("--device", list)) {
    const fastaes::Kind device = jobs::kAllDevices[parse_choice("device", item, names)];
    if (jobs::includes(devices, device))
      throw bad_input("--device names {} twice, and the machine has one",
                      jobs::device_name(device));
    devices.push_back(device);
  }
  return devices;
}

std::optional<unsigned> key_bits_in(const std::string& text) {
  if (text != "128" && text != "192" && text != "256") return std::nullopt;
  return std::stoul(text);
}

}  // namespace rc1000::cli
