// An output stream. A regular file is replaced atomically; a device or a pipe is written directly.
//
// The new file is created with O_TMPFILE, so not even SIGKILL leaves a partial file, and commit()
// renames it into place. On a file system without O_TMPFILE, such as NFS, it has a hidden name,
// which the destructor and the signal handler remove.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/background_task.h"
#include "base/descriptor.h"
#include "base/files.h"
#include "base/observer.h"
#include "base/signals.h"

namespace rc1000 {

// Every member throws Error.
class Output {
 public:
  // `label` names the output in messages. "-" is standard output.
  Output(const char* label, const std::string& path);
  ~Output();
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  const char* label() const { return label_; }
  const std::string& name() const { return name_; }  // the path, or "standard output"
  bool is_standard_output() const { return is_standard_output_; }
  bool is_a_file() const { return !destination_.empty(); }
  bool is_a_terminal() const { return isatty(file_.number()) != 0; }
  // A file is written asynchronously, so the next call may report the failure.
  void write(std::span<const std::uint8_t> data);
  void write(std::string_view text);
  // Removes all access but the owner's. Use it for a file that will contain a secret.
  void restrict_to_owner();
  // Whether commit() would replace a file.
  bool replaces() const { return original_.has_value(); }
  // Makes commit() keep that file under a backup name, and report it with this reason.
  void back_up_original(std::string reason, Observer& observer) {
    backup_reason_ = std::move(reason);
    observer_ = &observer;
  }

  // finish() does every step that needs disk space. The old file is unchanged until commit(). Both
  // fail if another program has changed that file meanwhile.
  void finish();
  void commit();

 private:
  void begin_file(const std::string& path);
  void choose_temporary_name();
  void check_unchanged() const;
  std::filesystem::path move_to_backup() const;
  // Throws an Error that describes errno.
  [[noreturn]] void fail(rc1000_status status = RC1000_E_INTERNAL) const;

  const char* label_;
  std::string name_;
  Descriptor file_;
  bool is_standard_output_ = false;
  std::optional<struct stat> original_;
  std::string backup_reason_;
  Observer* observer_ = nullptr;
  std::filesystem::path destination_;  // empty when writing directly
  std::filesystem::path temporary_;    // empty while the file has no name
  std::optional<RemovedOnInterrupt> removal_;
  std::vector<std::uint8_t> being_written_;
  BackgroundTask writing_;
};

}  // namespace rc1000
