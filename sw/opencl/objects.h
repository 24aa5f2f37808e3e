// The objects behind OpenCL's handles, and the functions that several groups of calls need.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>

#include "sw/compute/gpu.h"
#include "sw/opencl/api.h"

// NOLINTBEGIN(bugprone-reserved-identifier): OpenCL's headers choose these names

struct _cl_platform_id {
  const cl_icd_dispatch* dispatch;
};
struct _cl_device_id {
  const cl_icd_dispatch* dispatch;
};

struct _cl_context : rc1000::opencl::Handle<_cl_context, CL_INVALID_CONTEXT> {
  std::vector<cl_context_properties> properties;
};

struct _cl_command_queue : rc1000::opencl::Handle<_cl_command_queue, CL_INVALID_COMMAND_QUEUE> {
  std::shared_ptr<_cl_context> context;
  cl_command_queue_properties properties = 0;
  std::weak_ptr<_cl_event> last;
};

struct _cl_mem : rc1000::opencl::Handle<_cl_mem, CL_INVALID_MEM_OBJECT> {
  struct Mapping {
    std::size_t offset;
    std::size_t bytes;
    bool is_written;
  };

  ~_cl_mem();
  std::uint64_t address() const { return allocation->device_address + offset; }

  std::shared_ptr<_cl_context> context;
  std::shared_ptr<_cl_mem> parent;  // of a sub-buffer
  rc1000::compute::Allocation allocation;
  cl_mem_flags flags = 0;
  std::size_t offset = 0;
  std::size_t bytes = 0;
  std::uint8_t* host = nullptr;  // where it is mapped: the program's memory, or `staging`
  std::shared_ptr<std::uint8_t> staging;
  std::multimap<void*, Mapping> mappings;
  std::vector<std::function<void()>> destructors;
};

struct _cl_program : rc1000::opencl::Handle<_cl_program, CL_INVALID_PROGRAM> {
  std::shared_ptr<_cl_context> context;
  std::string name;  // in messages
  std::optional<std::string> source;
  std::string ptx;
  cl_program_binary_type binary_type = CL_PROGRAM_BINARY_TYPE_NONE;
  cl_build_status status = CL_BUILD_NONE;
  std::string options;
  std::string log;
  std::shared_ptr<const rc1000::simt::Program> built;
  rc1000::compute::Allocation module;  // from its first launch
};

struct _cl_kernel : rc1000::opencl::Handle<_cl_kernel, CL_INVALID_KERNEL> {
  struct Argument {
    rc1000::simt::Launch::Argument value;
    std::optional<std::weak_ptr<_cl_mem>> buffer;
  };

  const rc1000::simt::Kernel& code() const { return built->kernels[index]; }

  std::shared_ptr<_cl_program> program;
  std::shared_ptr<const rc1000::simt::Program> built;
  std::size_t index = 0;
  std::vector<std::optional<Argument>> arguments;
};

// A command is CL_QUEUED only while it waits for a user event. Otherwise it goes to the device at
// once.
struct _cl_event : rc1000::opencl::Handle<_cl_event, CL_INVALID_EVENT> {
  using Action = std::function<rc1000::compute::Completion(rc1000::compute::Gpu&)>;

  std::shared_ptr<_cl_context> context;
  std::shared_ptr<_cl_command_queue> queue;  // null for a user event
  cl_command_type type = CL_COMMAND_USER;
  cl_int status = CL_QUEUED;
  std::vector<std::shared_ptr<_cl_event>> awaited;
  Action action;
  rc1000::compute::Completion completion;
  rc1000_time queued = 0;
  rc1000_time submitted = 0;
  std::vector<std::function<void(cl_int)>> callbacks;
};

// NOLINTEND(bugprone-reserved-identifier)

namespace rc1000::opencl {

cl_platform_id the_platform();
cl_device_id the_device();
// The list may be empty, and may name only the one device.
void check_devices(cl_uint count, const cl_device_id* devices);
bool offers_device_type(cl_device_type type);
std::uint64_t largest_buffer();

// The first call of either attaches to the process's machine, until the program exits.
rc1000_node* the_node();
compute::Gpu& the_gpu();
std::uint64_t setting(const char* key);

// The last three arguments of a clEnqueue...() call.
struct Dependencies {
  cl_uint count;
  const cl_event* awaited;
  cl_event* event;
};

void enqueue(cl_command_queue queue, cl_command_type type, const Dependencies& dependencies,
             bool blocks, _cl_event::Action action);

}  // namespace rc1000::opencl
