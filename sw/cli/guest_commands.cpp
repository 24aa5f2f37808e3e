// `rc1000 qemu` and `rc1000 uml`: boot a Linux guest, with the simulated devices on its PCI bus.

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "base/files.h"
#include "base/quoting.h"
#include "base/secrets.h"
#include "platform/machine/installation.h"
#include "sw/cli/console.h"
#include "sw/cli/option_groups.h"
#include "sw/cli/option_values.h"
#include "sw/cli/result.h"
#include "sw/guest/guest.h"

namespace rc1000::cli {
namespace {

using Path = std::filesystem::path;

// Linux truncates its command line at 2047 bytes, and this program adds arguments of its own.
constexpr std::size_t kMaxAppendedBytes = 1500;

Path given_or_default(const char* option, const std::optional<std::string>& given,
                      guest::GuestKind kind, const char* name) {
  if (given) {
    check_readable_file(option, *given);
    return *given;
  }
  Path path = guest::default_guest_folder(kind) / name;
  if (exists(path)) return path;
  const bool is_qemu = kind == guest::GuestKind::kQemu;
  throw bad_input(
      "there is no default guest; give --kernel and --initramfs, or make one with `./dev {}` or "
      "`guest.sh {} {}`",
      is_qemu ? "linux-demo" : "uml", is_qemu ? "get" : "uml", path.parent_path().string());
}

std::vector<Path> with_different_names(const char* option, const std::vector<std::string>& paths) {
  std::set<std::string> names;
  for (const std::string& path : paths) {
    if (path.empty() || guest::name_in_guest(path).empty())
      throw bad_input("{} \"{}\" has no name for the guest to use", option, path);
    if (!names.insert(guest::name_in_guest(path)).second)
      throw bad_input("two of {} would both be called {} in the guest", option,
                      guest::name_in_guest(path));
  }
  return {paths.begin(), paths.end()};
}

std::vector<std::string> kernel_arguments_for(const std::vector<std::string>& texts,
                                              const platform::Settings& settings) {
  std::vector<std::string> words = guest::driver_arguments(settings);
  const std::string appended = fmt::to_string(fmt::join(texts, " "));
  if (appended.size() > kMaxAppendedBytes)
    throw bad_input("--append is above the limit of {} bytes", kMaxAppendedBytes);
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
  if (is_quoted) throw bad_input("--append has a quote that is never closed");
  std::erase(words, "");
  return words;
}

constexpr const char* kQemuExamples = R"(Examples:
  rc1000 qemu --run 'cat /sys/bus/pci/devices/0000:00:04.0/vendor'
  rc1000 qemu --module drivers/linux --trace run.db -- dmesg

With no command it gives a shell. The exit status is the command's; if that is 0 and the checker has
found an error, it is 1. `./dev linux-demo` makes the default kernel and initramfs.)";

constexpr const char* kUmlExamples = R"(Examples:
  rc1000 uml --module drivers/linux --trace run.db -- dmesg
  rc1000 stress --runs 20 -- rc1000 uml --module drivers/linux -- true

The kernel runs in simulated time, so every run is the same. It has KASAN, lockdep and
DMA_API_DEBUG. With no command it gives a shell. The exit status is the command's; if that is 0 and
the checker has found an error, it is 1. `./dev uml` makes the default kernel and initramfs.)";

template <guest::GuestKind kKind>
class GuestCommand {
 public:
  static constexpr bool kIsQemu = kKind == guest::GuestKind::kQemu;

  explicit GuestCommand(CLI::App& command) {
    command.add_option("COMMAND", words_, "A program and its arguments, after --")->type_name("");
    add_option(command, "--run", run_, "TEXT", "A line for the guest's shell instead");
    add_option(command, "--module", modules_, "PATH",
               "Load this kernel module first. A folder with a Kbuild is built,\n"
               "and gets source lines and the DMA rules. May be repeated");
    add_option(command, "--file", files_, "PATH",
               "Copy this file or folder to /work, where the command runs");
    add_option(command, "--fetch", fetches_, "FILE",
               "Copy the file of this name back from /work, also after a failure");
    add_option(command, "--kernel", kernel_, "FILE",
               kIsQemu ? "A bzImage for x86-64" : "A kernel from `guest.sh uml`");
    add_option(command, "--initramfs", initramfs_, "FILE",
               "A root with BusyBox, or a shell and the usual tools");
    add_option(command, "--append", appended_, "TEXT",
               "Arguments of the kernel, or of a module as NAME.KEY=VALUE");
    add_option(command, "--memory", memory_, "SIZE", "The guest's RAM (default: 512MiB)");
    add_option(command, "--timeout", timeout_, "TIME", "Fail after this long in wall-clock time");
    add_option(command, "--gdb", gdb_, "FILE",
               "Write a script for `gdb -x`, and wait for gdb before the command");
    if (kIsQemu) add_option(command, "--qemu", qemu_, "PROGRAM", "(default: qemu-system-x86_64)");
    settings_.add_fidelity_to(command);
    settings_.add_to(command);
    recording_.add_to(command);
    command.footer(kIsQemu ? kQemuExamples : kUmlExamples);
  }

