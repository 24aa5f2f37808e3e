#include "sw/cli/workshop.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <sstream>

#include "sw/cli/failure.h"
#include "sw/cli/temporary_folder.h"

namespace rc1000::cli {
namespace {

// In a process group of its own, so that all its children can be stopped with it.
pid_t start(std::vector<std::string> command, const std::filesystem::path& log,
            const std::filesystem::path& temporary, const sigset_t& blocked) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  std::string own_temporary = "TMPDIR=" + temporary.string();
  std::vector<char*> variables = {own_temporary.data()};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("TMPDIR=")) variables.push_back(*variable);
  }
  variables.push_back(nullptr);

  pid_t child = 0;
  const int error =
      posix_spawnp(&child, words[0], &files, &attributes, words.data(), variables.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    throw Failure(Exit::kRunFailed, "{} cannot be run: {}", command[0], std::strerror(error));
  }
  return child;
}

}  // namespace

bool is_on_path(const std::string& program) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (access((std::filesystem::path(folder) / program).c_str(), X_OK) == 0) return true;
  }
  return false;
}

Workshop::Workshop() {
  sigemptyset(&awaited_);
  sigaddset(&awaited_, SIGCHLD);
  std::signal(SIGCHLD, SIG_DFL);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&awaited_, signal);
  }
  sigprocmask(SIG_BLOCK, &awaited_, &blocked_before_);

  const std::filesystem::path parent = temporary_folder();
  std::string name = std::filesystem::absolute(parent) / "rc1000-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    const char* reason = std::strerror(errno);
    sigprocmask(SIG_SETMASK, &blocked_before_, nullptr);
    throw Failure(Exit::kRunFailed, "no temporary folder can be made in {}: {}", parent.string(),
                  reason);
  }
  folder_ = name;
}

Workshop::~Workshop() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
  sigprocmask(SIG_SETMASK, &blocked_before_, nullptr);
}

bool Workshop::run(std::vector<std::string> command) const {
  const pid_t child = start(std::move(command), log(), folder_, blocked_before_);
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    const int signal = sigwaitinfo(&awaited_, nullptr);
    if (signal == SIGCHLD || signal < 0) continue;
    kill(-child, SIGKILL);
    waitpid(child, &status, 0);
    std::raise(signal);  // it waits for the destructor
    throw Failure(Exit::kRunFailed, "interrupted");
  }
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

}  // namespace rc1000::cli
