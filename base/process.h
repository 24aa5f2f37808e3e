// Child processes. This is the only code that starts one.
#pragma once

#include <unistd.h>

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace rc1000 {

struct ProcessOptions {
  int input = -1;  // /dev/null if negative
  int output = STDERR_FILENO;
  int errors = STDERR_FILENO;
  std::vector<int> inherited;                    // further descriptors that stay open
  std::map<std::string, std::string> variables;  // added to the child's environment
  bool dies_with_parent = false;                 // killed when the thread that started it ends
  // It stays in this program's process group, so it can use the terminal and receives Ctrl-C.
  bool is_in_foreground = false;
  std::function<void()> before_exec;  // runs in the child, so it must be async-signal-safe
};

// The child has its own process group, so Ctrl-C reaches only this program. The destructor kills
// and reaps it.
class Process {
 public:
  // Runs a program, without a shell. Throws Error if it cannot be started.
  Process(std::vector<std::string> command, const ProcessOptions& options);
  // Runs a function in a copy of this process, which dies with its parent. The function returns the
  // exit status.
  explicit Process(const std::function<int()>& function);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  pid_t pid() const { return pid_; }

  // Any thread may call the next two functions until wait() is called: neither reaps the child.
  void signal_group(int signal) const;
  bool exits_within(std::chrono::milliseconds timeout) const;

  // Waits for the child to exit, and returns its waitpid() status.
  int wait();

 private:
  pid_t pid_ = 0;
  std::optional<int> status_;
};

// Runs a program in the foreground with this program's standard streams, and passes on the signals
// that other processes send to this one. Returns its waitpid() status. Throws Error.
int run_in_foreground(std::vector<std::string> command);

// While this exists, a descendant whose parent has ended becomes a child of this process. The
// destructor kills every child that the calling thread still has.
class OrphanReaper {
 public:
  OrphanReaper();
  ~OrphanReaper();
  OrphanReaper(const OrphanReaper&) = delete;
  OrphanReaper& operator=(const OrphanReaper&) = delete;
};

// Converts a waitpid() status as a shell does: 128 plus the signal, if one ended the program.
int shell_status(int status);

bool is_on_path(const std::string& program);

std::size_t usable_cores();

}  // namespace rc1000
