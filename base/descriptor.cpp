#include "base/descriptor.h"

#include <poll.h>

#include <cerrno>

namespace rc1000 {

bool Descriptor::should_retry(short event) const {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd ready{number_, event, 0};
  poll(&ready, 1, -1);
  return true;
}

ssize_t Descriptor::read(std::span<std::uint8_t> buffer,
                         std::optional<std::uint64_t> offset) const {
  std::size_t done = 0;
  while (done < buffer.size()) {
    const auto rest = buffer.subspan(done);
    const ssize_t count =
        offset ? pread(number_, rest.data(), rest.size(), static_cast<off_t>(*offset + done))
               : ::read(number_, rest.data(), rest.size());
    if (count == 0) break;
    if (count < 0 && !should_retry(POLLIN)) return -1;
    if (count > 0) done += count;
  }
  return static_cast<ssize_t>(done);
}

bool Descriptor::write(std::span<const std::uint8_t> data,
                       std::optional<std::uint64_t> offset) const {
  while (!data.empty()) {
    const ssize_t count =
        offset ? pwrite(number_, data.data(), data.size(), static_cast<off_t>(*offset))
               : ::write(number_, data.data(), data.size());
    if (count < 0 && !should_retry(POLLOUT)) return false;
    if (count <= 0) continue;
    data = data.subspan(count);
    if (offset) *offset += count;
  }
  return true;
}

std::string Descriptor::path() const {
  return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(number());
}

}  // namespace rc1000
