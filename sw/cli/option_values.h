// Names, lists and numbers, as an option's value. Each function throws bad_input().
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "platform/settings/quantity.h"
#include "sw/jobs/devices.h"

namespace rc1000::cli {

// Which of the `known` names was typed, in any case.
std::size_t parse_choice(const char* noun, std::string_view typed,
                         std::span<const std::string> known);

// At least one. Spaces around them and extra commas are ignored.
std::vector<std::string> parse_list(const char* option, std::string_view list);

std::uint64_t parse_option_quantity(const char* option, std::string_view text,
                                    platform::Dimension dimension);

// A quantity from `least` to `most`.
std::uint64_t parse_between(const char* option, const std::string& text,
                            platform::Dimension dimension, const char* least, const char* most);

// --size, which is 8MiB by default.
std::uint64_t parse_size(const std::optional<std::string>& size);

std::uint64_t parse_blocks_per_key(const std::string& count);

// A whole number from 1 to `most`.
std::uint64_t parse_count(const char* option, const std::string& text, std::uint64_t most);

// The values of `trace export --format`.
inline std::vector<std::string> export_formats() {
  return {"perfetto", "csv"};
}

// --device: a comma list of different devices.
jobs::DeviceList parse_devices(const std::string& list);

// "128", "192" or "256".
std::optional<unsigned> key_bits_in(const std::string& text);

}  // namespace rc1000::cli
