#include "sw/html/page.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/quoting.h"

namespace rc1000::html {
namespace {

constexpr const char* kPageStyle =
#include "page.css.inc"
    ;

}  // namespace

std::string escape(std::string_view text) {
  std::string escaped;
  for (const char c : printable(valid_utf8(text))) {
    const bool special = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    escaped += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

std::string table(const Table& rows, std::string_view alignment,
                  const std::set<std::size_t>& marked) {
  std::string html = "<div class=scroll><table>\n";
  for (const auto& row : rows) {
    const std::size_t number = &row - rows.data();
    html += marked.contains(number) ? fmt::format("<tr class=marked id=row{}>", number) : "<tr>";
    for (std::size_t i = 0; i < row.size(); ++i) {
      html += fmt::format("<{0} class={1}>{2}</{0}>", number == 0 ? "th" : "td",
                          alignment[std::min(i, alignment.size() - 1)], escape(row[i]));
    }
    html += "</tr>\n";
  }
  return html + "</table></div>\n";
}

std::string page(std::string_view title, std::string_view body) {
  return fmt::format(
      "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
      "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
      "<title>{0}</title>\n<style>\n{1}</style>\n<main>\n<h1>{0}</h1>\n{2}</main>\n</html>\n",
      escape(title), kPageStyle, body);
}

}  // namespace rc1000::html
