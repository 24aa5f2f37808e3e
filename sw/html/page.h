// The small, static HTML pages of `image`, `reproduce` and `sweep`. Each is one file with no
// script.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "base/table.h"

namespace rc1000::html {

// Escapes text for an element or a quoted attribute.
std::string escape(std::string_view text);

// The first row is the heading. `alignment` is as for format_table(). The rows whose numbers are
// in `marked` are highlighted, and a link to #row3 leads to row 3.
std::string table(const Table& rows, std::string_view alignment,
                  const std::set<std::size_t>& marked = {});

// `title` is text, and `body` is HTML.
std::string page(std::string_view title, std::string_view body);

}  // namespace rc1000::html
