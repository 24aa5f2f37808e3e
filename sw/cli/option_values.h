// Names, lists and numbers, as an option's value. Whatever is wrong is thrown, as bad input.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "platform/settings/quantity.h"

namespace rc1000::cli {

// Which of the `known` names was typed, in any case.
std::size_t choice_among(const char* noun, std::string_view typed,
                         std::span<const std::string> known);

// At least one. Spaces round them, and stray commas, are passed over.
std::vector<std::string> comma_items(const char* option, std::string_view list);

std::uint64_t read_quantity(const char* option, std::string_view text,
                            platform::Dimension dimension);

// A quantity from `least` to `most`.
std::uint64_t read_between(const char* option, const std::string& text,
                           platform::Dimension dimension, const char* least, const char* most);

std::uint64_t read_size(const std::string& size);

std::uint64_t read_blocks_per_key(const std::string& count);

// A whole number from 1 to `most`.
std::uint64_t read_count(const char* option, const std::string& text, std::uint64_t most);

}  // namespace rc1000::cli
