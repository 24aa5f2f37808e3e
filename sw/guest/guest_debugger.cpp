#include "sw/guest/guest_debugger.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <array>
#include <cstring>

#include "base/error.h"
#include "base/files.h"
#include "base/quoting.h"

namespace rc1000::guest {
namespace {

std::string quoted_for_gdb(const std::filesystem::path& file) {
  return '"' + escaped(printable(absolute(file).string()), "\"\\", '\\') + '"';
}

}  // namespace

std::string escaped(const std::string& text, std::string_view special, char escape) {
  std::string result;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) result += escape;
    result += letter;
  }
  return result;
}

GuestDebugger::Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0)
    throw run_failed("no pipe can be made: {}", std::strerror(errno));
  reader = Descriptor(ends[0]);
  writer = Descriptor(ends[1]);
}

GuestDebugger::GuestDebugger(const std::filesystem::path& script, const char* label,
                             Observer& observer)
    : path_(script), observer_(observer), script_(label, script), dump_(memory_file()) {}

void GuestDebugger::add_section(const std::filesystem::path& module, const std::string& name,
                                std::uint64_t address) {
  const bool is_plain = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz._") == std::string::npos;
  // The kernel has already freed the sections that only initialisation needs.
  if (is_plain && !name.starts_with(".init") && !name.ends_with("tab"))
    sections_[module] += fmt::format(" -s {} {:#x}", name, address);
}

void GuestDebugger::invite(const std::filesystem::path& kernel_symbols, const std::string& attach) {
  std::string script;
  if (!kernel_symbols.empty()) script = fmt::format("file {}\n", quoted_for_gdb(kernel_symbols));
  for (const auto& [module, sections] : sections_)
    script += fmt::format("add-symbol-file {}{}\n", quoted_for_gdb(module), sections);
  // The test stops a script that has outlived its run from writing to another process's file.
  script += fmt::format(
      "define rc1000-dump\n"
      "  shell [ /proc/{0}/exe -ef {1} ] && echo >{2} && read -r _ <{3} && cat {4}\n"
      "end\n"
      "document rc1000-dump\n"
      "Print the state of the simulated devices, and their DMA mappings.\n"
      "end\n",
      getpid(), shell_word(std::filesystem::read_symlink("/proc/self/exe").string()),
      requests_.writer.path(), replies_.reader.path(), dump_.path());
  script_.write(script + attach);
  script_.finish();
  script_.commit();
  observer_.message("the guest waits for: gdb -x " + shell_word(path_.string()));
}

void GuestDebugger::serve(const std::function<std::vector<std::string>()>& dump) const {
  if (char request = 0; read(requests_.reader.number(), &request, 1) != 1) return;
  if (ftruncate(dump_.number(), 0) == 0)
    dump_.write(fmt::format("{}\n", fmt::join(dump(), "\n")), 0);
  replies_.writer.write("\n");
}

}  // namespace rc1000::guest
