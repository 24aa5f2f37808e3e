// A group of simulated threads that are joined together. It keeps the first exception among them.
#pragma once

#include <exception>
#include <functional>
#include <list>

#include "sw/fastaes/device.h"

namespace rc1000::fastaes {

// Always call finish(), because the threads refer to the caller's stack frame.
class DeviceGroup {
 public:
  // Runs `work` in a new thread of the node.
  void start(rc1000_node* node, std::function<void()> work) {
    Member& member = members_.emplace_back(Member{this, std::move(work)});
    const auto body = [](void* context) {
      const Member& self = *static_cast<Member*>(context);
      self.group->attempt(self.work);
    };
    attempt([&] { check(rc1000_thread_start(node, body, &member, &member.thread)); });
  }

  // Runs `work` in the calling thread. If it throws, the first exception is saved for finish().
  void attempt(const std::function<void()>& work) noexcept {
    try {
      work();
    } catch (...) {
      if (!failure_) failure_ = std::current_exception();
    }
  }

  bool has_failed() const { return failure_ != nullptr; }

  // Waits for every thread, and then throws the first failure.
  void finish() {
    for (Member& member : members_) {
      if (member.thread != nullptr)
        attempt([&member] { check(rc1000_thread_join(member.thread)); });
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct Member {
    DeviceGroup* group;
    std::function<void()> work;
    rc1000_thread* thread = nullptr;
  };

  std::list<Member> members_;
  std::exception_ptr failure_;
};

}  // namespace rc1000::fastaes
