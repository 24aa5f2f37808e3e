#include "sw/cli/qemu/guest_request.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <set>

#include "platform/design_catalog.h"
#include "sw/cli/failure.h"
#include "traces/new_file.h"
#include "traces/quoting.h"

namespace rc1000::cli {
namespace {

using Path = GuestRequest::Path;

// Linux cuts its command line off at 2047 bytes, and some of those are ours.
constexpr std::size_t kMostAppendedBytes = 1500;

std::uint64_t read_between(const char* option, const std::string& text,
                           platform::Dimension dimension, const char* least, const char* most) {
  try {
    const std::uint64_t value = platform::parse_quantity(text, dimension);
    if (value >= platform::parse_quantity(least, dimension) &&
        value <= platform::parse_quantity(most, dimension))
      return value;
    throw std::invalid_argument(fmt::format("is outside {} to {}", least, most));
  } catch (const std::invalid_argument& reason) {
    throw Failure(Exit::kBadInput, "{} \"{}\" {}", option, text, reason.what());
  }
}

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
    command += (command.empty() ? "" : " ") + traces::shell_word(word);
  // BusyBox would prefer a command of its own.
  const auto is_program = [&](const std::string& file) {
    return name_in_guest(file) == options.words[0];
  };
  return std::ranges::any_of(options.files, is_program) ? "./" + command : command;
}

// A fetched file may replace the one that was sent, as --out may be --in.
void refuse_overwritten_files(const Options& options, const GuestRequest& request) {
  std::vector<std::pair<const char*, Path>> taken = {{"--kernel", request.kernel},
                                                     {"--initramfs", request.initramfs}};
  const auto take = [&taken](const char* option, const auto& paths) {
    for (const auto& path : paths) taken.emplace_back(option, path);
  };
  const auto claim = [&taken](const char* option, const std::optional<Path>& path) {
    if (!path) return;
    for (const auto& [other, file] : taken) {
      if (!traces::is_same_file(file, *path)) continue;
      throw Failure(Exit::kBadInput, "{} and {} both name {}; give each a file of its own", other,
                    option, path->string());
    }
    taken.emplace_back(option, *path);
  };
  take("--module", request.modules);
  take("--config", options.config_files);
  for (const Path& file : request.fetches) claim("--fetch", file);
  take("--file", request.files);
  claim("--trace", options.trace);
  claim("--wave", options.wave);
  claim("--gdb", request.gdb_script);
}

std::vector<std::string> arguments_to_repeat(const Options& options, const GuestRequest& request) {
  std::vector<std::string> words = {"qemu"};
  for (const auto& [name, values] : {std::pair("--module", options.modules),
                                     {"--file", options.files},
                                     {"--append", options.appended}}) {
    for (const std::string& value : values) words.insert(words.end(), {name, value});
  }
  for (const auto& [name, value] : {std::pair("--qemu", options.qemu),
                                    {"--kernel", options.kernel},
                                    {"--initramfs", options.initramfs},
                                    {"--memory", options.memory},
                                    {"--timeout", options.timeout},
                                    {"--run", request.command}}) {
    if (value) words.insert(words.end(), {name, *value});
  }
  return words;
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
  refuse_overwritten_files(options, request);
  request.arguments = arguments_to_repeat(options, request);
  return request;
}

}  // namespace rc1000::cli
