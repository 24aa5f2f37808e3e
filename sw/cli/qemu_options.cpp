// The options and the help of `qemu`.
#include "sw/cli/commands.h"
#include "sw/cli/option_groups.h"

namespace rc1000::cli {
namespace {

constexpr const char* kQemuExamples = R"(Examples:
  rc1000 qemu --run 'cat /sys/bus/pci/devices/0000:00:04.0/vendor'
  rc1000 qemu --module build/guest/rc1000.ko --trace run.db -- dmesg

With no command it gives a shell. The exit status is the command's; if that is 0 and the checker has
found an error, it is 1. `./dev linux-demo` makes the default kernel and initramfs, and the module.)";

}  // namespace

void add_qemu(CLI::App& app, Actions& actions, Options& options) {
  CLI::App& command =
      add_command(app, actions, "qemu", "Boot a Linux guest with the card plugged in", run_guest);
  const auto add = adder_for(command);
  const auto add_list = list_adder_for(command);
  command.add_option("COMMAND", options.words, "A program and its arguments, after --")
      ->type_name("");
  add("--run", options.run, "TEXT", "A line for the guest's shell instead");
  add_list("--module", options.modules, "FILE", "Load this kernel module first. May be repeated");
  add_list("--file", options.files, "PATH",
           "Copy this file or folder to /work, where the command runs");
  add_list("--fetch", options.fetches, "FILE",
           "Copy the file of this name back from /work, on success");
  add("--kernel", options.kernel, "FILE", "A bzImage for x86-64");
  add("--initramfs", options.initramfs, "FILE",
      "A root with BusyBox, or a shell and the usual tools");
  add_list("--append", options.appended, "TEXT",
           "Arguments of the kernel, or of a module as NAME.KEY=VALUE");
  add("--memory", options.memory, "SIZE", "The guest's RAM (default: 512MiB)");
  add("--timeout", options.timeout, "TIME", "Fail after this long by the wall's clock");
  add("--gdb", options.gdb, "FILE",
      "Write a script for `gdb -x`, and wait for gdb before the command");
  add("--qemu", options.qemu, "PROGRAM", "(default: qemu-system-x86_64)");
  add_fidelity_option(command, options);
  add_setting_options(command, options);
  add_recording_options(command, options);
  command.footer(kQemuExamples);
}

}  // namespace rc1000::cli
