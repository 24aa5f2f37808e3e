// Keeps AddressSanitizer's idea of the program's stack whole across a call into the kernel.
//
// SystemC 2.3.4 tells ASan of each switch of coroutine, but gives the first stack no bounds, and
// has it free the frames that it keeps apart. Without ASan this does nothing.
#pragma once

#include <cstddef>

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __sanitizer_start_switch_fiber(void** frames,
                                                                              const void* bottom,
                                                                              std::size_t size);
[[gnu::weak, gnu::visibility("default")]] void __sanitizer_finish_switch_fiber(void* frames,
                                                                               const void** bottom,
                                                                               std::size_t* size);
[[gnu::weak, gnu::visibility("default")]] void __lsan_register_root_region(const void* start,
                                                                           std::size_t size);
[[gnu::weak, gnu::visibility("default")]] void __lsan_unregister_root_region(const void* start,
                                                                             std::size_t size);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace rc1000::platform {

class SanitizerStack {
 public:
  SanitizerStack() {
    if (__sanitizer_start_switch_fiber == nullptr) return;
    // Only a switch gives the bounds, so this goes nowhere and comes back, without the frames.
    __sanitizer_start_switch_fiber(&frames_, nullptr, 0);
    __sanitizer_finish_switch_fiber(nullptr, &bottom_, &size_);
    come_back(nullptr);
    __lsan_register_root_region(bottom_, size_);  // in case another thread calls exit()
  }
  ~SanitizerStack() {
    if (__sanitizer_start_switch_fiber == nullptr) return;
    __lsan_unregister_root_region(bottom_, size_);
    come_back(frames_);
  }
  SanitizerStack(const SanitizerStack&) = delete;
  SanitizerStack& operator=(const SanitizerStack&) = delete;

 private:
  void come_back(void* frames) const {
    __sanitizer_start_switch_fiber(nullptr, bottom_, size_);
    __sanitizer_finish_switch_fiber(frames, nullptr, nullptr);
  }

  void* frames_ = nullptr;
  const void* bottom_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace rc1000::platform
