#include "base/process_pool.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "base/descriptor.h"
#include "base/error.h"
#include "base/files.h"

namespace rc1000 {
namespace {

Descriptor create_log(const std::filesystem::path& path) {
  Descriptor file(
      open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file) throw run_failed("cannot write {}: {}", path.string(), std::strerror(errno));
  return file;
}

}  // namespace

ProcessPool::ProcessPool() {
  const std::filesystem::path parent = temporary_folder();
  std::string name = std::filesystem::absolute(parent) / "rc1000-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw run_failed("no temporary folder can be made in {}: {}", parent.string(),
                     std::strerror(errno));
  }
  folder_ = name;
}

// A child may have a pool of its own, so it gets SIGTERM and half a second to clean up.
ProcessPool::~ProcessPool() {
  using namespace std::chrono;
  for (const Process& process : running_) process.signal_group(SIGTERM);
  const auto deadline = steady_clock::now() + 500ms;
  for (const Process& process : running_)
    process.exits_within(duration_cast<milliseconds>(deadline - steady_clock::now()));
  running_.clear();
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void ProcessPool::write(const std::string& name, std::string_view text) const {
  if (!(std::ofstream(folder_ / name, std::ios::binary) << text << std::flush)) {
    throw run_failed("{} cannot be written to", folder_.string());
  }
}

pid_t ProcessPool::start(std::vector<std::string> command, const std::filesystem::path& output,
                         const std::filesystem::path& errors, ProcessOptions options) {
  const Descriptor output_file = create_log(output);
  const Descriptor error_file = create_log(errors);
  options.output = output_file.number();
  options.errors = error_file.number();
  options.variables.try_emplace("TMPDIR", folder_);
  return running_.emplace_back(std::move(command), options).pid();
}

void ProcessPool::kill(pid_t pid) const {
  for (const Process& process : running_) {
    if (process.pid() == pid) process.signal_group(SIGKILL);
  }
}

std::optional<ProcessPool::Ended> ProcessPool::wait(std::chrono::milliseconds timeout) {
  const std::optional<Ended> ended = reap();
  interrupts_.wait_for_child(ended ? std::chrono::milliseconds(0) : timeout);
  return ended ? ended : reap();
}

bool ProcessPool::run(std::vector<std::string> command) {
  start(std::move(command), log(), log());
  for (;;) {
    if (const auto ended = wait(std::chrono::seconds(1))) return ended->succeeded();
  }
}

std::optional<ProcessPool::Ended> ProcessPool::reap() {
  const auto exited = std::ranges::find_if(
      running_, [](const Process& process) { return process.exits_within({}); });
  if (exited == running_.end()) return std::nullopt;
  exited->signal_group(SIGKILL);
  const Ended ended{exited->pid(), exited->wait()};
  running_.erase(exited);
  return ended;
}

}  // namespace rc1000
