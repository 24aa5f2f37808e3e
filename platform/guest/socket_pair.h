// A stream to a child process, which inherits the far end.
#pragma once

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <string_view>

#include "base/descriptor.h"
#include "base/error.h"

namespace rc1000::platform {

class SocketPair {
 public:
  SocketPair() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw run_failed("no socket can be made: {}", std::strerror(errno));
    near_ = Descriptor(ends[0]);
    far_ = Descriptor(ends[1]);
  }

  int near_end() const { return near_.number(); }
  int far_end() const { return far_.number(); }
  // Call this once the child has inherited the socket. Otherwise the child's exit gives no EOF.
  void close_far_end() { far_.close(); }

  // These return false if the child has closed its end.
  bool receive(void* data, std::size_t bytes) const {
    return near_.read({static_cast<std::uint8_t*>(data), bytes}, {}) == static_cast<ssize_t>(bytes);
  }
  bool send(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t sent = ::send(near_end(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) return false;
      if (sent > 0) bytes.remove_prefix(sent);
    }
    return true;
  }

 private:
  Descriptor near_;
  Descriptor far_;
};

}  // namespace rc1000::platform
