#include "sw/cli/output.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <random>

namespace rc1000::cli {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;  // less the umask
constexpr mode_t kPermissions = 0777;
constexpr std::size_t kWorthAThread = std::size_t{1} << 20;

// The name /dev/stdout must not lead to replacing the file that the shell has opened.
bool is_where_stdout_goes(const struct stat& file) {
  struct stat out{};
  return !S_ISCHR(file.st_mode) && fstat(STDOUT_FILENO, &out) == 0 && out.st_dev == file.st_dev &&
         out.st_ino == file.st_ino;
}

// A link is kept, and what it leads to is replaced or made. stat() has ruled out a loop.
fs::path behind_links(fs::path path) {
  while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

std::string name_in_proc(const Descriptor& file) {
  return fmt::format("/proc/self/fd/{}", file.number());
}

}  // namespace

Output::Output(const char* option, const std::string& path)
    : option_(option), name_(path == "-" ? "standard output" : path) {
  if (path.empty()) throw Failure(Exit::kBadInput, "{} needs a file name", option);
  struct stat existing{};
  const bool exists = path != "-" && stat(path.c_str(), &existing) == 0;
  if (path != "-" && !exists && errno != ENOENT) throw unwritable(Exit::kBadInput);

  is_standard_output_ = path == "-" || (exists && is_where_stdout_goes(existing));
  if (is_standard_output_) {
    file_ = Descriptor(dup(STDOUT_FILENO));
  } else if (exists && !S_ISREG(existing.st_mode)) {
    file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  } else if (!exists || access(path.c_str(), W_OK) == 0) {
    replaces_ = exists;
    begin_file(path);
    if (!file_ && exists && errno == EACCES) {
      throw Failure(Exit::kBadInput, "cannot replace {}: its folder, {}, is not writable", path,
                    destination_.parent_path().string());
    }
  }
  if (!file_)  // NOLINTNEXTLINE(clang-analyzer-unix.Errno): no close() has come since the failure
    throw unwritable(errno == ENOSPC || errno == EDQUOT ? Exit::kRunFailed : Exit::kBadInput);

  if (replaces_) {
    // Only root can keep another user's ownership, so that much may fail.
    [[maybe_unused]] const int kept = fchown(file_.number(), existing.st_uid, existing.st_gid);
    fchmod(file_.number(), existing.st_mode & kPermissions);
  }
}

Output::~Output() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void Output::begin_file(const std::string& path) {
  destination_ = fs::absolute(behind_links(path));
  file_ = Descriptor(
      open(destination_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kNewFileMode));
  if (file_ && access(name_in_proc(file_).c_str(), F_OK) == 0) return;
  choose_temporary_name();
  file_ =
      Descriptor(open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kNewFileMode));
}

void Output::choose_temporary_name() {
  std::random_device random;
  temporary_ = destination_.parent_path() / fmt::format(".rc1000-{:08x}{:08x}", random(), random());
  removal_.emplace(temporary_);
}

void Output::write(std::span<const std::uint8_t> data) {
  await_write();
  if (destination_.empty() || data.size() < kWorthAThread) {
    if (!file_.write(data)) throw unwritable(Exit::kRunFailed);
    return;
  }
  being_written_.assign(data.begin(), data.end());
  write_ =
      std::async(std::launch::async, [this] { return file_.write(being_written_) ? 0 : errno; });
}

void Output::write(std::string_view text) {
  write({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

void Output::await_write() {
  const int error = write_.valid() ? write_.get() : 0;
  errno = error;
  if (error != 0) throw unwritable(Exit::kRunFailed);
}

void Output::finish() {
  await_write();
  if (destination_.empty()) return;
  // What was there is given up only for data that is safely on the disk.
  if (replaces_ && fsync(file_.number()) != 0) throw unwritable(Exit::kRunFailed);
  if (temporary_.empty()) {
    choose_temporary_name();
    if (linkat(AT_FDCWD, name_in_proc(file_).c_str(), AT_FDCWD, temporary_.c_str(),
               AT_SYMLINK_FOLLOW) != 0) {
      throw unwritable(Exit::kRunFailed);
    }
  }
  if (!file_.close()) throw unwritable(Exit::kRunFailed);
}

void Output::commit() {
  if (destination_.empty()) return;
  if (rename(temporary_.c_str(), destination_.c_str()) != 0) throw unwritable(Exit::kRunFailed);
  temporary_.clear();
}

Failure Output::unwritable(Exit exit) const {
  return {exit, "cannot write {}: {}", name_, std::strerror(errno)};
}

}  // namespace rc1000::cli
