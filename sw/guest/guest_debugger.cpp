#include "sw/guest/guest_debugger.h"

#include <sys/un.h>

#include <thread>

#include "base/quoting.h"

namespace rc1000::guest {
namespace {

std::filesystem::path socket_beside(const std::filesystem::path& script, const char* label) {
  const std::string path = absolute(script).string() + ".socket";
  if (path.size() >= sizeof sockaddr_un::sun_path || path != printable(path)) {
    throw bad_input("{} is too long or too odd for a socket; give {} another path", path, label);
  }
  if (std::filesystem::exists(path) && !std::filesystem::is_socket(path))
    throw bad_input("{} needs {} for its socket, and a file is there", label, path);
  return path;
}

std::string escaped(const std::string& text, std::string_view special, char escape) {
  std::string result;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) result += escape;
    result += letter;
  }
  return result;
}

}  // namespace

GuestDebugger::GuestDebugger(const GuestRequest& request, Observer& observer)
    : request_(request),
      observer_(observer),
      socket_(socket_beside(*request.gdb_script, request.labels.gdb_script)),
      script_(request.labels.gdb_script, *request.gdb_script) {}

GuestDebugger::~GuestDebugger() {
  unlink(socket_.c_str());
}

std::vector<std::string> GuestDebugger::arguments() const {
  return {"-chardev",
          fmt::format("socket,id=gdb,path={},server=on,wait=off", escaped(socket_, ",", ',')),
          "-gdb",
          "chardev:gdb",
          "-chardev",
          fmt::format("socket,id=monitor,fd={}", monitor_.far_end()),
          "-mon",
          "monitor"};
}

void GuestDebugger::add_section(std::size_t module, const std::string& name,
                                std::uint64_t address) {
  const bool is_plain = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz._") == std::string::npos;
  // The kernel has already freed the sections that only initialisation needs.
  if (is_plain && !name.starts_with(".init") && !name.ends_with("tab"))
    sections_[module] += fmt::format(" -s {} {:#x}", name, address);
}

void GuestDebugger::wait_for_gdb() {
  stop_guest();
  std::string script;
  for (const auto& [module, sections] : sections_) {
    const std::string file = printable(absolute(request_.modules.at(module)).string());
    script += fmt::format("add-symbol-file \"{}\"{}\n", escaped(file, "\"\\", '\\'), sections);
  }
  script_.write(script + "target remote " + socket_.string() + "\n");
  script_.finish();
  script_.commit();
  observer_.message("the guest waits for: gdb -x " + shell_word(request_.gdb_script->string()));
}

// The monitor replies only once the CPU has stopped, and the CPU cannot stop during an access to
// the card. So this waits for a fixed time, and not for the reply.
void GuestDebugger::stop_guest() const {
  monitor_.send("stop\n");
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
}

}  // namespace rc1000::guest
