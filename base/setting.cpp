#include "base/setting.h"

#include "base/quoting.h"

namespace rc1000 {

std::string assignment_list(const std::vector<std::string>& assignments) {
  std::string list;
  for (std::string assignment : assignments) {
    const std::size_t value = assignment.find('=') + 1;
    if (assignment.find_first_of(kAssignmentSeparators) != std::string::npos ||
        assignment.find_first_of("\"'") == value) {
      const char quote = assignment.find('"') == std::string::npos ? '"' : '\'';
      assignment.insert(value, 1, quote).push_back(quote);
    }
    list.append(list.empty() ? "" : ",").append(assignment);
  }
  return list;
}

std::string set_variable(const std::vector<std::string>& assignments) {
  return "RC1000_SET=" + shell_word(assignment_list(assignments));
}

}  // namespace rc1000
