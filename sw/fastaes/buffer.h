// Memory for a job's data.
#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <memory>

namespace rc1000::fastaes {

using Buffer = std::unique_ptr<std::uint8_t[]>;

// It is not zeroed, so a short job touches only what it needs. A long one gets huge pages past the
// first MiB or more, where the system allows, which avoids thousands of page faults.
inline Buffer make_buffer(std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  Buffer buffer = std::make_unique_for_overwrite<std::uint8_t[]>(bytes);
  if (bytes <= 2 * kHugePage) return buffer;
  void* start = buffer.get() + kHugePage / 2;
  std::size_t rest = bytes - kHugePage / 2;
  if (std::align(kHugePage, kHugePage, start, rest) != nullptr) {
    madvise(start, rest - rest % kHugePage, MADV_HUGEPAGE);
  }
  return buffer;
}

}  // namespace rc1000::fastaes
