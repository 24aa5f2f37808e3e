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

NewFile::NewFile(std::string_view role, const std::string& path, Readers readers)
    : title_(fmt::format("{} {}", role, path)) {
  check(role, path);
  path_ = link_target(path);
  const Descriptor old(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
  if (old) {
    lock(old);
    if (!is_in_place(old)) fail_as_shared();
    previous_ = temporary_name_beside(path_);
    if (rename(path_.c_str(), previous_.c_str()) != 0) fail();
    rename(journal_of(path_).c_str(), journal_of(previous_).c_str());
  } else if (errno != ENOENT) {
    fail();
  }

  const bool is_private = readers == Readers::kOwnerOnly;
  try {
    const int number =
        open(path_.c_str(), kCreateFlags, is_private || old ? kOwnerOnlyMode : DEFFILEMODE);
    if (number < 0 && errno == EEXIST) fail_as_shared();
    if (number < 0) fail();
    file_ = Descriptor(number);
    lock(file_);
    if (!is_private && old && !copy_access(previous_, file_.number())) fail();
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

// Locks only the first byte, because SQLite locks bytes at higher offsets.
void NewFile::lock(const Descriptor& file) const {
  struct flock first_byte{.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_len = 1};
  if (fcntl(file.number(), F_OFD_SETLK, &first_byte) != 0 && (errno == EAGAIN || errno == EACCES))
    fail_as_shared();
}

bool NewFile::is_in_place(const Descriptor& file) const {
  struct stat opened{};
  struct stat named{};
  return file.number() >= 0 && fstat(file.number(), &opened) == 0 &&
         stat(path_.c_str(), &named) == 0 && opened.st_dev == named.st_dev &&
         opened.st_ino == named.st_ino;
}

void NewFile::keep() noexcept {
  if (std::exchange(is_kept_, true) || previous_.empty()) return;
  unlink(previous_.c_str());
  unlink(journal_of(previous_).c_str());
}

void NewFile::restore() noexcept {
  if (!previous_.empty() && (file_ ? is_in_place(file_) : access(path_.c_str(), F_OK) != 0)) {
    rename(previous_.c_str(), path_.c_str());
    rename(journal_of(previous_).c_str(), journal_of(path_).c_str());
  } else if (is_in_place(file_)) {
    unlink(path_.c_str());
  }
  keep();
}

void NewFile::restrict_to_owner() {
  if (!rc1000::restrict_to_owner(file_.number())) fail();
}

void NewFile::check_in_place() const {
  if (!is_in_place(file_))
    throw bad_input("{} was deleted, moved or replaced during the run", title_);
}

void NewFile::write(std::uint64_t offset, std::string_view bytes) {
  if (!file_.write(bytes, offset)) fail();
}

void NewFile::truncate(std::uint64_t size) {
  if (ftruncate(file_.number(), static_cast<off_t>(size)) != 0) fail();
}

void NewFile::replace_start(std::uint64_t size, std::string_view bytes) {
  check_in_place();
  const fs::path name = temporary_name_beside(path_);
  Descriptor copy(open(name.c_str(), kCreateFlags, kOwnerOnlyMode));
  try {
    if (!copy || !copy_access(path_, copy.number())) fail();
    lock(copy);
    if (!copy.write(bytes, 0)) fail();
    std::vector<std::uint8_t> piece(std::size_t{1} << 20);
    for (std::uint64_t done = 0;;) {
      const ssize_t count = file_.read(piece, size + done);
      if (count < 0) fail();
      if (count == 0) break;
      if (!copy.write(std::span(piece).first(count), bytes.size() + done)) fail();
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
  file_ = Descriptor();
}

void NewFile::fail() const {
  throw bad_input("cannot write {}: {}", title_, std::strerror(errno));
}

void NewFile::fail_as_shared() const {
  throw bad_input("another run is writing {}; give this run a file of its own", title_);
}

}  // namespace rc1000
