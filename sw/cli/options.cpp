#include "sw/cli/options.h"

#include <algorithm>
#include <cctype>

#include "platform/settings/text.h"
#include "sw/cli/failure.h"

namespace rc1000::cli {
namespace {

using platform::lowered;
using platform::trimmed;

constexpr std::uint64_t kMostBlocks = (std::uint64_t{1} << 40) / RC1000_BLOCK_BYTES;

// The digits alone, in lower case. A group with an odd number of them may lack a zero at either
// end.
std::string hex_digits(std::string_view option, const std::string& typed) {
  const std::string text = lowered(typed) + " ";
  std::string digits;
  std::size_t groups = 0;
  std::optional<std::size_t> odd_group;
  for (std::size_t i = 0, start = 0; i < text.size();) {
    const std::size_t gap = std::string_view(":,-").find(text[i]) != std::string_view::npos
                                ? 1
                                : platform::blank_at(std::string_view(text).substr(i));
    if (gap > 0) {
      groups += i > start ? 1 : 0;
      if ((i - start) % 2 != 0 && !odd_group) odd_group = groups;
      start = i += gap;
    } else if (i == start && text.compare(i, 2, "0x") == 0) {
      i += 2;
    } else if (std::isxdigit(static_cast<unsigned char>(text[i])) != 0) {
      digits += text[i++];
    } else {
      throw Failure(Exit::kBadInput,
                    "{} is not hexadecimal: character {} is not one of 0-9 and a-f", option, i + 1);
    }
  }
  if (odd_group && groups > 1) {
    throw Failure(Exit::kBadInput,
                  "group {} of {} has an odd number of hex digits; write each byte with two",
                  *odd_group, option);
  }
  return digits;
}

std::vector<std::uint8_t> bytes_of(const std::string& digits) {
  std::vector<std::uint8_t> bytes;
  for (std::size_t i = 0; i < digits.size(); i += 2) {
    bytes.push_back(static_cast<std::uint8_t>(std::stoi(digits.substr(i, 2), nullptr, 16)));
  }
  return bytes;
}

}  // namespace

const std::vector<DeviceName>& device_names() {
  static const std::vector<DeviceName> kNames = {{fastaes::Kind::kFpga, "fpga", "FPGA"},
                                                 {fastaes::Kind::kGpu, "gpu", "GPU"},
                                                 {fastaes::Kind::kCpu, "cpu", "CPU"}};
  return kNames;
}

platform::Settings read_settings(const Options& options) {
  platform::Settings settings;
  for (const std::string& file : options.config_files) settings.load(file);
  for (const std::string& assignment : options.assignments) settings.assign(assignment);
  if (options.design) settings.set("fpga.design", *options.design);
  if (options.fidelity) settings.set("simulation.fidelity", *options.fidelity);
  for (const auto& [key, value] : options.recording_settings) {
    if (!value) continue;
    const std::string section = key.substr(0, key.find('.'));
    if (!(section == "trace" ? options.trace : options.wave)) {
      throw Failure(Exit::kBadInput, "--{0}-{1} needs --{0} FILE", section,
                    key.substr(section.size() + 1));
    }
    settings.set(key, *value);
  }
  for (const char* part : {"before", "after"}) {
    const auto given = options.recording_settings.find(std::string("wave.") + part);
    if (given == options.recording_settings.end() || !given->second) continue;
    if (!settings.is_set("wave.trigger"))
      throw Failure(Exit::kBadInput, "--wave-{} needs --wave-trigger", part);
  }
  return settings;
}

std::size_t choice_among(const char* noun, std::string_view typed,
                         std::span<const std::string> known) {
  const std::string name = lowered(trimmed(typed));
  if (const auto found = std::ranges::find(known, name); found != known.end())
    return found - known.begin();
  throw Failure(Exit::kBadInput, "there is no {} called \"{}\"{}", noun, trimmed(typed),
                platform::suggestion_or_list(name, known));
}

std::vector<std::string> comma_items(const char* option, std::string_view list) {
  std::vector<std::string> items;
  for (std::string_view rest = trimmed(list); !rest.empty();) {
    const std::string_view item = rest.substr(0, rest.find(','));
    if (!trimmed(item).empty()) items.emplace_back(trimmed(item));
    rest.remove_prefix(std::min(item.size() + 1, rest.size()));
  }
  if (items.empty()) throw Failure(Exit::kBadInput, "{} has no value", option);
  return items;
}

std::vector<DeviceName> read_devices(const std::string& list) {
  std::vector<std::string> names;
  for (const DeviceName& device : device_names()) names.push_back(device.name);
  std::vector<DeviceName> devices;
  for (const std::string& item : comma_items("--device", list)) {
    const DeviceName& device = device_names()[choice_among("device", item, names)];
    if (includes(devices, device.kind)) {
      throw Failure(Exit::kBadInput, "--device names {} twice, and the machine has one",
                    device.name);
    }
    devices.push_back(device);
  }
  return devices;
}

bool includes(const std::vector<DeviceName>& devices, fastaes::Kind kind) {
  return std::ranges::count(devices, kind, &DeviceName::kind) > 0;
}

std::uint64_t read_between(const char* option, const std::string& text,
                           platform::Dimension dimension, const char* least, const char* most) {
  try {
    const std::uint64_t value = platform::parse_quantity(text, dimension);
    if (value >= platform::parse_quantity(least, dimension) &&
        value <= platform::parse_quantity(most, dimension))
      return value;
    throw std::invalid_argument(fmt::format("is outside {} to {}", least, most));
  } catch (const std::invalid_argument& reason) {
    throw Failure(Exit::kBadInput, "{} \"{}\" {}", option, text, reason.what());
  }
}

std::uint64_t read_size(const std::string& size) {
  return read_between("--size", size, platform::Dimension::kSize, "0B", "1TiB");
}

std::uint64_t read_blocks_per_key(const std::string& count) {
  return read_count("--blocks-per-key", count, kMostBlocks);
}

std::uint64_t read_count(const char* option, const std::string& text, std::uint64_t most) {
  try {
    const std::uint64_t count = platform::parse_quantity(text, platform::Dimension::kCount);
    if (count >= 1 && count <= most) return count;
    throw std::invalid_argument(fmt::format("is not from 1 to {}", most));
  } catch (const std::invalid_argument& reason) {
    throw Failure(Exit::kBadInput, "{} \"{}\" {}", option, text, reason.what());
  }
}

std::vector<std::uint8_t> read_key(const std::string& hex) {
  const std::string digits = hex_digits("--key", hex);
  if (digits.size() != 32 && digits.size() != 48 && digits.size() != 64) {
    throw Failure(Exit::kBadInput,
                  "--key has {} hex digits; a key of 128, 192 or 256 bits has 32, 48 or 64",
                  digits.size());
  }
  return bytes_of(digits);
}

fastaes::Counter read_iv(const std::string& hex) {
  const std::string digits = hex_digits("--iv", hex);
  fastaes::Counter counter{};
  if (digits.size() != 2 * counter.size()) {
    throw Failure(Exit::kBadInput, "--iv has {} hex digits; the whole first counter block has 32",
                  digits.size());
  }
  std::ranges::copy(bytes_of(digits), counter.begin());
  return counter;
}

}  // namespace rc1000::cli
