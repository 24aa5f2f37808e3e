// Kernels, their arguments, and their launches.
#include <algorithm>

#include "base/ratio.h"
#include "base/text.h"
#include "sw/opencl/objects.h"

namespace rc1000::opencl {
namespace {

using simt::Space;

// The most work-items in a group whose size the program leaves open.
constexpr std::uint32_t kDefaultGroupItems = 256;

cl_kernel kernel_at(const std::shared_ptr<_cl_program>& program, std::size_t index) {
  const auto kernel = _cl_kernel::create();
  kernel->program = program;
  kernel->built = program->built;
  kernel->index = index;
  kernel->arguments.resize(kernel->code().parameters.size());
  return kernel->give_to_program();
}

std::shared_ptr<_cl_program> built_program(cl_program handle) {
  auto program = _cl_program::checked(handle);
  require(program->built != nullptr, CL_INVALID_PROGRAM_EXECUTABLE);
  return program;
}

cl_kernel create_kernel(cl_program handle, const char* name) {
  const auto program = built_program(handle);
  require(name != nullptr, CL_INVALID_VALUE);
  const std::size_t index = program->built->find(name);
  require(index < program->built->kernels.size(), CL_INVALID_KERNEL_NAME);
  return kernel_at(program, index);
}

void create_kernels(cl_program handle, cl_uint room, cl_kernel* kernels, cl_uint* count) {
  const auto program = built_program(handle);
  const std::size_t all = program->built->kernels.size();
  require(kernels == nullptr || room >= all, CL_INVALID_VALUE);
  for (std::size_t i = 0; kernels != nullptr && i < all; ++i) kernels[i] = kernel_at(program, i);
  if (count != nullptr) *count = all;
}

void set_argument(cl_kernel handle, cl_uint index, size_t bytes, const void* value) {
  const auto kernel = _cl_kernel::checked(handle);
  require(index < kernel->arguments.size(), CL_INVALID_ARG_INDEX);
  const simt::Parameter& parameter = kernel->code().parameters[index];
  _cl_kernel::Argument argument;
  if (parameter.points_to == Space::kShared) {
    require(value == nullptr, CL_INVALID_ARG_VALUE);
    require(bytes > 0 && bytes <= UINT32_MAX, CL_INVALID_ARG_SIZE);
    argument.value.bytes = bytes;
  } else if (parameter.points_to) {
    require(bytes == sizeof(cl_mem), CL_INVALID_ARG_SIZE);
    cl_mem buffer = nullptr;
    if (value != nullptr) std::memcpy(&buffer, value, bytes);
    if (buffer != nullptr) {
      argument.buffer = _cl_mem::checked(buffer);
      argument.value = {.address = buffer->address(), .bytes = buffer->bytes};
    }
  } else {
    require(value != nullptr, CL_INVALID_ARG_VALUE);
    require(bytes == parameter.bytes, CL_INVALID_ARG_SIZE);
    argument.value.value.assign(static_cast<const std::uint8_t*>(value),
                                static_cast<const std::uint8_t*>(value) + bytes);
  }
  kernel->arguments[index] = std::move(argument);
}

std::uint64_t local_bytes_of(const _cl_kernel& kernel) {
  std::uint64_t bytes = kernel.code().shared_bytes;
  for (std::size_t i = 0; i < kernel.arguments.size(); ++i) {
    if (kernel.code().parameters[i].points_to == Space::kShared && kernel.arguments[i])
      bytes = simt::next_shared_argument(bytes) + kernel.arguments[i]->value.bytes;
  }
  return bytes;
}

void get_kernel_info(cl_kernel handle, cl_kernel_info name, size_t room, void* value,
                     size_t* needed) {
  const auto kernel = _cl_kernel::checked(handle);
  const Query query{room, value, needed};
  if (name == CL_KERNEL_FUNCTION_NAME) return query.text(kernel->code().name);
  if (name == CL_KERNEL_NUM_ARGS) return query.is<cl_uint>(kernel->arguments.size());
  if (name == CL_KERNEL_REFERENCE_COUNT) return query.is<cl_uint>(kernel->references());
  if (name == CL_KERNEL_CONTEXT) return query.is<cl_context>(kernel->program->context.get());
  if (name == CL_KERNEL_PROGRAM) return query.is<cl_program>(kernel->program.get());
  require(name == CL_KERNEL_ATTRIBUTES, CL_INVALID_VALUE);
  const auto [x, y, z] = kernel->code().required_group_size;
  query.text(x == 0 ? "" : fmt::format("reqd_work_group_size({},{},{})", x, y, z));
}

void get_argument_info(cl_kernel handle, cl_uint index, cl_kernel_arg_info name, size_t room,
                       void* value, size_t* needed) {
  const auto kernel = _cl_kernel::checked(handle);
  require(index < kernel->arguments.size(), CL_INVALID_ARG_INDEX);
  const auto& [note, points_to, bytes, offset] = kernel->code().parameters[index];
  require(!note.type.empty(), CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
  const Query query{room, value, needed};
  if (name == CL_KERNEL_ARG_NAME) return query.text(note.name);
  if (name == CL_KERNEL_ARG_TYPE_NAME) return query.text(note.type);
  if (name == CL_KERNEL_ARG_ACCESS_QUALIFIER) return query.is<cl_uint>(CL_KERNEL_ARG_ACCESS_NONE);
  if (name == CL_KERNEL_ARG_ADDRESS_QUALIFIER) {
    return query.is<cl_uint>(!points_to                      ? CL_KERNEL_ARG_ADDRESS_PRIVATE
                             : points_to == Space::kShared   ? CL_KERNEL_ARG_ADDRESS_LOCAL
                             : points_to == Space::kConstant ? CL_KERNEL_ARG_ADDRESS_CONSTANT
                                                             : CL_KERNEL_ARG_ADDRESS_GLOBAL);
  }
  require(name == CL_KERNEL_ARG_TYPE_QUALIFIER, CL_INVALID_VALUE);
  cl_kernel_arg_type_qualifier qualifiers = CL_KERNEL_ARG_TYPE_NONE;
  for (const std::string_view word : split_list(note.qualifiers, " ")) {
    qualifiers |= word == "const"      ? CL_KERNEL_ARG_TYPE_CONST
                  : word == "restrict" ? CL_KERNEL_ARG_TYPE_RESTRICT
                                       : CL_KERNEL_ARG_TYPE_VOLATILE;
  }
  query.is<cl_kernel_arg_type_qualifier>(qualifiers);
}

void get_group_info(cl_kernel handle, cl_device_id /*device*/, cl_kernel_work_group_info name,
                    size_t room, void* value, size_t* needed) {
  const auto kernel = _cl_kernel::checked(handle);
  const simt::Size& required = kernel->code().required_group_size;
  const Query query{room, value, needed};
  if (name == CL_KERNEL_WORK_GROUP_SIZE) return query.is<size_t>(simt::kMaxGroupSize);
  if (name == CL_KERNEL_COMPILE_WORK_GROUP_SIZE)
    return query.list(std::vector<size_t>(required.begin(), required.end()));
  if (name == CL_KERNEL_LOCAL_MEM_SIZE) return query.is<cl_ulong>(local_bytes_of(*kernel));
  if (name == CL_KERNEL_PRIVATE_MEM_SIZE) return query.is<cl_ulong>(kernel->code().private_bytes);
  require(name == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, CL_INVALID_VALUE);
  query.is<size_t>(simt::kLanes);
}

simt::Launch grid_from(cl_uint dimensions, const size_t* offset, const size_t* global,
                       const size_t* local) {
  require(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION);
  require(global != nullptr, CL_INVALID_GLOBAL_WORK_SIZE);
  simt::Launch launch{dimensions};
  for (cl_uint axis = 0; axis < dimensions; ++axis) {
    require(global[axis] > 0 && global[axis] <= UINT32_MAX, CL_INVALID_GLOBAL_WORK_SIZE);
    require(offset == nullptr || offset[axis] <= UINT32_MAX - global[axis],
            CL_INVALID_GLOBAL_OFFSET);
    size_t items = local != nullptr ? local[axis] : kDefaultGroupItems / launch.group_items();
    while (local == nullptr && global[axis] % items != 0) --items;
    require(items <= simt::kMaxGroupSize, CL_INVALID_WORK_ITEM_SIZE);
    require(items > 0 && global[axis] % items == 0, CL_INVALID_WORK_GROUP_SIZE);
    launch.group_size[axis] = items;
    launch.groups[axis] = global[axis] / items;
    launch.offset[axis] = offset != nullptr ? offset[axis] : 0;
    require(launch.group_count() <= UINT32_MAX, CL_INVALID_GLOBAL_WORK_SIZE);
  }
  require(launch.group_items() <= simt::kMaxGroupSize, CL_INVALID_WORK_GROUP_SIZE);
  return launch;
}

void enqueue_launch(cl_command_queue queue, cl_command_type type, cl_kernel handle,
                    simt::Launch launch, const Dependencies& dependencies) {
  const auto kernel = _cl_kernel::checked(handle);
  require(kernel->program->context == _cl_command_queue::checked(queue)->context,
          CL_INVALID_CONTEXT);
  const simt::Size& required = kernel->code().required_group_size;
  require(required == simt::Size{} || required == launch.group_size, CL_INVALID_WORK_GROUP_SIZE);
  std::vector<std::shared_ptr<_cl_mem>> buffers;
  for (const auto& argument : kernel->arguments) {
    require(argument && !(argument->buffer && argument->buffer->expired()), CL_INVALID_KERNEL_ARGS);
    const bool is_constant =
        kernel->code().parameters[launch.arguments.size()].points_to == Space::kConstant;
    require(!is_constant || argument->value.bytes <= simt::kMaxConstantBytes, CL_OUT_OF_RESOURCES);
    launch.arguments.push_back(argument->value);
    if (argument->buffer) buffers.push_back(argument->buffer->lock());
  }
  require(local_bytes_of(*kernel) <= simt::kMaxSharedBytes, CL_OUT_OF_RESOURCES);
  enqueue(queue, type, dependencies, false, [kernel, launch, held = buffers](compute::Gpu& gpu) {
    compute::Allocation& module = kernel->program->module;
    if (!module) module = gpu.load(*kernel->built);
    return gpu.launch(*kernel->built, *module, kernel->index, launch);
  });
}

void enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                   const size_t* offset, const size_t* global, const size_t* local, cl_uint count,
                   const cl_event* awaited, cl_event* event) {
  require(
      local != nullptr || _cl_kernel::checked(kernel)->code().required_group_size == simt::Size{},
      CL_INVALID_WORK_GROUP_SIZE);
  enqueue_launch(queue, CL_COMMAND_NDRANGE_KERNEL, kernel,
                 grid_from(dimensions, offset, global, local), {count, awaited, event});
}

void enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* awaited,
                  cl_event* event) {
  enqueue_launch(queue, CL_COMMAND_TASK, kernel, {}, {count, awaited, event});
}

}  // namespace

void add_kernel_calls(cl_icd_dispatch& table) {
  table.clCreateKernel = Entry<create_kernel>::call;
  table.clCreateKernelsInProgram = Entry<create_kernels>::call;
  table.clRetainKernel = Entry<_cl_kernel::retain>::call;
  table.clReleaseKernel = Entry<_cl_kernel::release>::call;
  table.clSetKernelArg = Entry<set_argument>::call;
  table.clGetKernelInfo = Entry<get_kernel_info>::call;
  table.clGetKernelArgInfo = Entry<get_argument_info>::call;
  table.clGetKernelWorkGroupInfo = Entry<get_group_info>::call;
  table.clEnqueueNDRangeKernel = Entry<enqueue_range>::call;
  table.clEnqueueTask = Entry<enqueue_task>::call;
}

}  // namespace rc1000::opencl
