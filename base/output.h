// Where a job's bytes go. A file appears whole or not at all; a device or a pipe is written
// directly.
//
// A file is built beside its destination with no name, so that not even a kill can leave part of it
// behind, and is renamed into place by commit(). Where the file system cannot do that it has a
// hidden name meanwhile, which the destructor and the interrupt handler remove.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <filesystem>
#include <future>
#include <span>
#include <string>
#include <vector>

#include "sw/cli/descriptor.h"
#include "sw/cli/failure.h"
#include "sw/cli/interrupt.h"

namespace rc1000::cli {

// Every member throws Failure.
class Output {
 public:
  // `option` has named it. "-" is standard output.
  Output(const char* option, const std::string& path);
  ~Output();
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  const char* option() const { return option_; }
  bool is_standard_output() const { return is_standard_output_; }
  bool is_a_file() const { return !destination_.empty(); }
  bool is_a_terminal() const { return isatty(file_.number()) != 0; }
  // A file is written while the caller goes on, so a failure may come with the next call.
  void write(std::span<const std::uint8_t> data);
  void write(std::string_view text);
  // For a file that holds a secret.
  void restrict_to_owner();
  // Whether commit() would replace a file.
  bool replaces() const { return original_.has_value(); }
  // Has commit() keep that file under a backup name, and say so, with this reason.
  void back_up_original(std::string reason) { backup_reason_ = std::move(reason); }

  // Does all that can fail for want of space. Until commit(), what was there is untouched. Both
  // fail if another program has changed that file meanwhile.
  void finish();
  void commit();

 private:
  void begin_file(const std::string& path);
  void choose_temporary_name();
  void await_write();
  void check_unchanged() const;
  std::filesystem::path move_to_backup() const;
  // From errno.
  [[noreturn]] void fail(Exit exit) const;

  const char* option_;
  std::string name_;
  Descriptor file_;
  bool is_standard_output_ = false;
  std::optional<struct stat> original_;
  std::string backup_reason_;
  std::filesystem::path destination_;  // empty when writing directly
  std::filesystem::path temporary_;    // empty while the file has no name
  std::optional<RemovedOnInterrupt> removal_;
  std::vector<std::uint8_t> being_written_;
  std::future<int> write_;  // gives its errno, or 0
};

}  // namespace rc1000::cli
