// Facts about an OpenCL program that PTX cannot express. They precede each translation unit, as a
// comment that holds JSON, so a program's binary is still plain PTX.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace rc1000::ptx {

struct ArgumentNote {
  std::string name;
  std::string type;        // such as "float*"
  std::string qualifiers;  // such as "const restrict"
};

struct KernelNote {
  std::vector<ArgumentNote> arguments;
  std::array<std::uint32_t, 3> required_group_size{};  // zeros if the kernel requires none
};

struct Annotations {
  // Reads the comments of every unit. Throws Error if one is malformed.
  static Annotations in(std::string_view text);
  std::string as_comment() const;

  // Returns the text of a line without its indentation, or nothing if it is not known.
  std::string source_line(const std::string& file, std::uint32_t line) const;

  std::string compiler;  // such as "clang 19.1.7"
  std::map<std::string, KernelNote> kernels;
  std::map<std::string, std::vector<std::string>> sources;  // the lines of each main file
};

}  // namespace rc1000::ptx
