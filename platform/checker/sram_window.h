// The program's direct pointer to the SRAM, and a record of the banks accessed through it.
//
// The pointer refers to a second mapping of the same pages. Clearing that mapping's page table
// loses no data, and the kernel restores an entry on the first access, which /proc/self/pagemap
// shows. This needs no SIGSEGV handler, which would disturb a debugger.
#pragma once

#include <cstdint>
#include <span>

namespace rc1000::platform {

class SramWindow {
 public:
  // `store` is the SRAM's memory, which keeps its address and contents. Throws std::bad_alloc.
  explicit SramWindow(std::span<std::uint8_t> store);
  ~SramWindow();
  SramWindow(const SramWindow&) = delete;
  SramWindow& operator=(const SramWindow&) = delete;

  void* pointer() const { return window_; }

  // Whether the bank has been accessed since forget(). Always false without /proc.
  bool was_accessed(unsigned bank) const;
  void forget(unsigned bank) const;

 private:
  std::span<std::uint8_t> reserved_;
  std::uint8_t* window_ = nullptr;
  int page_map_;
};

}  // namespace rc1000::platform
