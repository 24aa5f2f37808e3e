#include "sw/cli/qemu/guest_request.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <set>

#include "base/quoting.h"
#include "platform/machine/installation.h"
#include "sw/cli/failure.h"
#include "sw/cli/option_values.h"
#include "sw/cli/recording_options.h"
#include "sw/cli/shared_files.h"

namespace rc1000::cli {
namespace {

using Path = GuestRequest::Path;

// Linux cuts its command line off at 2047 bytes, and some of those are ours.
constexpr std::size_t kMostAppendedBytes = 1500;

Path readable_file(const char* option, const Path& path) {
  if (access(path.c_str(), R_OK) != 0)
    throw Failure(Exit::kBadInput, "{} {} cannot be read: {}", option, path.string(),
                  std::strerror(errno));
  if (!is_regular_file(path))
    throw Failure(Exit::kBadInput, "{} {} is not a file", option, path.string());
  return path;
}

Path given_or_default(const char* option, const std::optional<std::string>& given,
                      const char* name) {
  if (given) return readable_file(option, *given);
  Path path = platform::library_folder() / "rc1000/guest" / name;
  if (exists(path)) return path;
  throw Failure(Exit::kBadInput,
                "there is no default guest; give --kernel and --initramfs, or make one with `./dev "
                "linux-demo` or `guest.sh get {}`",
                path.parent_path().string());
}

std::vector<Path> with_different_names(const char* option, const std::vector<std::string>& paths) {
  std::set<std::string> names;
  for (const std::string& path : paths) {
    if (path.empty() || name_in_guest(path).empty())
      throw Failure(Exit::kBadInput, "{} \"{}\" has no name for the guest to use", option, path);
    if (!names.insert(name_in_guest(path)).second)
      throw Failure(Exit::kBadInput, "two of {} would both be called {} in the guest", option,
                    name_in_guest(path));
  }
  return {paths.begin(), paths.end()};
}

// The settings that a driver of the host API reads for itself become parameters of drivers/linux.
std::vector<std::string> kernel_arguments_for(const Options& options,
                                              const platform::Settings& settings) {
  std::vector<std::string> words;
  for (const auto& [key, parameter] : {std::pair("fpga.fifo_depth", "fifo_depth"),
                                       {"sram.access_cycles", "access_cycles"},
                                       {"driver.retries", "retries"}}) {
    if (settings.is_set(key))
      words.push_back(fmt::format("rc1000.{}={}", parameter, settings.number(key)));
  }
  if (settings.text("driver.strategy") == "overlapped") words.emplace_back("rc1000.overlapped=1");
  const std::string appended = fmt::to_string(fmt::join(options.appended, " "));
  if (appended.size() > kMostAppendedBytes)
    throw Failure(Exit::kBadInput, "--append is above the limit of {} bytes", kMostAppendedBytes);
  // As for the kernel, a space between double quotes is part of its word.
  bool is_quoted = false;
  words.emplace_back();
  for (const char letter : appended) {
    is_quoted ^= letter == '"';
    if (!is_quoted && std::isspace(static_cast<unsigned char>(letter)) != 0) {
      words.emplace_back();
    } else {
      words.back() += letter;
    }
  }
  if (is_quoted) throw Failure(Exit::kBadInput, "--append has a quote that is never closed");
  std::erase(words, "");
  return words;
}

std::optional<std::string> command_of(const Options& options) {
  if (options.words.empty()) return options.run;
  if (options.run)
    throw Failure(Exit::kBadInput, "\"{}\" follows the command of --run; put all of that in quotes",
                  options.words[0]);
  std::string command;
  for (const std::string& word : options.words)
    command += (command.empty() ? "" : " ") + shell_word(word);
  // BusyBox would prefer a command of its own.
  const auto is_program = [&](const std::string& file) {
    return name_in_guest(file) == options.words[0];
  };
  return std::ranges::any_of(options.files, is_program) ? "./" + command : command;
}

}  // namespace

std::string name_in_guest(const Path& path) {
  const Path whole = absolute(path).lexically_normal();
  return (whole.has_filename() ? whole : whole.parent_path()).filename();
}

GuestRequest read_guest_request(const Options& options, const platform::Settings& settings) {
  using enum platform::Dimension;
  constexpr std::uint64_t kPicosecondsInAMillisecond = 1'000'000'000;
  GuestRequest request{.qemu = options.qemu.value_or("qemu-system-x86_64"),
                       .ram_bytes = read_between("--memory", options.memory.value_or("512MiB"),
                                                 kSize, "256MiB", "64GiB"),
                       .kernel_arguments = kernel_arguments_for(options, settings),
                       .modules = with_different_names("--module", options.modules),
                       .files = with_different_names("--file", options.files),
                       .fetches = with_different_names("--fetch", options.fetches),
                       .command = command_of(options),
                       .gdb_script = options.gdb};
  if (options.timeout) {
    request.timeout.emplace(read_between("--timeout", *options.timeout, kTime, "1s", "1000000s") /
                            kPicosecondsInAMillisecond);
  }
  for (const Path& module : request.modules) readable_file("--module", module);
  request.kernel = given_or_default("--kernel", options.kernel, "vmlinuz");
  request.initramfs = given_or_default("--initramfs", options.initramfs, "initramfs.cpio");

  // The default guest must not be written over either, though a repeat need not name it.
  Options resolved = options;
  resolved.kernel = request.kernel;
  resolved.initramfs = request.initramfs;
  refuse_shared_files(resolved, settings);
  Options repeated = options;
  repeated.run = request.command;
  request.recording = read_recording("qemu", repeated, settings);
  return request;
}

}  // namespace rc1000::cli
