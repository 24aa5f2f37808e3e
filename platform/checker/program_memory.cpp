#include "platform/checker/program_memory.h"

#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>

namespace rc1000::platform {
namespace {

// The kernel does the copy, and so reports a fault. Where it will not, the byte is trusted.
bool can_copy(std::uint8_t& from, std::uint8_t& to) {
  const iovec source{&from, 1};
  const iovec target{&to, 1};
  return process_vm_readv(getpid(), &target, 1, &source, 1, 0) == 1 || errno != EFAULT;
}

}  // namespace

bool is_in_address_space(std::span<const std::uint8_t> buffer) {
  static const auto kPageBytes = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(buffer.data()) % kPageBytes;
  // The advice asks for nothing, but the kernel refuses it for a range with a hole.
  return madvise(const_cast<std::uint8_t*>(buffer.data()) - lead, lead + buffer.size(),
                 MADV_NORMAL) == 0 ||
         errno != ENOMEM;
}

bool is_readable(std::span<std::uint8_t> buffer) {
  std::uint8_t copy = 0;
  return can_copy(buffer.front(), copy) && can_copy(buffer.back(), copy);
}

bool is_writable(std::span<std::uint8_t> buffer) {
  return can_copy(buffer.front(), buffer.front()) && can_copy(buffer.back(), buffer.back());
}

}  // namespace rc1000::platform
