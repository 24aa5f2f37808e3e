// Turns the reports in a Linux kernel's log into violations, each at a line of a module.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "platform/guest/source_lines.h"

namespace rc1000::platform {

class KernelReports {
 public:
  KernelReports(SourceLines& lines, std::function<void(Violation)> report)
      : lines_(lines), report_(std::move(report)) {}

  // Returns the text to show. A module's frame gains its source line, and the raw words of a stack
  // are left out.
  std::string read_line(std::string_view line);
  // Reports what has been read. A report has no last line that would mark its end.
  void finish();
  // The next panic is the simulator's own. It is not shown, and is reported as this violation.
  void expect_panic(Violation violation);

 private:
  struct Report {
    Violation violation;
    bool has_stack = false;
    bool is_hidden = false;
    bool ends_in_a_panic = false;
    bool needs_detail = false;         // the next line says what has happened
    const char* next_frame = nullptr;  // what the next frame of a module shows, as in "freed"
  };

  void start_if_heading(std::string_view line);
  void read_detail(std::string_view line);
  void read_frame(std::string_view line, const Cause& place);

  SourceLines& lines_;
  std::function<void(Violation)> report_;
  std::optional<Report> open_;
  bool is_in_raw_stack_ = false;
};

}  // namespace rc1000::platform
