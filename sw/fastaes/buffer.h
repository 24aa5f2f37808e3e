// Memory for a job's data.
#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <memory>

namespace rc1000::fastaes {

using Buffer = std::unique_ptr<std::uint8_t[]>;

// The buffer is not zeroed, so a short job touches only the pages that it needs. In a buffer above
// 4 MiB, huge pages are requested from the first 2 MiB boundary after the first MiB. That avoids
// thousands of page faults in a long job.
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
