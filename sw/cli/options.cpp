#include "sw/cli/options.h"

#include <algorithm>
#include <cctype>
#include <sstream>

#include "platform/settings/text.h"
#include "sw/cli/failure.h"

namespace rc1000::cli {
namespace {

using platform::lowered;
using platform::trimmed;

constexpr std::uint64_t kMaxSize = std::uint64_t{1} << 40;

// The digits alone, in lower case.
std::string hex_digits(std::string_view option, const std::string& typed) {
  constexpr std::string_view kSeparators = " \t\r\n:";
  const std::string text = lowered(typed);
  std::string digits;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool starts_group = i == 0 || kSeparators.find(text[i - 1]) != std::string_view::npos;
    if (starts_group && text.compare(i, 2, "0x") == 0) {
      ++i;
    } else if (std::isxdigit(static_cast<unsigned char>(text[i])) != 0) {
      digits += text[i];
    } else if (kSeparators.find(text[i]) == std::string_view::npos) {
      throw Failure(Exit::kBadInput,
                    "{} is not hexadecimal: character {} is not one of 0-9 and a-f", option, i + 1);
    }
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

std::vector<DeviceName> read_devices(const std::string& list) {
  std::vector<DeviceName> devices;
  std::istringstream items(list + ",");
  for (std::string item; std::getline(items, item, ',');) {
    const std::string name = lowered(trimmed(item));
    const auto known = std::ranges::find(device_names(), name, &DeviceName::name);
    if (known == device_names().end()) {
      std::vector<std::string> names;
      for (const DeviceName& device : device_names()) names.push_back(device.name);
      throw Failure(Exit::kBadInput, "there is no device called \"{}\"{}", trimmed(item),
                    platform::suggestion_or_list(name, names));
    }
    if (std::ranges::find(devices, name, &DeviceName::name) != devices.end()) {
      throw Failure(Exit::kBadInput, "--device names {} twice, and the machine has one", name);
    }
    devices.push_back(*known);
  }
  return devices;
}

bool includes(const std::vector<DeviceName>& devices, fastaes::Kind kind) {
  return std::ranges::count(devices, kind, &DeviceName::kind) > 0;
}

std::uint64_t read_size(const std::string& size) {
  try {
    const std::uint64_t bytes = platform::parse_quantity(size, platform::Dimension::kSize);
    if (bytes > kMaxSize) throw std::invalid_argument("is above the limit of 1TiB");
    return bytes;
  } catch (const std::invalid_argument& reason) {
    throw Failure(Exit::kBadInput, "--size \"{}\" {}", size, reason.what());
  }
}

std::uint64_t read_blocks_per_key(const std::string& count) {
  return read_count("--blocks-per-key", count, kMaxSize / AES_BLOCK_BYTES);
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
