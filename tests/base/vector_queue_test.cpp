#include "base/vector_queue.h"

#include <gtest/gtest.h>

#include <deque>
#include <random>

namespace rc1000::test {
namespace {

TEST(VectorQueue, BehavesLikeADequeWhileItGrowsAndShrinks) {
  VectorQueue<unsigned> queue;
  std::deque<unsigned> expected;
  std::minstd_rand random(1);
  for (unsigned item = 0; item < 20'000; ++item) {
    queue.emplace_back(item);
    expected.push_back(item);
    const std::size_t removed = item % 100 == 0 ? random() % expected.size() : 0;
    queue.pop_front(removed);
    expected.erase(expected.begin(), expected.begin() + static_cast<std::ptrdiff_t>(removed));
    ASSERT_EQ(queue.size(), expected.size());
    ASSERT_EQ(queue.front(), expected.front());
    ASSERT_EQ(queue[queue.size() / 2], expected[expected.size() / 2]);
  }
}

}  // namespace
}  // namespace rc1000::test
