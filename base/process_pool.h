// Runs other programs, in a temporary folder that nothing leaves behind.
#pragma once

#include <chrono>
#include <csignal>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace rc1000::cli {

// While one of these lives, Ctrl-C and its kin are put off: they stop the programs that are
// running, and end this one when the folder has been removed. Every member throws Failure.
class Workshop {
 public:
  struct Ended {
    pid_t program;
    int status;  // as waitpid() gives it

    bool succeeded() const { return status == 0; }
  };

  Workshop();
  ~Workshop();
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;

  const std::filesystem::path& folder() const { return folder_; }
  // Makes a file in the folder.
  void write(const std::string& name, std::string_view text) const;

  // No shell is involved. The program's standard output and error go to these files, which may be
  // the same.
  pid_t start(std::vector<std::string> command, const std::filesystem::path& output,
              const std::filesystem::path& errors);
  // A program that has ended, if one does in this time. It may give up sooner.
  std::optional<Ended> wait(std::chrono::milliseconds longest);

  // Whether the command succeeded, with no other running. All that it prints goes to log().
  bool run(std::vector<std::string> command);
  std::filesystem::path log() const { return folder_ / "log.txt"; }

 private:
  std::optional<Ended> reap();
  void stop_all();

  sigset_t awaited_{};
  sigset_t blocked_before_{};
  std::filesystem::path folder_;
  std::set<pid_t> running_;
};

}  // namespace rc1000::cli
