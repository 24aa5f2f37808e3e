#include "platform/checker/program_memory.h"

#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>

namespace rc1000::platform {
namespace {

// The kernel does the copy, so a bad address gives EFAULT and no crash. If the system call is not
// permitted, the byte is assumed to be accessible.
bool can_copy(std::uint8_t& from, std::uint8_t& to) {
  const iovec source{&from, 1};
  const iovec target{&to, 1};
  return process_vm_readv(getpid(), &target, 1, &source, 1, 0) == 1 || errno != EFAULT;
}

}  // namespace

bool is_in_address_space(std::span<const std::uint8_t> buffer) {
  static const auto kPageBytes = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(buffer.data()) % kPageBytes;
  // MADV_NORMAL changes nothing, but fails with ENOMEM if part of the range is not mapped.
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
