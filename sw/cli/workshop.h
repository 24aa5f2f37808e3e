// Runs other programs, in a temporary folder that nothing leaves behind.
#pragma once

#include <csignal>
#include <filesystem>
#include <string>
#include <vector>

namespace rc1000::cli {

bool is_on_path(const std::string& program);

// While one of these lives, Ctrl-C and its kin are put off: they stop the program that is running,
// and end this one when the folder has been removed. Every member throws Failure.
class Workshop {
 public:
  Workshop();
  ~Workshop();
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;

  const std::filesystem::path& folder() const { return folder_; }

  // Whether the command succeeded. No shell is involved, and all that it prints goes to log().
  bool run(std::vector<std::string> command) const;
  std::filesystem::path log() const { return folder_ / "log.txt"; }

 private:
  sigset_t awaited_{};
  sigset_t blocked_before_{};
  std::filesystem::path folder_;
};

}  // namespace rc1000::cli
