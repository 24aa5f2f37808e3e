// Operations on files that recordings and the program's outputs share.
#pragma once

#include <filesystem>

namespace rc1000 {

// By any names, and whether or not it exists yet.
bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other);

// The absolute path of the file that `path` leads to through symbolic links. It need not exist.
std::filesystem::path link_target(const std::filesystem::path& path);

// An unused hidden name in the folder of `path`.
std::filesystem::path temporary_name_beside(const std::filesystem::path& path);

// run.db for 1, run.2.db for 2, and so on.
std::filesystem::path numbered(std::filesystem::path path, unsigned number);

// Gives the open file the owner, group, mode, ACL and extended attributes of `original`. Where the
// group cannot be kept, nobody gains access. Returns false, with errno set, on failure.
bool copy_access(const std::filesystem::path& original, int file);

// Removes all access but the owner's. Returns false, with errno set, on failure.
bool restrict_to_owner(int file);

// Opens /dev/null in place of each closed standard stream. Otherwise the next file to be opened
// would take its number, and receive the messages. Input and output still fail when they are used.
void reserve_standard_streams();

}  // namespace rc1000
