#include "base/text.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <sstream>
#include <utility>
#include <vector>

namespace rc1000 {
namespace {

// Text that was pasted from a document has no-break, thin and zero-width spaces, and what was read
// from a file may have a byte-order mark.
constexpr std::string_view kBlanks[] = {" ",      "\t",     "\r",     "\n",    "\u00a0",
                                        "\u2009", "\u202f", "\u200b", "\ufeff"};

// Counts the insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before;
  std::vector<std::size_t> previous;
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before = std::exchange(previous, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, replaced});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::string_view after_dot(std::string_view name) {
  return name.substr(name.rfind('.') + 1);
}

}  // namespace

std::size_t blank_at(std::string_view text) {
  for (const std::string_view blank : kBlanks) {
    if (text.starts_with(blank)) return blank.size();
  }
  return 0;
}

std::string_view trimmed(std::string_view text) {
  while (const std::size_t blank = blank_at(text)) text.remove_prefix(blank);
  for (std::size_t length = 0; std::exchange(length, text.size()) != text.size();) {
    for (const std::string_view blank : kBlanks) {
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

std::string lowered(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), [](unsigned char c) { return std::tolower(c); });
  return result;
}

std::string suggestion(std::string_view typed, std::span<const std::string> known) {
  constexpr std::size_t kLongestName = 64;
  if (typed.size() > kLongestName) return {};
  const std::string word = lowered(typed);
  std::size_t best_distance = std::clamp<std::size_t>((word.size() + 1) / 4, 1, 3) + 1;
  std::string best;
  for (const std::string& name : known) {
    // A wrong or missing section in a setting's name counts as one edit.
    const std::string other = lowered(name);
    const std::size_t distance =
        std::min(edit_distance(word, other), edit_distance(after_dot(word), after_dot(other)) + 1);
    if (distance < best_distance) {
      best_distance = distance;
      best = name;
    }
  }
  // Otherwise, try a name that the user has shortened or extended, such as --dev or --output.
  constexpr std::size_t kShortestStem = 4;
  const auto shares_stem = [&word](const std::string& name) {
    return std::min(word.size(), name.size()) >= kShortestStem &&
           (name.starts_with(word) || word.starts_with(name));
  };
  if (best.empty() && std::ranges::count_if(known, shares_stem) == 1)
    best = *std::ranges::find_if(known, shares_stem);
  return best.empty() ? "" : "; did you mean " + best + "?";
}

std::string suggestion_or_list(std::string_view typed, std::span<const std::string> known) {
  const std::string close = suggestion(typed, known);
  return close.empty() && !known.empty() ? "; choose " + alternatives(known) : close;
}

std::string alternatives(std::span<const std::string> names) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) text += i + 1 == names.size() ? " or " : ", ";
    text += names[i];
  }
  return text;
}

bool is_word(std::string_view text, std::string_view others) {
  return !text.empty() && std::ranges::all_of(text, [others](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' ||
           others.find(c) != std::string_view::npos;
  });
}

std::vector<std::string_view> split_list(std::string_view list, std::string_view separators) {
  std::vector<std::string_view> items;
  while (!list.empty()) {
    const std::string_view item = list.substr(0, list.find_first_of(separators));
    if (!trimmed(item).empty()) items.push_back(trimmed(item));
    list.remove_prefix(std::min(item.size() + 1, list.size()));
  }
  return items;
}

std::vector<std::string> split_lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::optional<std::string> take_line(std::string& buffer) {
  const std::size_t end = buffer.find('\n');
  if (end == std::string::npos) return std::nullopt;
  std::string line = buffer.substr(0, end + 1);
  buffer.erase(0, end + 1);
  return line;
}

}  // namespace rc1000
