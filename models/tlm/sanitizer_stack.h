// Keeps AddressSanitizer's stack information correct across SystemC's coroutine switches.
//
// SystemC 2.3.4 notifies ASan of each coroutine switch, but passes no bounds for the main stack,
// and makes ASan free that stack's fake frames. Without ASan this file has no effect.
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

// Gives ASan the bounds of the main stack. Call it in an SC_METHOD, which runs on that stack, if an
// exception may be thrown and caught there. Without the bounds, ASan would leave the unwound frames
// poisoned.
inline void set_sanitizer_main_stack() {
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

// Preserves ASan's state of the caller's stack during a call into the SystemC kernel.
class SanitizerStack {
 public:
  SanitizerStack() {
    if (__sanitizer_start_switch_fiber == nullptr) return;
    // ASan returns the bounds only on a switch, so perform a dummy switch and switch back, without
    // restoring the fake frames.
    __sanitizer_start_switch_fiber(&frames_, nullptr, 0);
    __sanitizer_finish_switch_fiber(nullptr, &bottom_, &size_);
    switch_back(nullptr);
    // Another thread may call exit(). Objects that these frames point to must not then be reported
    // as leaks.
    __lsan_register_root_region(bottom_, size_);
    if (frames_ != nullptr) __lsan_register_root_region(frames_, kMaxFakeStackBytes);
  }
  ~SanitizerStack() {
    if (__sanitizer_start_switch_fiber == nullptr) return;
    __lsan_unregister_root_region(bottom_, size_);
    if (frames_ != nullptr) __lsan_unregister_root_region(frames_, kMaxFakeStackBytes);
    switch_back(frames_);
  }
  SanitizerStack(const SanitizerStack&) = delete;
  SanitizerStack& operator=(const SanitizerStack&) = delete;

 private:
  // ASan's fake stack has a header and 11 size classes of up to 1 MiB each.
  static constexpr std::size_t kMaxFakeStackBytes = (11 << 20) + (64 << 10);

  void switch_back(void* frames) const {
    __sanitizer_start_switch_fiber(nullptr, bottom_, size_);
    __sanitizer_finish_switch_fiber(frames, nullptr, nullptr);
  }

  void* frames_ = nullptr;
  const void* bottom_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace rc1000
