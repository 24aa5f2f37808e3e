// Parses option values: names, lists and numbers. The parse_*() functions throw bad_input().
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

// Returns the index of `typed` in `known`, ignoring letter case. `noun` is for the error message.
std::size_t parse_choice(const char* noun, std::string_view typed,
                         std::span<const std::string> known);

// Splits a comma list, which must have at least one item. Spaces and extra commas are ignored.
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

// Returns the number if `text` is "128", "192" or "256", and otherwise nothing.
std::optional<unsigned> key_bits_in(const std::string& text);

}  // namespace rc1000::cli
