// The table behind the host API's handles.
//
// A handle is a number, cast to a pointer, that is never reused in a process. So the lookup of a
// stale handle fails, even if it came from a machine that was closed.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <unordered_map>

#include "base/error.h"
#include "platform/checker/leak_check.h"

namespace rc1000::platform {

// Each T has a `kName` for messages, whose address also tells the types apart.
class Handles {
 public:
  explicit Handles(LeakCheck& leaks) : leaks_(leaks) {}

  // Adds a handle that the program must release. T::kReleaseCall names the function that releases
  // it, and `made` is the call that created it.
  template <typename T>
  T* add(std::shared_ptr<T> object, const Cause& made) {
    leaks_.acquired(last_ + 1, {T::kName, T::kReleaseCall, made});
    return add(std::move(object));
  }

  template <typename T>
  T* add(std::shared_ptr<T> object) {
    entries_[++last_] = {&T::kName, std::move(object)};
    return reinterpret_cast<T*>(last_);  // NOLINT(performance-no-int-to-ptr): never dereferenced
  }

  // The result keeps the object alive if its handle is released during a wait.
  template <typename T>
  std::shared_ptr<T> get(T* handle) const {
    const auto found = entries_.find(reinterpret_cast<std::uintptr_t>(handle));
    if (found == entries_.end() || found->second.type != &T::kName) {
      throw Error(RC1000_E_ARGUMENT, "the {} handle is {}", T::kName,
                  handle == nullptr ? "null" : "stale or invalid");
    }
    return std::static_pointer_cast<T>(found->second.object);
  }

  template <typename T>
  std::shared_ptr<T> remove(T* handle) {
    auto object = get(handle);
    entries_.erase(reinterpret_cast<std::uintptr_t>(handle));
    leaks_.released(reinterpret_cast<std::uintptr_t>(handle));
    return object;
  }

 private:
  struct Entry {
    const std::string_view* type;
    std::shared_ptr<void> object;
  };

  static inline std::uintptr_t last_ = 0;
  LeakCheck& leaks_;
  std::unordered_map<std::uintptr_t, Entry> entries_;
};

}  // namespace rc1000::platform
