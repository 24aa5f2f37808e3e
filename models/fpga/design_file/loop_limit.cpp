// Generated code has no line numbers, so a loop is located in the Verilog by the variable names in
// its condition.
#include "models/fpga/design_file/loop_limit.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "models/fpga/design_file/rtl_context.h"
#include "models/fpga/design_file/source_facts.h"

namespace rc1000::design_file {
namespace {

using Words = std::set<std::string>;

// After the limit is reached, running loops are recorded for this many more iterations, so that an
// enclosing loop is recorded too.
constexpr std::uint64_t kObservedIterations = 1'000'000;
constexpr std::size_t kMaxLocations = 5;

Words words_in(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
  std::istringstream stream(text);
  Words words;
  for (std::string word; stream >> word;) words.insert(word);
  return words;
}

// Verilator joins a variable's scopes and its name by double underscores.
Words names_in(const char* condition) {
  Words names;
  for (const std::string& word : words_in(condition)) {
    const std::size_t separator = word.rfind("__");
    const std::string name = separator != std::string::npos ? word.substr(separator + 2) : word;
    if (std::isdigit(static_cast<unsigned char>(word[0])) != 0 || word == "true") continue;
    names.insert(name.starts_with("Vrepeat") ? "repeat" : name);
  }
  return names.empty() ? Words{"forever", "1"} : names;
}

// Returns FILE:LINE of each loop statement that matches the largest number of these names.
std::vector<std::string> locations_of(const Words& names) {
  std::vector<std::string> locations;
  std::ptrdiff_t best_count = 1;
  std::string file;
  unsigned number = 0;
  std::istringstream lines{std::string(source_facts.verilog)};
  for (std::string line; std::getline(lines, line); ++number) {
    if (line.starts_with("`line ")) {
      std::istringstream(line.substr(line.find(' '))) >> number;
      --number;
      file = line.substr(0, line.rfind('"'));
      file.erase(0, file.find_last_of("/\"") + 1);
      continue;
    }
    const Words words = words_in(line);
    const auto has = [&words](const std::string& word) { return words.contains(word); };
    const bool is_loop = has("while") || has("repeat") || has("forever") ||
                         (has("for") && !names.contains("forever"));
    const std::ptrdiff_t count = is_loop ? std::ranges::count_if(names, has) : 0;
    if (count < best_count) continue;
    if (std::exchange(best_count, count) < count) locations.clear();
    locations.push_back(file + ":" + std::to_string(number));
  }
  return locations;
}

}  // namespace

void record_endless_loop(const char* condition) {
  static std::set<const char*> running;
  if (loop_iterations == kMaxLoopIterations + 1) running.clear();
  running.insert(condition);
  if (loop_iterations < kMaxLoopIterations + kObservedIterations) return;

  std::set<std::string> locations;
  for (const char* loop : running) {
    for (const std::string& location : locations_of(names_in(loop))) locations.insert(location);
  }
  std::string list;
  for (std::size_t count = 0; const std::string& location : locations) {
    if (count++ < kMaxLocations) list += (list.empty() ? " at " : " or ") + location;
  }
  throw RtlStop("it does not return from one clock edge, because the loop" +
                (list.empty() ? " on " + std::string(condition) : list) + " has not ended after " +
                std::to_string(kMaxLoopIterations) + " iterations");
}

}  // namespace rc1000::design_file
