// The I/O totals of a summary as formatted tables, for both `trace summary` and the report.
#pragma once

#include <string>
#include <vector>

#include "traces/analysis/summary.h"

namespace rc1000::traces {

struct IoSection {
  struct Table {
    std::string alignment;                       // l or r for each column
    std::vector<std::vector<std::string>> rows;  // the heading first
  };

  std::string title;
  std::string component;
  std::vector<std::string> sentences;
  std::vector<Table> tables;
};

// A section for each device that was used, and one for the program if it made any call.
std::vector<IoSection> io_sections(const Trace& trace, const Summary& summary);

// For each device whose counts of accesses, transfers or interrupts differ, those counts.
std::vector<IoSection::Table> io_changes(const Summary& a, const Summary& b);

}  // namespace rc1000::traces
