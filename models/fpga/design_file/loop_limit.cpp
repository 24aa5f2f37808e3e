// Generated code has no line numbers. So a loop is found in the Verilog by the variables that its
// condition names.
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

// Long enough for an outer loop to go round too.
constexpr std::uint64_t kObservedIterations = 1'000'000;
constexpr std::size_t kMostPlaces = 5;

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
    const std::size_t joint = word.rfind("__");
    const std::string name = joint != std::string::npos ? word.substr(joint + 2) : word;
    if (std::isdigit(static_cast<unsigned char>(word[0])) != 0 || word == "true") continue;
    names.insert(name.starts_with("Vrepeat") ? "repeat" : name);
  }
  return names.empty() ? Words{"forever", "1"} : names;
}

// The loop statements that have the most of these names, as FILE:LINE.
std::vector<std::string> places_of(const Words& names) {
  std::vector<std::string> places;
  std::ptrdiff_t most = 1;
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
    if (count < most) continue;
    if (std::exchange(most, count) < count) places.clear();
    places.push_back(file + ":" + std::to_string(number));
  }
  return places;
}

}  // namespace

void note_endless_loop(const char* condition) {
  static std::set<const char*> running;
  if (loop_iterations == kMostLoopIterations + 1) running.clear();
  running.insert(condition);
  if (loop_iterations < kMostLoopIterations + kObservedIterations) return;

  std::set<std::string> places;
  for (const char* one : running) {
    for (const std::string& place : places_of(names_in(one))) places.insert(place);
  }
  std::string list;
  for (std::size_t count = 0; const std::string& place : places) {
    if (count++ < kMostPlaces) list += (list.empty() ? " at " : " or ") + place;
  }
  throw RtlStop("it does not return from one clock edge, because the loop" +
                (list.empty() ? " on " + std::string(condition) : list) + " has not ended after " +
                std::to_string(kMostLoopIterations) + " iterations");
}

}  // namespace rc1000::design_file
