#include "traces/new_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "traces/error.h"

namespace rc1000::traces {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& one, const fs::path& other) {
  if (one.empty() || other.empty()) return false;
  struct stat first{};
  struct stat second{};
  if (stat(one.c_str(), &first) == 0 && stat(other.c_str(), &second) == 0) {
    return first.st_dev == second.st_dev && first.st_ino == second.st_ino;  // of pipes too
  }
  std::error_code failed;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(one), failed);
  return !failed && resolved == fs::weakly_canonical(fs::absolute(other), failed);
}

NewFile::NewFile(std::string_view role, const std::string& path)
    : title_(fmt::format("{} {}", role, path)) {
  check(role, path);
  file_.reset(std::fopen(path.c_str(), "we"));
  if (!file_) fail();
}

void NewFile::check(std::string_view role, const std::string& path) {
  if (path.empty()) throw Error("{} needs a file name", role);
  std::error_code ignored;
  const bool exists = fs::exists(path, ignored);
  if (path == "-" || (exists && !fs::is_regular_file(path, ignored))) {
    throw Error("cannot write {} to {}: it needs a regular file", role, path);
  }
  const fs::path folder = fs::absolute(path).parent_path();
  if (access(folder.c_str(), W_OK) != 0 || (exists && access(path.c_str(), W_OK) != 0)) {
    throw Error("cannot write {} {}: {}", role, path, std::strerror(errno));
  }
}

void NewFile::write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size() ||
      std::fflush(file_.get()) != 0) {
    fail();
  }
}

void NewFile::rewind() {
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0) fail();
}

void NewFile::close() {
  if (file_ && std::fclose(file_.release()) != 0) fail();
}

void NewFile::fail() const {
  throw Error("cannot write {}: {}", title_, std::strerror(errno));
}

}  // namespace rc1000::traces
