// Part of each design file (a shared library with the Verilated RTL). Declares the data that the
// build embeds from the Verilog sources (rc1000_verilate/embedding.py).
#pragma once

#include <span>
#include <string_view>

namespace rc1000::design_file {

struct SourceFacts {
  struct File {
    std::string_view name;
    std::string_view contents;
  };

  std::string_view verilog;              // preprocessed, with `line directives
  std::string_view combinational_loops;  // for a message; empty if Verilator found none
  std::span<const File> memory_files;    // the embedded $readmemh and $readmemb files
  std::string_view covered_files;  // two lines for each: Verilator's name for it, and its path
};

inline SourceFacts source_facts;

}  // namespace rc1000::design_file
