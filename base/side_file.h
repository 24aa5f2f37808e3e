// Files that are written beside an output, under a name that the user did not choose.
//
// Each ends in a comment with a checksum. Only a file whose checksum is right, and which is
// therefore unedited output of this program, is ever replaced.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace rc1000 {

struct SideFileKind {
  std::string_view title;  // appears in the checksum comment, so one kind never replaces another
  std::string_view comment_start;
  std::string_view comment_end = {};

  // Returns `text` with the checksum comment appended.
  std::string with_checksum(std::string text) const;
  // True if the file does not exist, or is an unedited file of this kind.
  bool may_write(const std::filesystem::path& file) const;
  // The first of run.html, run.2.html and so on that may be written.
  std::filesystem::path writable_name(const std::filesystem::path& preferred) const;
};

}  // namespace rc1000
