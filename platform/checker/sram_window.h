// The program's direct pointer to the SRAM, and a record of the banks that it has touched with it.
//
// The pointer leads to a second mapping of the same pages. Emptying that mapping's page table loses
// no data, and the kernel fills an entry again at the first touch, which /proc/self/pagemap shows.
// So no signal handler is needed, and none upsets a debugger.
#pragma once

#include <cstdint>
#include <span>

namespace rc1000::platform {

class SramWindow {
 public:
  // Throws std::bad_alloc. The store stays where it is, with its contents.
  explicit SramWindow(std::span<std::uint8_t> store);
  ~SramWindow();
  SramWindow(const SramWindow&) = delete;
  SramWindow& operator=(const SramWindow&) = delete;

  void* pointer() const { return window_; }

  // Whether the bank has been touched since it was forgotten. Always false without /proc.
  bool was_touched(unsigned bank) const;
  void forget(unsigned bank) const;

 private:
  std::span<std::uint8_t> reserved_;
  std::uint8_t* window_ = nullptr;
  int page_map_;
};

}  // namespace rc1000::platform
