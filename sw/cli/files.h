// Files that the program keeps for itself, and the "-" that stands for a standard stream.
#pragma once

#include <filesystem>
#include <string>

#include "sw/cli/descriptor.h"

namespace rc1000::cli {

// All of a file, or nothing if it cannot be read.
std::string contents_of(const std::filesystem::path& file);

// Unlike std::filesystem's, this gives a folder that does not exist too, for an error to name.
std::string temporary_folder();

// A file with no name, which therefore nothing can leave behind. Throws Failure.
Descriptor memory_file();

// What to call an input in a message.
inline std::string input_name(const std::string& path) {
  return path == "-" ? "standard input" : path;
}

// Where the file system has an input, and an output.
inline std::string input_path(const std::string& path) {
  return path == "-" ? "/dev/stdin" : path;
}
inline std::string output_path(const std::string& path) {
  return path == "-" ? "/dev/stdout" : path;
}

}  // namespace rc1000::cli
