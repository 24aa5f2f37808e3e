#include "sw/guest/qemu_monitor.h"

#include <sys/un.h>

#include <thread>

#include "base/quoting.h"
#include "base/text.h"
#include "sw/guest/guest_debugger.h"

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

}  // namespace

QemuMonitor::QemuMonitor(const std::filesystem::path& script, const char* label)
    : stub_(socket_beside(script, label)) {
  monitor_.send(R"({"execute": "qmp_capabilities"})");
}

QemuMonitor::~QemuMonitor() {
  unlink(stub_.c_str());
}

std::vector<std::string> QemuMonitor::arguments() const {
  return {
      "-chardev", fmt::format("socket,id=gdb,path={},server=on,wait=off", escaped(stub_, ",", ',')),
      "-gdb",     "chardev:gdb",
      "-chardev", fmt::format("socket,id=monitor,fd={}", monitor_.far_end()),
      "-mon",     "monitor,mode=control"};
}

// The monitor replies only once the CPU has stopped, and the CPU cannot stop during an access to
// the card. So this waits for a fixed time, and not for the reply.
void QemuMonitor::stop_guest() const {
  monitor_.send(R"({"execute": "stop"})");
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
}

bool QemuMonitor::is_guest_paused() {
  std::array<char, 4096> bytes{};
  for (ssize_t got = 0;
       (got = recv(monitor_.near_end(), bytes.data(), bytes.size(), MSG_DONTWAIT)) > 0;) {
    events_.append(bytes.data(), got);
  }
  while (const auto line = take_line(events_)) {
    if (line->find(R"("STOP")") != std::string::npos) is_paused_ = true;
    if (line->find(R"("RESUME")") != std::string::npos) is_paused_ = false;
  }
  return is_paused_;
}

}  // namespace rc1000::guest
