#include "sw/cli/option_values.h"

#include <algorithm>

#include "base/text.h"
#include "sw/cli/failure.h"
#include "sw/fastaes/device.h"

namespace rc1000::cli {
namespace {

constexpr std::uint64_t kMostBlocks = (std::uint64_t{1} << 40) / RC1000_BLOCK_BYTES;

}  // namespace

std::size_t choice_among(const char* noun, std::string_view typed,
                         std::span<const std::string> known) {
  const std::string name = lowered(trimmed(typed));
  if (const auto found = std::ranges::find(known, name); found != known.end())
    return found - known.begin();
  throw Failure(Exit::kBadInput, "there is no {} called \"{}\"{}", noun, trimmed(typed),
                suggestion_or_list(name, known));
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

std::uint64_t read_quantity(const char* option, std::string_view text,
                            platform::Dimension dimension) {
  try {
    return platform::parse_quantity(text, dimension);
  } catch (const std::invalid_argument& reason) {
    throw Failure(Exit::kBadInput, "{} \"{}\" {}", option, text, reason.what());
  }
}

std::uint64_t read_between(const char* option, const std::string& text,
                           platform::Dimension dimension, const char* least, const char* most) {
  const std::uint64_t value = read_quantity(option, text, dimension);
  if (value >= platform::parse_quantity(least, dimension) &&
      value <= platform::parse_quantity(most, dimension))
    return value;
  throw Failure(Exit::kBadInput, "{} \"{}\" is outside {} to {}", option, text, least, most);
}

std::uint64_t read_size(const std::string& size) {
  return read_between("--size", size, platform::Dimension::kSize, "0B", "1TiB");
}

std::uint64_t read_blocks_per_key(const std::string& count) {
  return read_count("--blocks-per-key", count, kMostBlocks);
}

std::uint64_t read_count(const char* option, const std::string& text, std::uint64_t most) {
  const std::uint64_t count = read_quantity(option, text, platform::Dimension::kCount);
  if (count >= 1 && count <= most) return count;
  throw Failure(Exit::kBadInput, "{} \"{}\" is not from 1 to {}", option, text, most);
}

}  // namespace rc1000::cli
