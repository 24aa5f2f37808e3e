// Operations on files and their names.
#pragma once

#include <filesystem>
#include <string>

#include "base/descriptor.h"

namespace rc1000 {

// Whether both paths refer to one file, possibly through links. The file need not exist yet.
bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other);

// The absolute path of the file that `path` leads to through symbolic links. It need not exist.
std::filesystem::path link_target(const std::filesystem::path& path);

// An unused hidden name in the folder of `path`.
std::filesystem::path temporary_name_beside(const std::filesystem::path& path);

// Inserts a number into a file name: run.db for 1, run.2.db for 2, and so on.
std::filesystem::path numbered(std::filesystem::path path, unsigned number);

// Copies the owner, group, mode, ACL and extended attributes of `original` to the open file. If the
// group cannot be copied, the mode is reduced so that nobody gains access. Returns false, with
// errno set, on failure.
bool copy_access(const std::filesystem::path& original, int file);

// Removes all access but the owner's. Returns false, with errno set, on failure.
bool restrict_to_owner(int file);

// Opens /dev/null in place of each closed standard stream. Otherwise the next file to be opened
// would take its number, and receive the messages. Input and output still fail when they are used.
void reserve_standard_streams();

// Throws Error unless it is a regular file that can be read. `label` starts the message.
void check_readable_file(std::string_view label, const std::filesystem::path& file);

// Returns an empty string if the file cannot be read.
std::string read_file(const std::filesystem::path& file);

// Returns $TMPDIR or /tmp. The folder's existence is not checked: the caller's error will name it.
std::string temporary_folder();

// An anonymous file in memory. Throws Error.
Descriptor memory_file();

// The name of an input in messages. "-" is standard input.
inline std::string input_name(const std::string& path) {
  return path == "-" ? "standard input" : path;
}

// These return `path`, or the path of the standard stream if `path` is "-".
inline std::string input_path(const std::string& path) {
  return path == "-" ? "/dev/stdin" : path;
}
inline std::string output_path(const std::string& path) {
  return path == "-" ? "/dev/stdout" : path;
}

}  // namespace rc1000
