// A stream to a child process, which inherits the far end.
#pragma once

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <string_view>
#include <utility>

#include "base/error.h"

namespace rc1000::platform {

class SocketPair {
 public:
  SocketPair() {
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends_.data()) != 0)
      throw Error(RC1000_E_INTERNAL, "no socket can be made: {}", std::strerror(errno));
  }
  ~SocketPair() {
    close(ends_[0]);
    close_far_end();
  }
  SocketPair(const SocketPair&) = delete;
  SocketPair& operator=(const SocketPair&) = delete;

  int near_end() const { return ends_[0]; }
  int far_end() const { return ends_[1]; }
  // Call this once the child has inherited the socket. Otherwise the child's exit gives no EOF.
  void close_far_end() {
    if (ends_[1] >= 0) close(std::exchange(ends_[1], -1));
  }

  // Returns false if the child has closed its end.
  bool send(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t sent = ::send(ends_[0], bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) return false;
      if (sent > 0) bytes.remove_prefix(sent);
    }
    return true;
  }

 private:
  std::array<int, 2> ends_{};
};

}  // namespace rc1000::platform
