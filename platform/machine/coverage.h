// The coverage of the designs that one card has run: the counts of cover statements, and for
// fpga.coverage those of lines and toggles.
#pragma once

#include <rc1000/design.h>

#include <cstdint>
#include <map>
#include <string>

namespace rc1000::platform {

class Coverage {
 public:
  // `path` is the lcov file, or empty for none. Throws Error if it cannot be written.
  explicit Coverage(const std::string& path);

  void add(const rc1000_cover_point& point);
  // Prints the counts of the cover statements on standard error, and writes the file. Only the
  // first call does anything. Throws Error.
  void finish();

 private:
  using Points = std::map<std::pair<std::uint32_t, std::string>, std::uint64_t>;  // line and name
  struct File {
    std::map<std::uint32_t, std::uint64_t> lines;
    Points toggles;
    Points statements;
  };

  std::string statements_text() const;
  std::string lcov_text() const;

  std::string path_;
  std::map<std::string, File> files_;
  bool is_finished_ = false;
};

}  // namespace rc1000::platform
