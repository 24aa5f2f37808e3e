// The violations that have failed a call, and whose text the program has not fetched with
// rc1000_error(). Any thread may call these functions at any time.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace rc1000::platform {

// rc1000_error() returns at most this many bytes.
inline constexpr std::size_t kMaxErrorLength = 8191;

void add_unfetched_error(std::string_view text);
void mark_error_fetched(std::string_view text);
// Returns the oldest unfetched error, and clears the list.
std::optional<std::string> take_unfetched_error();

}  // namespace rc1000::platform
