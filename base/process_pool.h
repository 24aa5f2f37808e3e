// Runs other programs in a temporary folder, which is removed afterwards.
#pragma once

#include <chrono>
#include <filesystem>
#include <list>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/process.h"
#include "base/signals.h"

namespace rc1000 {

// While a pool exists, interrupts are deferred: wait() throws, the destructor stops the programs
// and removes the folder, and then the signal ends this program. Every member throws Error.
class ProcessPool {
 public:
  struct Ended {
    pid_t pid;
    int status;  // from waitpid()

    bool succeeded() const { return status == 0; }
  };

  ProcessPool();
  ~ProcessPool();
  ProcessPool(const ProcessPool&) = delete;
  ProcessPool& operator=(const ProcessPool&) = delete;

  const std::filesystem::path& folder() const { return folder_; }
  // Creates a file in the temporary folder.
  void write(const std::string& name, std::string_view text) const;

  // Starts a program, without a shell. Its standard output and standard error go to the files
  // `output` and `errors`, which may be the same file. Its $TMPDIR is the pool's folder, unless
  // `options` has another.
  pid_t start(std::vector<std::string> command, const std::filesystem::path& output,
              const std::filesystem::path& errors, ProcessOptions options = {});
  // Kills a program and its process group. wait() then returns it.
  void kill(pid_t pid) const;
  // Returns a program that has exited, if there is one, and kills the rest of its process group. It
  // may return before the timeout.
  std::optional<Ended> wait(std::chrono::milliseconds timeout);

  // Runs one command in an otherwise empty pool, and returns whether it succeeded. Its output goes
  // to log().
  bool run(std::vector<std::string> command);
  std::filesystem::path log() const { return folder_ / "log.txt"; }

 private:
  std::optional<Ended> reap();

  DeferredInterrupts interrupts_;
  std::filesystem::path folder_;
  std::list<Process> running_;
};

}  // namespace rc1000
