// A first-in, first-out queue in one vector. Unlike std::deque, it allocates no memory once it has
// reached its usual length.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace rc1000 {

// Adding or removing an item invalidates all references.
template <typename Item>
class VectorQueue {
 public:
  bool empty() const { return size() == 0; }
  std::size_t size() const { return items_.size() - removed_; }
  Item& operator[](std::size_t index) { return items_[removed_ + index]; }
  Item& front() { return items_[removed_]; }
  Item& back() { return items_.back(); }

  template <typename... Arguments>
  Item& emplace_back(Arguments&&... arguments) {
    if (items_.size() == items_.capacity() && removed_ > kRemovedPerMove * size()) {
      items_.erase(items_.begin(), items_.begin() + std::exchange(removed_, 0));
    }
    return items_.emplace_back(std::forward<Arguments>(arguments)...);
  }
  // The items are destroyed later, when their room is needed.
  void pop_front(std::size_t count = 1) { removed_ += count; }
  void clear() {
    items_.clear();
    removed_ = 0;
  }

 private:
  static constexpr std::size_t kRemovedPerMove = 2;  // limits the time spent on moving items

  std::vector<Item> items_;
  std::size_t removed_ = 0;
};

}  // namespace rc1000
