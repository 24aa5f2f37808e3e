#include "base/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/limits.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>
#include <sstream>

#include "base/error.h"

namespace rc1000 {
namespace {

constexpr const char* kAclAttribute = "system.posix_acl_access";

// An attribute that the file does not have counts as copied.
bool copy_attribute(const char* original, int file, const char* name) {
  std::string value(XATTR_SIZE_MAX, '\0');
  const ssize_t size = getxattr(original, name, value.data(), value.size());
  if (size < 0) return errno == ENODATA || errno == ENOTSUP;
  return fsetxattr(file, name, value.data(), size, 0) == 0;
}

// Some file systems have one mode for all files, and reject an attempt to change it.
bool set_mode(int file, mode_t mode) {
  return fchmod(file, mode) == 0 || errno == EPERM || errno == ENOTSUP;
}

}  // namespace

namespace fs = std::filesystem;

bool is_same_file(const fs::path& one, const fs::path& other) {
  if (one.empty() || other.empty()) return false;
  struct stat first{};
  struct stat second{};
  if (stat(one.c_str(), &first) == 0 && stat(other.c_str(), &second) == 0) {
    return first.st_dev == second.st_dev && first.st_ino == second.st_ino;  // also works for pipes
  }
  std::error_code failed;
  const fs::path resolved = fs::weakly_canonical(link_target(one), failed);
  return !failed && resolved == fs::weakly_canonical(link_target(other), failed);
}

fs::path link_target(const fs::path& path) {
  constexpr int kMaxLinks = 40;  // as in Linux
  fs::path target = fs::absolute(path);
  std::error_code ignored;
  for (int links = 0; links < kMaxLinks && fs::is_symlink(target, ignored); ++links)
    target = target.parent_path() / fs::read_symlink(target, ignored);
  return target;
}

fs::path temporary_name_beside(const fs::path& path) {
  std::random_device random;
  return path.parent_path() / fmt::format(".rc1000-{:08x}{:08x}", random(), random());
}

fs::path numbered(fs::path path, unsigned number) {
  if (number == 1) return path;
  return path.replace_extension(fmt::format("{}{}", number, path.extension().string()));
}

bool copy_access(const fs::path& original, int file) {
  struct stat old{};
  if (stat(original.c_str(), &old) != 0) return false;

  std::string names(XATTR_LIST_MAX, '\0');
  names.resize(std::max<ssize_t>(listxattr(original.c_str(), names.data(), names.size()), 0));
  std::istringstream list(names);
  for (std::string name; std::getline(list, name, '\0');) {
    if (name.starts_with("user.") || name == "security.selinux")
      copy_attribute(original.c_str(), file, name.c_str());
  }

  fremovexattr(file, kAclAttribute);  // inherited from the folder
  const bool keeps_group = fchown(file, static_cast<uid_t>(-1), old.st_gid) == 0;
  if (!copy_attribute(original.c_str(), file, kAclAttribute)) return false;
  mode_t mode = old.st_mode & ACCESSPERMS;
  if (!keeps_group) {
    // Members of the old group become others, and some others become the group. With an ACL, the
    // group's bits are only the mask, so what the group had is not known.
    const bool has_acl = getxattr(original.c_str(), kAclAttribute, nullptr, 0) > 0;
    const mode_t common = has_acl ? 0 : mode >> 3 & mode & S_IRWXO;
    mode = (mode & S_IRWXU) | common << 3 | common;
  }
  if (!set_mode(file, mode)) return false;
  // Only root can keep another user's ownership.
  [[maybe_unused]] const int kept = fchown(file, old.st_uid, static_cast<gid_t>(-1));
  return true;
}

bool restrict_to_owner(int file) {
  fremovexattr(file, kAclAttribute);
  return set_mode(file, S_IRUSR | S_IWUSR);
}

void reserve_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", stream == STDOUT_FILENO ? O_RDONLY : O_WRONLY);
  }
}

void check_readable_file(std::string_view label, const fs::path& file) {
  if (access(file.c_str(), R_OK) != 0)
    throw bad_input("{} {} cannot be read: {}", label, file.string(), std::strerror(errno));
  if (!is_regular_file(file)) throw bad_input("{} {} is not a regular file", label, file.string());
}

std::string read_file(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

std::string temporary_folder() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

Descriptor memory_file() {
  Descriptor file(memfd_create("rc1000", MFD_CLOEXEC));
  if (!file) throw run_failed("no file can be made in memory: {}", std::strerror(errno));
  return file;
}

}  // namespace rc1000
