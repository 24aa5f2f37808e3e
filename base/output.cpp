#include "base/output.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>

#include "base/error.h"
#include "base/files.h"

namespace rc1000 {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kMinAsyncBytes = std::size_t{1} << 20;

// Whether `file` is this process's standard output. If a path such as /dev/stdout leads to a file
// that the shell has opened, that file must be written directly and not replaced.
bool is_stdout_file(const struct stat& file) {
  struct stat out{};
  return !S_ISCHR(file.st_mode) && fstat(STDOUT_FILENO, &out) == 0 && out.st_dev == file.st_dev &&
         out.st_ino == file.st_ino;
}

std::string name_in_proc(const Descriptor& file) {
  return fmt::format("/proc/self/fd/{}", file.number());
}

}  // namespace

Output::Output(const char* label, const std::string& path)
    : label_(label), name_(path == "-" ? "standard output" : path) {
  if (path.empty()) throw bad_input("{} needs a file name", label);
  struct stat existing{};
  const bool exists = path != "-" && stat(path.c_str(), &existing) == 0;
  if (path != "-" && !exists && errno != ENOENT) fail(RC1000_E_SETTING);

  is_standard_output_ = path == "-" || (exists && is_stdout_file(existing));
  if (is_standard_output_) {
    file_ = Descriptor(dup(STDOUT_FILENO));
  } else if (exists && !S_ISREG(existing.st_mode)) {
    file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  } else if (!exists || access(path.c_str(), W_OK) == 0) {
    if (exists) original_ = existing;
    begin_file(path);
    if (!file_ && exists && errno == EACCES) {
      throw bad_input("cannot replace {}: its folder, {}, is not writable", path,
                      destination_.parent_path().string());
    }
  }
  if (!file_)  // NOLINTNEXTLINE(clang-analyzer-unix.Errno): no close() has come since the failure
    fail(errno == ENOSPC || errno == EDQUOT ? RC1000_E_INTERNAL : RC1000_E_SETTING);
  if (original_ && !copy_access(destination_, file_.number())) {
    const int error = errno;
    unlink(temporary_.c_str());
    errno = error;
    fail();
  }
}

void Output::restrict_to_owner() {
  if (is_a_file() && !rc1000::restrict_to_owner(file_.number())) fail();
}

Output::~Output() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void Output::begin_file(const std::string& path) {
  destination_ = link_target(path);  // so that a symbolic link is not replaced
  const mode_t mode = original_ ? S_IRUSR | S_IWUSR : DEFFILEMODE;
  file_ =
      Descriptor(open(destination_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
  if (file_) return;
  choose_temporary_name();
  file_ = Descriptor(open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
}

void Output::choose_temporary_name() {
  temporary_ = temporary_name_beside(destination_);
  removal_.emplace(temporary_);
}

void Output::write(std::span<const std::uint8_t> data) {
  writing_.finish();
  if (destination_.empty() || data.size() < kMinAsyncBytes) {
    if (!file_.write(data)) fail();
    return;
  }
  being_written_.assign(data.begin(), data.end());
  writing_.start([this] {
    if (!file_.write(being_written_)) fail();
  });
}

void Output::write(std::string_view text) {
  write({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

void Output::finish() {
  writing_.finish();
  if (destination_.empty()) return;
  // The new data must be on the disk before it replaces the old file.
  if (original_ && fsync(file_.number()) != 0) fail();
  if (temporary_.empty()) {
    choose_temporary_name();
    if (linkat(AT_FDCWD, name_in_proc(file_).c_str(), AT_FDCWD, temporary_.c_str(),
               AT_SYMLINK_FOLLOW) != 0) {
      fail();
    }
  }
  if (!file_.close()) fail();
  check_unchanged();
}

void Output::check_unchanged() const {
  struct stat present{};
  if (stat(destination_.c_str(), &present) != 0) return;
  const auto stamp = [](const struct stat& file) {
    return std::tuple(file.st_ino, file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
  };
  if (original_ && stamp(present) == stamp(*original_)) return;
  throw run_failed("another program has written to {} during the run, so it is left as it is",
                   name_);
}

// Renames the destination f to f.bak, or f.2.bak and so on, and returns the new path. The name is
// first reserved with O_EXCL, so that the rename cannot replace another file.
fs::path Output::move_to_backup() const {
  for (unsigned number = 1;; ++number) {
    fs::path backup = numbered(destination_.string() + ".bak", number);
    const Descriptor reserved(open(backup.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0));
    if (!reserved && errno == EEXIST) continue;
    if (reserved && rename(destination_.c_str(), backup.c_str()) == 0) return backup;
    throw run_failed("cannot keep {} as {}: {}", name_, backup.string(), std::strerror(errno));
  }
}

void Output::commit() {
  if (destination_.empty()) return;
  check_unchanged();
  if (!backup_reason_.empty() && fs::exists(destination_)) {
    const fs::path backup = move_to_backup();
    observer_->message(fmt::format("the previous {} is kept as {}, {}", name_,
                                   fs::proximate(backup).string(), backup_reason_));
  }
  if (rename(temporary_.c_str(), destination_.c_str()) != 0) fail();
  temporary_.clear();
}

void Output::fail(rc1000_status status) const {
  if (errno == EPIPE) throw closed_pipe();
  throw Error(status, "cannot write {}: {}", name_, std::strerror(errno));
}

}  // namespace rc1000
