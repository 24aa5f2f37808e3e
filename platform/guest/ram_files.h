// The files that hold a guest's RAM, each mapped once and as a whole.
#pragma once

#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <map>
#include <span>

#include "base/descriptor.h"
#include "base/error.h"

namespace rc1000::platform {

class RamFiles {
 public:
  RamFiles() = default;
  ~RamFiles() {
    for (const auto& [identity, bytes] : files_) munmap(bytes.data(), bytes.size());
  }
  RamFiles(const RamFiles&) = delete;
  RamFiles& operator=(const RamFiles&) = delete;

  // Throws Error.
  std::span<std::uint8_t> contents_of(const Descriptor& file) {
    struct stat about{};
    if (fstat(file.number(), &about) != 0) throw failure();
    const std::pair identity(about.st_dev, about.st_ino);
    if (const auto known = files_.find(identity); known != files_.end()) return known->second;
    const auto bytes = static_cast<std::size_t>(about.st_size);
    void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0);
    if (start == MAP_FAILED) throw failure();
    return files_[identity] = {static_cast<std::uint8_t*>(start), bytes};
  }

 private:
  static Error failure() {
    return {RC1000_E_MEMORY, "the guest's RAM cannot be mapped: {}", std::strerror(errno)};
  }

  std::map<std::pair<dev_t, ino_t>, std::span<std::uint8_t>> files_;
};

}  // namespace rc1000::platform
