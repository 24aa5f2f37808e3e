#include "base/new_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/files.h"

namespace rc1000 {
namespace {

constexpr int kCreateFlags = O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC;
constexpr mode_t kOwnerOnlyMode = S_IRUSR | S_IWUSR;

// SQLite's rollback journal is part of a trace whose run was killed, so it moves with it.
std::string journal_of(const std::filesystem::path& file) {
  return file.string() + "-journal";
}

}  // namespace

namespace fs = std::filesystem;

NewFile::Handle& NewFile::Handle::operator=(Handle&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

NewFile::Handle::~Handle() {
  if (number_ >= 0) close(number_);
}

NewFile::NewFile(std::string_view role, const std::string& path, Readers readers)
    : title_(fmt::format("{} {}", role, path)) {
  check(role, path);
  path_ = link_target(path);
  const Handle old(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
  if (old >= 0) {
    lock(old);
    if (!is_in_place(old)) fail_as_shared();
    previous_ = temporary_name_beside(path_);
    if (rename(path_.c_str(), previous_.c_str()) != 0) fail();
    rename(journal_of(path_).c_str(), journal_of(previous_).c_str());
  } else if (errno != ENOENT) {
    fail();
  }

  const bool is_private = readers == Readers::kOwnerOnly;
  file_ = Handle(
      open(path_.c_str(), kCreateFlags, is_private || old >= 0 ? kOwnerOnlyMode : DEFFILEMODE));
  try {
    if (file_ < 0 && errno == EEXIST) fail_as_shared();
    if (file_ < 0) fail();
    lock(file_);
    if (!is_private && old >= 0 && !copy_access(previous_, file_)) fail();
  } catch (const Error&) {
    restore();
    throw;
  }
}

NewFile::~NewFile() {
  if (!is_kept_) restore();
}

void NewFile::check(std::string_view role, const std::string& path) {
  if (path.empty()) throw bad_input("{} needs a file name", role);
  std::error_code ignored;
  const bool exists = fs::exists(path, ignored);
  if (path == "-" || (exists && !fs::is_regular_file(path, ignored))) {
    throw bad_input("cannot write {} to {}: it needs a regular file", role, path);
  }
  const fs::path folder = link_target(path).parent_path();
  if (access(folder.c_str(), W_OK) != 0 || (exists && access(path.c_str(), W_OK) != 0)) {
    throw bad_input("cannot write {} {}: {}", role, path, std::strerror(errno));
  }
}

// On the first byte only, because SQLite has locks of its own further on.
void NewFile::lock(int file) const {
  struct flock first_byte{.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_len = 1};
  if (fcntl(file, F_OFD_SETLK, &first_byte) != 0 && (errno == EAGAIN || errno == EACCES))
    fail_as_shared();
}

bool NewFile::is_in_place(int file) const {
  struct stat opened{};
  struct stat named{};
  return fstat(file, &opened) == 0 && stat(path_.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

void NewFile::keep() noexcept {
  if (std::exchange(is_kept_, true) || previous_.empty()) return;
  unlink(previous_.c_str());
  unlink(journal_of(previous_).c_str());
}

void NewFile::restore() noexcept {
  if (!previous_.empty() && (file_ >= 0 ? is_in_place(file_) : access(path_.c_str(), F_OK) != 0)) {
    rename(previous_.c_str(), path_.c_str());
    rename(journal_of(previous_).c_str(), journal_of(path_).c_str());
  } else if (is_in_place(file_)) {
    unlink(path_.c_str());
  }
  keep();
}

void NewFile::restrict_to_owner() {
  if (!rc1000::restrict_to_owner(file_)) fail();
}

void NewFile::check_in_place() const {
  if (!is_in_place(file_))
    throw bad_input("{} was deleted, moved or replaced during the run", title_);
}

void NewFile::write(std::uint64_t offset, std::string_view bytes) {
  write_to(file_, offset, bytes);
}

void NewFile::write_to(int file, std::uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(file, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0) fail();
    bytes.remove_prefix(count);
    offset += count;
  }
}

void NewFile::truncate(std::uint64_t size) {
  if (ftruncate(file_, static_cast<off_t>(size)) != 0) fail();
}

void NewFile::replace_start(std::uint64_t size, std::string_view bytes) {
  check_in_place();
  const fs::path name = temporary_name_beside(path_);
  Handle copy(open(name.c_str(), kCreateFlags, kOwnerOnlyMode));
  try {
    if (copy < 0 || !copy_access(path_, copy)) fail();
    lock(copy);
    write_to(copy, 0, bytes);
    std::string piece(std::size_t{1} << 20, '\0');
    for (std::uint64_t done = 0;;) {
      const ssize_t count =
          pread(file_, piece.data(), piece.size(), static_cast<off_t>(size + done));
      if (count < 0) fail();
      if (count == 0) break;
      write_to(copy, bytes.size() + done, {piece.data(), static_cast<std::size_t>(count)});
      done += count;
    }
    if (rename(name.c_str(), path_.c_str()) != 0) fail();
  } catch (const Error&) {
    unlink(name.c_str());
    throw;
  }
  file_ = std::move(copy);
}

void NewFile::abandon() noexcept {
  is_kept_ = true;
  file_ = Handle();
}

void NewFile::fail() const {
  throw bad_input("cannot write {}: {}", title_, std::strerror(errno));
}

void NewFile::fail_as_shared() const {
  throw bad_input("another run is writing {}; give this run a file of its own", title_);
}

}  // namespace rc1000
