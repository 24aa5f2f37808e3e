// Keeps AddressSanitizer's idea of the program's stack whole across the kernel's switches.
//
// SystemC 2.3.4 tells ASan of each switch of coroutine, but gives the first stack no bounds, and
// has it free the frames that it keeps apart. Without ASan this does nothing.
#pragma once

#include <pthread.h>

#include <cstddef>
#include <cstdint>
#include <utility>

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

namespace rc1000 {

// For an SC_METHOD, which runs on that first stack, and in which an exception may be thrown and
// caught. Without the bounds, ASan would leave the unwound frames poisoned.
inline void tell_sanitizer_of_first_stack() {
  if (__sanitizer_start_switch_fiber == nullptr) return;
  thread_local const auto kBounds = [] {
    std::pair<void*, std::size_t> bounds;
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return bounds;
    pthread_attr_getstack(&attributes, &bounds.first, &bounds.second);
    pthread_attr_destroy(&attributes);
    return bounds;
  }();
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  if (here - reinterpret_cast<std::uintptr_t>(kBounds.first) >= kBounds.second) return;
  void* frames = nullptr;
  __sanitizer_start_switch_fiber(&frames, kBounds.first, kBounds.second);
  __sanitizer_finish_switch_fiber(frames, nullptr, nullptr);
}

// For a call into the kernel.
class SanitizerStack {
 public:
  SanitizerStack() {
    if (__sanitizer_start_switch_fiber == nullptr) return;
    // Only a switch gives the bounds, so this goes nowhere and comes back, without the frames.
    __sanitizer_start_switch_fiber(&frames_, nullptr, 0);
    __sanitizer_finish_switch_fiber(nullptr, &bottom_, &size_);
    come_back(nullptr);
    // In case another thread calls exit(), so that what these frames point to is not a leak.
    __lsan_register_root_region(bottom_, size_);
    if (frames_ != nullptr) __lsan_register_root_region(frames_, kMostFrameBytes);
  }
  ~SanitizerStack() {
    if (__sanitizer_start_switch_fiber == nullptr) return;
    __lsan_unregister_root_region(bottom_, size_);
    if (frames_ != nullptr) __lsan_unregister_root_region(frames_, kMostFrameBytes);
    come_back(frames_);
  }
  SanitizerStack(const SanitizerStack&) = delete;
  SanitizerStack& operator=(const SanitizerStack&) = delete;

 private:
  // ASan keeps 11 sizes of frame apart from the stack, in up to 1 MiB each, after a header.
  static constexpr std::size_t kMostFrameBytes = (11 << 20) + (64 << 10);

  void come_back(void* frames) const {
    __sanitizer_start_switch_fiber(nullptr, bottom_, size_);
    __sanitizer_finish_switch_fiber(frames, nullptr, nullptr);
  }

  void* frames_ = nullptr;
  const void* bottom_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace rc1000
