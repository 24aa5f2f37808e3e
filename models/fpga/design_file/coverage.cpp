// Verilator's only public interface to its counters is the file that it writes, so that is parsed.
#include "models/fpga/design_file/coverage.h"

#include <sys/mman.h>
#include <unistd.h>
#include <verilated_cov.h>

#include <fstream>
#include <map>
#include <sstream>

#include "models/fpga/design_file/source_facts.h"

namespace rc1000::design_file {
namespace {

using Names = std::map<std::string, std::string>;

Names pairs_in(std::string_view text, char before_value, char after_value) {
  Names pairs;
  std::istringstream stream{std::string(text)};
  for (std::string key, value;
       std::getline(stream, key, before_value) && std::getline(stream, value, after_value);) {
    pairs[key] = value;
  }
  return pairs;
}

// A line is "C '\1key\2value\1key\2value...' count". The key S lists a block's lines, as in 4,6-9.
void report_point(const std::string& line, const Names& files, const rc1000_environment& to) {
  constexpr std::string_view kStart = "C '\1";
  const std::size_t end = line.rfind('\'');
  if (!line.starts_with(kStart)) return;
  Names keys = pairs_in(line.substr(kStart.size(), end - kStart.size()), '\2', '\1');
  const auto file = files.find(keys["f"]);
  if (file == files.end()) return;
  const std::string& page = keys["page"];
  rc1000_cover_point point{.kind = page.starts_with("v_user")     ? RC1000_COVER_STATEMENT
                                   : page.starts_with("v_toggle") ? RC1000_COVER_TOGGLE
                                                                  : RC1000_COVER_LINE,
                           .file = file->second.c_str(),
                           .name = keys["o"].c_str(),
                           .count = std::stoull(line.substr(end + 1))};
  if (page.starts_with("v_expr") || page.starts_with("v_fsm")) return;
  const bool is_block = point.kind == RC1000_COVER_LINE && !keys["S"].empty();
  if (!is_block && point.kind == RC1000_COVER_LINE && keys["o"] == "else")
    return;  // it has no text
  std::istringstream ranges(keys[is_block ? "S" : "l"]);
  for (std::string range; std::getline(ranges, range, ',');) {
    const auto last = std::stoul(range.substr(range.find('-') + 1));
    for (point.line = std::stoul(range); point.line <= last; ++point.line)
      to.cover(to.context, &point);
  }
}

}  // namespace

void report_coverage(RtlContext& context) {
  if (context.environment.cover == nullptr) return;
  const int descriptor = memfd_create("coverage", MFD_CLOEXEC);
  const std::string path = "/proc/self/fd/" + std::to_string(descriptor);
  context.coveragep()->write(path.c_str());
  std::ifstream written(path);
  close(descriptor);
  const Names files = pairs_in(source_facts.covered_files, '\n', '\n');
  for (std::string line; std::getline(written, line);)
    report_point(line, files, context.environment);
}

}  // namespace rc1000::design_file
