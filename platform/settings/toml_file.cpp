#include "platform/settings/toml_file.h"

#include <toml++/toml.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <set>
#include <sstream>

#include "base/error.h"
#include "base/quoting.h"
#include "base/text.h"

namespace rc1000::platform {
namespace {

constexpr std::size_t kMaxFileBytes = std::size_t{64} << 10;
// This also limits the depth of nesting, which the TOML parser handles recursively.
constexpr std::size_t kMaxLineBytes = 4096;

std::vector<std::string> lines_of(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\ufeff";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<std::string> lines = split_lines(std::string(text));
  for (std::string& line : lines) {
    if (line.ends_with('\r')) line.pop_back();
  }
  return lines;
}

// The most common mistake is a quantity or a name without quotes.
std::string hint_for(std::string_view line) {
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos) return {};
  const std::string_view value = trimmed(line.substr(equals + 1, line.find('#') - equals - 1));
  if (value.find("\u201c") != std::string_view::npos || value.starts_with("\u2018")) {
    return "; use straight quotes, not curly ones";
  }
  if (value.starts_with('"') && value.find('\\') != std::string_view::npos) {
    return "; between double quotes a backslash starts an escape, so write a path with forward "
           "slashes, as it is on Linux";
  }
  const bool bare = value.find_first_of("\"'[{") == std::string_view::npos &&
                    std::ranges::any_of(value, [](unsigned char c) { return std::isalpha(c); });
  if (value != lowered(value) && (lowered(value) == "true" || lowered(value) == "false")) {
    return "; write true and false in lower case";
  }
  if (!bare || value == "true" || value == "false") return {};
  return fmt::format("; text and quantities need quotes, as in \"{}\"", value);
}

TomlEntry entry_for(const std::string& key, const toml::node& node, const std::string& name) {
  const unsigned line = node.source().begin.line;
  if (const auto* text = node.as_string()) return {key, text->get(), line};
  if (const auto* integer = node.as_integer()) return {key, std::to_string(integer->get()), line};
  if (const auto* real = node.as_floating_point())
    return {key, fmt::format("{}", real->get()), line};
  if (const auto* flag = node.as_boolean()) return {key, flag->get() ? "true" : "false", line};
  if (const auto* list = node.as_array();
      list != nullptr && lowered(key) == "pci.devices" &&
      (list->empty() || list->is_homogeneous(toml::node_type::string))) {
    std::string items;
    for (const toml::node& item : *list) items += item.as_string()->get() + ",";
    return {key, items, line};
  }
  throw bad_input("{}:{}: {} must be a single number, text, true or false", name, line, key);
}

}  // namespace

std::vector<TomlEntry> parse_toml(std::string_view toml, const std::string& name) {
  const std::vector<std::string> lines = lines_of(toml);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (valid_utf8(lines[i]) != lines[i]) {
      throw bad_input("{}:{}: the line is not in UTF-8; save it as UTF-8", name, i + 1);
    }
    if (lines[i].size() <= kMaxLineBytes) continue;
    throw bad_input("{}:{}: the line is longer than the limit of {} bytes", name, i + 1,
                    kMaxLineBytes);
  }

  toml::table root;
  try {
    root = toml::parse(toml);
  } catch (const toml::parse_error& error) {
    const std::size_t line = error.source().begin.line;
    throw bad_input("{}:{}: {}{}", name, line, error.description(),
                    line - 1 < lines.size() ? hint_for(lines[line - 1]) : "");
  }

  std::vector<TomlEntry> entries;
  for (const auto& [outer, node] : root) {
    const std::string prefix(outer.str());
    if (const auto* section = node.as_table()) {
      for (const auto& [inner, value] : *section) {
        entries.push_back(entry_for(prefix + "." + std::string(inner.str()), value, name));
      }
    } else {
      entries.push_back(entry_for(prefix, node, name));
    }
  }
  std::ranges::stable_sort(entries, {}, &TomlEntry::line);

  // The TOML parser rejects duplicate keys, but it is case-sensitive and settings are not.
  std::set<std::string> seen;
  for (const TomlEntry& entry : entries) {
    if (seen.insert(lowered(entry.key)).second) continue;
    throw bad_input("{}:{}: {} is given twice", name, entry.line, entry.key);
  }
  return entries;
}

std::vector<TomlEntry> read_toml(const std::filesystem::path& file) {
  const std::string name = file.string();
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(name.c_str(), "rb"),
                                                               std::fclose);
  std::string text(kMaxFileBytes + 1, '\0');
  if (stream) text.resize(std::fread(text.data(), 1, text.size(), stream.get()));
  if (!stream || std::ferror(stream.get()) != 0) {
    throw bad_input("cannot read the settings file {}: {}", name, std::strerror(errno));
  }
  if (text.size() > kMaxFileBytes) {
    throw bad_input("the settings file {} is larger than the limit of {} KiB", name,
                    kMaxFileBytes / 1024);
  }
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw bad_input("the settings file {} is in UTF-16; save it as UTF-8", name);
  }
  return parse_toml(text, name);
}

std::string toml_string(const std::string& text) {
  std::ostringstream literal;
  literal << toml::toml_formatter(toml::value<std::string>(text),
                                  toml::format_flags::allow_unicode_strings);
  return literal.str();
}

}  // namespace rc1000::platform
