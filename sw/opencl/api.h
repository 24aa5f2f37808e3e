// What every entry point of the ICD shares: handles, the lock, error codes and queries.
//
// An entry point is written as a function that throws. Entry<> turns it into OpenCL's signature.
#pragma once

#include <CL/cl_icd.h>

#include <cstring>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_set>
#include <vector>

namespace rc1000::opencl {

// Thrown to make a call return this code, with no message.
struct Rejection {
  cl_int code;
};

inline void require(bool condition, cl_int code) {
  if (!condition) throw Rejection{code};
}

// Runs a call under the ICD's one lock, and returns its code. An Error is printed, and gets a code.
cl_int run_call(const std::function<void()>& body) noexcept;
// Runs one of the program's callbacks when the current call has released the lock.
void after_call(std::function<void()> callback);
// Releases the lock until another thread has made a call.
void await_other_call();
// Gives each event the status that the driver has found, and schedules its callbacks. Every call
// ends with it.
void update_events();

void print_error(const std::string& message);

const cl_icd_dispatch* dispatch_table();
void add_platform_calls(cl_icd_dispatch& table);
void add_context_calls(cl_icd_dispatch& table);
void add_buffer_calls(cl_icd_dispatch& table);
void add_transfer_calls(cl_icd_dispatch& table);
void add_program_calls(cl_icd_dispatch& table);
void add_kernel_calls(cl_icd_dispatch& table);
void add_event_calls(cl_icd_dispatch& table);

template <auto Function>
struct Entry;
template <typename... Args, void (*Function)(Args...)>
struct Entry<Function> {
  static cl_int call(Args... args) {
    return run_call([&] { Function(args...); });
  }
};
template <typename Result, typename... Args, Result* (*Function)(Args...)>
struct Entry<Function> {
  static Result* call(Args... args, cl_int* code) {
    Result* result = nullptr;
    const cl_int status = run_call([&] { result = Function(args...); });
    if (code != nullptr) *code = status;
    return result;
  }
};

// The base of an object that a handle points to. The loader needs the dispatch table to come first.
// An object lives while the program or another object holds it.
template <typename Derived, cl_int Invalid>
class Handle {
 public:
  Handle() { live().insert(this); }
  ~Handle() { live().erase(this); }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  static std::shared_ptr<Derived> create() {
    auto object = std::make_shared<Derived>();
    object->self_ = object;
    return object;
  }
  static std::shared_ptr<Derived> checked(Derived* handle, cl_int code = Invalid) {
    require(live().contains(handle), code);
    return handle->self_.lock();
  }

  static void retain(Derived* handle) { checked(handle)->give_to_program(); }
  static void release(Derived* handle) {
    const std::shared_ptr<Derived> object = checked(handle);
    require(object->references_ > 0, Invalid);
    if (--object->references_ == 0) object->held_.reset();
  }
  Derived* give_to_program() {
    ++references_;
    held_ = self_.lock();
    return held_.get();
  }
  cl_uint references() const { return references_; }

 private:
  // It is never destroyed, because a program may release objects from its own static destructors.
  static std::unordered_set<const Handle*>& live() {
    static auto& objects = *new std::unordered_set<const Handle*>;
    return objects;
  }

  [[maybe_unused]] const cl_icd_dispatch* dispatch_ = dispatch_table();
  cl_uint references_ = 0;
  std::weak_ptr<Derived> self_;
  std::shared_ptr<Derived> held_;
};

// The last three arguments of a clGet...Info() call.
struct Query {
  void bytes(const void* data, std::size_t size) const {
    require(value == nullptr || room >= size, CL_INVALID_VALUE);
    if (value != nullptr && size > 0) std::memcpy(value, data, size);
    if (needed != nullptr) *needed = size;
  }
  void text(const std::string& string) const { bytes(string.c_str(), string.size() + 1); }
  template <typename T>
  void is(std::type_identity_t<T> answer) const {
    bytes(&answer, sizeof answer);  // NOLINT(bugprone-sizeof-expression): it may be a handle
  }
  template <typename T>
  void list(const std::vector<T>& items) const {
    bytes(items.data(), items.size() * sizeof(T));  // NOLINT(bugprone-sizeof-expression)
  }

  std::size_t room;
  void* value;
  std::size_t* needed;
};

}  // namespace rc1000::opencl
