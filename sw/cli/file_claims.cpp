#include "sw/cli/file_claims.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/error.h"
#include "base/files.h"

namespace rc1000::cli {

void FileClaims::read(const char* option, const std::optional<std::string>& path) {
  if (path) files_.emplace_back(option, *path);
}

void FileClaims::read(const char* option, const std::vector<std::string>& paths) {
  for (const std::string& path : paths) files_.emplace_back(option, path);
}

void FileClaims::claim(const char* option, const std::optional<std::string>& path) {
  for (const auto& [other, file] : files_) {
    if (!path || !is_same_file(file, *path)) continue;
    throw bad_input("{} and {} both name {}; give each a file of its own", other, option, *path);
  }
  read(option, path);
}

void FileClaims::claim_output(const std::optional<std::string>& out,
                              const std::optional<std::string>& in) {
  const std::string path = output_path(out.value_or(""));
  // Standard output is redirected to the input file. Unless it is in append mode, writing would
  // overwrite the input, or the shell has already truncated the file.
  if (std::error_code ignored;
      out == "-" && in && std::filesystem::is_regular_file(path, ignored) &&
      (fcntl(STDOUT_FILENO, F_GETFL) & O_APPEND) == 0 && is_same_file(path, input_path(*in))) {
    throw bad_input("standard output is the input file; to replace that file, name it with --out");
  }
  if (std::error_code ignored; std::filesystem::is_character_file(path, ignored)) {
    read("--out", path);  // writing to a terminal or /dev/null destroys nothing
  } else {
    claim("--out", path);
  }
  read("--in", input_path(in.value_or("")));
}

}  // namespace rc1000::cli
