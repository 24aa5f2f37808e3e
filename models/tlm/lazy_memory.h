// Zeroed, page-aligned storage that uses physical memory only for the pages that are accessed.
#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <new>
#include <span>

namespace rc1000 {

class LazyMemory {
 public:
  // Throws std::bad_alloc if the address space cannot be reserved.
  explicit LazyMemory(std::size_t size) {
    void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    bytes_ = {static_cast<std::uint8_t*>(start), size};
  }
  ~LazyMemory() { munmap(bytes_.data(), bytes_.size()); }
  LazyMemory(const LazyMemory&) = delete;
  LazyMemory& operator=(const LazyMemory&) = delete;

  std::span<std::uint8_t> bytes() const { return bytes_; }
  void clear() { madvise(bytes_.data(), bytes_.size(), MADV_DONTNEED); }

 private:
  std::span<std::uint8_t> bytes_;
};

}  // namespace rc1000
