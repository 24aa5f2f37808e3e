// The table behind the host API's handles.
//
// A handle is a number that is never given out twice in a process, dressed as a pointer. So a stale
// one, even from a machine that was closed, is simply not found.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/diagnostics.h"
#include "base/error.h"

namespace rc1000::platform {

// Each T has a `kName` for messages, whose address also tells the types apart.
class Handles {
 public:
  // A handle that the program has made, and must end.
  struct Outstanding {
    std::string_view name;
    std::string_view ender;  // the call that does so
    Cause made;
  };

  // T has a `kEnder` too.
  template <typename T>
  T* add(std::shared_ptr<T> object, const Cause& made) {
    outstanding_[last_ + 1] = {T::kName, T::kEnder, made};
    return add(std::move(object));
  }

  template <typename T>
  T* add(std::shared_ptr<T> object) {
    entries_[++last_] = {&T::kName, std::move(object)};
    return reinterpret_cast<T*>(last_);  // NOLINT(performance-no-int-to-ptr): never dereferenced
  }

  // The pointer keeps the object alive through a wait in which its handle is ended.
  template <typename T>
  std::shared_ptr<T> get(T* handle) const {
    const auto found = entries_.find(reinterpret_cast<std::uintptr_t>(handle));
    if (found == entries_.end() || found->second.type != &T::kName) {
      throw Error(RC1000_E_ARGUMENT, "the {} handle is {}", T::kName,
                  handle == nullptr ? "null" : "stale, or was never one");
    }
    return std::static_pointer_cast<T>(found->second.object);
  }

  template <typename T>
  std::shared_ptr<T> remove(T* handle) {
    auto object = get(handle);
    entries_.erase(reinterpret_cast<std::uintptr_t>(handle));
    outstanding_.erase(reinterpret_cast<std::uintptr_t>(handle));
    return object;
  }

  // The oldest first.
  std::vector<Outstanding> outstanding() const {
    std::vector<Outstanding> all;
    all.reserve(outstanding_.size());
    for (const auto& [handle, one] : outstanding_) all.push_back(one);
    return all;
  }

 private:
  struct Entry {
    const std::string_view* type;
    std::shared_ptr<void> object;
  };

  static inline std::uintptr_t last_ = 0;
  std::unordered_map<std::uintptr_t, Entry> entries_;
  std::map<std::uintptr_t, Outstanding> outstanding_;
};

}  // namespace rc1000::platform
