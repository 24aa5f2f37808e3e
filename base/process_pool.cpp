#include "sw/cli/workshop.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <thread>

#include "sw/cli/failure.h"
#include "sw/cli/files.h"
#include "sw/cli/programs.h"

namespace rc1000::cli {
namespace {

// In a process group of its own, so that all its children can be stopped with it.
pid_t spawn(std::vector<std::string> command, const std::filesystem::path& output,
            const std::filesystem::path& errors, const std::filesystem::path& temporary,
            const sigset_t& blocked) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&files, stream,
                                     (stream == STDOUT_FILENO ? output : errors).c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, S_IRUSR | S_IWUSR);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

  const std::vector<char*> words = argument_vector(command);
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

Workshop::Workshop() {
  sigemptyset(&awaited_);
  sigaddset(&awaited_, SIGCHLD);
  std::signal(SIGCHLD, SIG_DFL);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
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
  stop_all();
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
  sigprocmask(SIG_SETMASK, &blocked_before_, nullptr);
}

void Workshop::write(const std::string& name, std::string_view text) const {
  if (!(std::ofstream(folder_ / name, std::ios::binary) << text << std::flush)) {
    throw Failure(Exit::kRunFailed, "{} cannot be written to", folder_.string());
  }
}

pid_t Workshop::start(std::vector<std::string> command, const std::filesystem::path& output,
                      const std::filesystem::path& errors) {
  return *running_.insert(spawn(std::move(command), output, errors, folder_, blocked_before_))
              .first;
}

std::optional<Workshop::Ended> Workshop::wait(std::chrono::milliseconds longest) {
  const std::optional<Ended> ended = reap();
  const auto patience = ended ? 0 : longest.count();
  const timespec limit{patience / 1000, patience % 1000 * 1'000'000};
  if (const int signal = sigtimedwait(&awaited_, nullptr, &limit);
      signal > 0 && signal != SIGCHLD) {
    std::raise(signal);  // it waits for the destructor
    throw Failure(Exit::kRunFailed, "interrupted");
  }
  return ended ? ended : reap();
}

bool Workshop::run(std::vector<std::string> command) {
  start(std::move(command), log(), log());
  for (;;) {
    if (const auto ended = wait(std::chrono::seconds(1))) return ended->succeeded();
  }
}

std::optional<Workshop::Ended> Workshop::reap() {
  for (const pid_t program : running_) {
    if (int status = 0; waitpid(program, &status, WNOHANG) == program) {
      running_.erase(program);
      return Ended{program, status};
    }
  }
  return std::nullopt;
}

// A program may have a workshop of its own, so it is asked first, and given half a second.
void Workshop::stop_all() {
  const std::set<pid_t> groups = running_;
  for (const pid_t group : groups) kill(-group, SIGTERM);
  for (int tries = 0; tries < 100 && !running_.empty(); ++tries) {
    while (reap()) continue;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  for (const pid_t group : groups) kill(-group, SIGKILL);
  for (const pid_t program : running_) waitpid(program, nullptr, 0);
}

}  // namespace rc1000::cli
