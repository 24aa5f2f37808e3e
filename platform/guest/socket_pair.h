// A stream to a child process, which inherits the far end.
#pragma once

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <string_view>
#include <vector>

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
  // File descriptors arrive with a message's first byte.
  bool receive(void* data, std::size_t bytes, std::vector<Descriptor>& files) const {
    constexpr std::size_t kMaxFiles = 8;
    alignas(cmsghdr) std::array<char, CMSG_SPACE(kMaxFiles * sizeof(int))> control{};
    iovec start{data, bytes};
    msghdr parts{.msg_iov = &start,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
    const ssize_t got = recvmsg(near_end(), &parts, MSG_CMSG_CLOEXEC);
    if (got <= 0) return false;
    if (const cmsghdr* rights = CMSG_FIRSTHDR(&parts);
        rights != nullptr && rights->cmsg_type == SCM_RIGHTS) {
      std::vector<int> numbers((rights->cmsg_len - CMSG_LEN(0)) / sizeof(int));
      std::memcpy(numbers.data(), CMSG_DATA(rights), numbers.size() * sizeof(int));
      for (const int number : numbers) files.emplace_back(number);
    }
    return receive(static_cast<char*>(data) + got, bytes - got);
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