  Exit run() const {
    const guest::GuestRequest request = parse();
    const guest::GuestResult result = guest::run_guest(request, console());
    print_result(how_to_open(request.recording), stderr);
    if (!result.has_failed) return result.has_fetched_all ? Exit::kSuccess : Exit::kRunFailed;

    const std::string replay =
        platform::replay_command(request.settings, request.recording.arguments);
    if (!replay.empty()) print_message("to draw the same faults: " + replay);
    return result.exit_status != 0 ? static_cast<Exit>(result.exit_status) : Exit::kRunFailed;
  }

 private:
  guest::GuestRequest parse() const {
    using enum platform::Dimension;
    constexpr std::uint64_t kPicosecondsPerMillisecond = 1'000'000'000;
    guest::GuestRequest request{.kind = kKind};
    request.settings = settings_.parse();
    recording_.apply_to(request.settings);
    request.qemu = qemu_.value_or("qemu-system-x86_64");
    request.ram_bytes = parse_between("--memory", memory_.value_or("512MiB"), kSize,
                                      kIsQemu ? "256MiB" : "64MiB", kIsQemu ? "64GiB" : "3GiB");
    request.kernel_arguments = kernel_arguments_for(appended_, request.settings);
    request.modules = {modules_.begin(), modules_.end()};
    request.files = with_different_names("--file", files_);
    request.fetches = with_different_names("--fetch", fetches_);
    request.command = guest_command();
    request.gdb_script = gdb_;
    request.terminal = {STDIN_FILENO, STDOUT_FILENO,
                        [](std::string_view text) { print_result(text); }};
    request.labels = {"--kernel", "--initramfs", "--memory", "--module",
                      "--fetch",  "--timeout",   "--gdb"};
    if (timeout_)
      request.timeout.emplace(parse_between("--timeout", *timeout_, kTime, "1s", "1000000s") /
                              kPicosecondsPerMillisecond);
    for (const Path& module : request.modules) {
      if (!is_directory(module)) check_readable_file("--module", module);
    }
    request.kernel = given_or_default("--kernel", kernel_, kKind, kIsQemu ? "vmlinuz" : "linux");
    request.initramfs = given_or_default("--initramfs", initramfs_, kKind, "initramfs.cpio");
    check_files(request);
    request.recording = recording_.request(kIsQemu ? "qemu" : "uml", repeated_options(request),
                                           platform::RecordingRequest::Key::kGiven);
    return request;
  }

  std::optional<std::string> guest_command() const {
    if (words_.empty()) return run_;
    if (run_)
      throw bad_input("\"{}\" follows the command of --run; put all of that in quotes", words_[0]);
    std::string command;
    for (const std::string& word : words_)
      command += (command.empty() ? "" : " ") + shell_word(word);
    // A program copied with --file gets "./", or a BusyBox command of the same name would run.
    const auto is_program = [&](const std::string& file) {
      return guest::name_in_guest(file) == words_[0];
    };
    return std::ranges::any_of(files_, is_program) ? "./" + command : command;
  }

  void check_files(const guest::GuestRequest& request) const {
    FileClaims files = settings_.files(request.settings);
    files.read("--kernel", request.kernel.string());
    files.read("--initramfs", request.initramfs.string());
    files.read("--module", modules_);
    for (const std::string& file : fetches_) files.claim("--fetch", file);
    files.read("--file", files_);  // which --fetch may replace
    recording_.claim(files);
    files.claim("--gdb", gdb_);
  }

  RecordingOptions::Repeated repeated_options(const guest::GuestRequest& request) const {
    const auto redacted = [&request](const std::string& text) {
      return request.settings.number("trace.secrets") == 0 ? redact_keys(text) : text;
    };
    RecordingOptions::Repeated options;
    for (const std::string& module : modules_) options.emplace_back("--module", module);
    for (const std::string& file : files_) options.emplace_back("--file", file);
    for (const std::string& text : appended_) options.emplace_back("--append", redacted(text));
    options.insert(options.end(), {{"--qemu", qemu_},
                                   {"--kernel", kernel_},
                                   {"--initramfs", initramfs_},
                                   {"--memory", memory_},
                                   {"--timeout", timeout_}});
    if (request.command) options.emplace_back("--run", redacted(*request.command));
    return options;
  }

  SettingOptions settings_;
  RecordingOptions recording_;
  std::vector<std::string> words_;
  std::vector<std::string> modules_;
  std::vector<std::string> files_;
  std::vector<std::string> fetches_;
  std::vector<std::string> appended_;
  OptionalText run_;
  OptionalText kernel_;
  OptionalText initramfs_;
  OptionalText memory_;
  OptionalText timeout_;
  OptionalText gdb_;
  OptionalText qemu_;
};

const Registration kGuestCommands(100, [](Commands& commands) {
  using enum guest::GuestKind;
  commands.add<GuestCommand<kQemu>>("qemu", "Boot a Linux guest with the card plugged in");
  commands.add<GuestCommand<kUml>>("uml", "Boot User-Mode Linux in simulated time, with the card");
});

}  // namespace

}  // namespace rc1000::cli
