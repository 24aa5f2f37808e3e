// The dispatch table, and the functions that the ICD loader looks up.
#include "sw/opencl/api.h"

#include <array>
#include <bit>
#include <condition_variable>
#include <cstdio>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "base/quoting.h"

namespace rc1000::opencl {
namespace {

struct CallLock {
  std::mutex mutex;
  std::condition_variable_any call_ended;
  std::vector<std::function<void()>> callbacks;
};

CallLock& call_lock() {
  static auto& lock = *new CallLock;
  return lock;
}

thread_local bool is_in_call = false;

cl_int code_of(const std::function<void()>& body) {
  try {
    body();
    return CL_SUCCESS;
  } catch (const Rejection& rejection) {
    return rejection.code;
  } catch (const Error& error) {
    // The checker has already printed a violation.
    if (error.status() != RC1000_E_RULE) print_error(error.what());
    if (error.status() == RC1000_E_MEMORY) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    // pyopencl retries after CL_OUT_OF_RESOURCES, which would hide a kernel's failure.
    const bool is_from_command =
        error.status() == RC1000_E_RULE || error.status() == RC1000_E_DEVICE;
    return is_from_command ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_OUT_OF_RESOURCES;
  } catch (const std::bad_alloc&) {
    return CL_OUT_OF_HOST_MEMORY;
  } catch (const std::exception& error) {
    print_error(error.what());
    return CL_OUT_OF_RESOURCES;
  }
}

template <typename Result, typename... Args>
void reject_creation(Result* (*&slot)(Args...)) {
  slot = [](Args... args) -> Result* {
    cl_int* code = std::get<sizeof...(Args) - 1>(std::tie(args...));
    if (code != nullptr) *code = CL_INVALID_OPERATION;
    return nullptr;
  };
}

// Images, sharing with graphics, and what later versions of OpenCL have added are not supported.
cl_icd_dispatch rejecting_table() {
  using Slot = cl_int (*)();
  std::array<Slot, sizeof(cl_icd_dispatch) / sizeof(Slot)> slots;
  slots.fill([]() -> cl_int { return CL_INVALID_OPERATION; });
  auto table = std::bit_cast<cl_icd_dispatch>(slots);
  std::apply([](auto&... slot) { (reject_creation(slot), ...); },
             std::tie(table.clCreateImage, table.clCreateImage2D, table.clCreateImage3D,
                      table.clCreateSampler, table.clEnqueueMapImage,
                      table.clCreateProgramWithBuiltInKernels, table.clCreateFromGLBuffer,
                      table.clCreateFromGLTexture, table.clCreateFromGLTexture2D,
                      table.clCreateFromGLTexture3D, table.clCreateFromGLRenderbuffer,
                      table.clCreateEventFromGLsyncKHR, table.clCreateFromEGLImageKHR,
                      table.clCreateEventFromEGLSyncKHR, table.clCreatePipe,
                      table.clCreateSamplerWithProperties, table.clCreateProgramWithIL,
                      table.clCloneKernel, table.clCreateBufferWithProperties,
                      table.clCreateImageWithProperties));
  table.clSVMAlloc = [](auto...) -> void* { return nullptr; };
  return table;
}

}  // namespace

void print_error(const std::string& message) {
  std::fprintf(stderr, "rc1000: error: OpenCL: %s\n", printable(message).c_str());
}

cl_int run_call(const std::function<void()>& body) noexcept {
  if (is_in_call) {  // simulated threads share one thread of the operating system
    print_error("a simulated thread has made a call while another's is in progress");
    return CL_OUT_OF_RESOURCES;
  }
  CallLock& lock = call_lock();
  std::unique_lock held(lock.mutex);
  is_in_call = true;
  const cl_int code = code_of(body);
  update_events();
  is_in_call = false;
  const auto callbacks = std::exchange(lock.callbacks, {});
  held.unlock();
  lock.call_ended.notify_all();
  for (const auto& callback : callbacks) callback();
  return code;
}

void after_call(std::function<void()> callback) {
  call_lock().callbacks.push_back(std::move(callback));
}

void await_other_call() {
  call_lock().call_ended.wait(call_lock().mutex);
}

const cl_icd_dispatch* dispatch_table() {
  static const cl_icd_dispatch kTable = [] {
    cl_icd_dispatch table = rejecting_table();
    for (const auto add :
         {add_platform_calls, add_context_calls, add_buffer_calls, add_transfer_calls,
          add_program_calls, add_kernel_calls, add_event_calls}) {
      add(table);
    }
    return table;
  }();
  return &kTable;
}

}  // namespace rc1000::opencl

extern "C" RC1000_API void* clGetExtensionFunctionAddress(const char* name) {
  const cl_icd_dispatch& table = *rc1000::opencl::dispatch_table();
  if (std::strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
    return reinterpret_cast<void*>(table.clGetPlatformIDs);
  return std::strcmp(name, "clGetPlatformInfo") == 0
             ? reinterpret_cast<void*>(table.clGetPlatformInfo)
             : nullptr;
}
