#include "platform/machine/coverage.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/new_file.h"
#include "base/output.h"
#include "base/quoting.h"

namespace rc1000::platform {
namespace {

constexpr const char* kSetting = "fpga.coverage";
constexpr std::size_t kMaxStatementsShown = 20;

}  // namespace

Coverage::Coverage(const std::string& path) {
  if (path.empty()) return;
  NewFile::check(kSetting, path);
  path_ = std::filesystem::absolute(path);  // the program may change its working directory
  if (std::string start; std::ifstream(path_) >> start && !start.starts_with("TN:"))
    throw bad_input("{} = {} names a file that is not in lcov's format", kSetting, path);
}

void Coverage::add(const rc1000_cover_point& point) {
  File& file = files_[point.file];
  if (point.kind == RC1000_COVER_TOGGLE) {
    file.toggles[{point.line, point.name}] += point.count;
    return;
  }
  file.lines[point.line] += point.count;
  if (point.kind == RC1000_COVER_STATEMENT)
    file.statements[{point.line, point.name}] += point.count;
}

// The statements that were never hit come first.
std::string Coverage::statements_text() const {
  std::vector<std::pair<bool, std::string>> lines;
  for (const auto& [path, file] : files_) {
    for (const auto& [place, count] : file.statements) {
      lines.emplace_back(count > 0,
                         fmt::format("rc1000: cover {}at {}:{} was hit {} time{}\n",
                                     place.second == "cover" ? "" : printable(place.second) + " ",
                                     printable(std::filesystem::path(path).filename().string()),
                                     place.first, count, count == 1 ? "" : "s"));
    }
  }
  std::ranges::stable_sort(lines, {}, &std::pair<bool, std::string>::first);
  std::string text;
  for (std::size_t i = 0; i < std::min(lines.size(), kMaxStatementsShown); ++i)
    text += lines[i].second;
  if (lines.size() <= kMaxStatementsShown) return text;
  return text + fmt::format("rc1000: {} of {} cover statements were hit; {} records them all\n",
                            std::ranges::count(lines, true, &std::pair<bool, std::string>::first),
                            lines.size(), kSetting);
}

// A bit's toggles are a branch on the line that declares it.
std::string Coverage::lcov_text() const {
  const auto hits = [](const auto& points) {
    return std::ranges::count_if(points, [](const auto& point) { return point.second > 0; });
  };
  std::string text = "TN:\n";
  for (const auto& [path, file] : files_) {
    text += fmt::format("SF:{}\n", path);
    auto lines = file.lines;
    std::map<std::uint32_t, unsigned> branches;
    for (const auto& [place, count] : file.toggles) {
      text += fmt::format("BRDA:{},0,{},{}\n", place.first, branches[place.first]++, count);
      if (!file.lines.contains(place.first)) lines[place.first] += count;
    }
    text += fmt::format("BRF:{}\nBRH:{}\n", file.toggles.size(), hits(file.toggles));
    for (const auto& [line, count] : lines) text += fmt::format("DA:{},{}\n", line, count);
    text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", lines.size(), hits(lines));
  }
  return text;
}

void Coverage::finish() {
  if (std::exchange(is_finished_, true)) return;
  std::fputs(statements_text().c_str(), stderr);
  if (path_.empty()) return;
  if (files_.empty())
    throw bad_input("{} is set, but no design that ran was built with --coverage", kSetting);
  Output output(kSetting, path_);
  output.write(lcov_text());
  output.finish();
  output.commit();
}

}  // namespace rc1000::platform
