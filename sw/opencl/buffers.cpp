// Buffers. Their contents are in device memory, and reach the host only through commands.
#include <bit>

#include "sw/opencl/objects.h"

_cl_mem::~_cl_mem() {
  for (auto each = destructors.rbegin(); each != destructors.rend(); ++each)
    rc1000::opencl::after_call(*each);
}

namespace rc1000::opencl {
namespace {

constexpr cl_mem_flags kDeviceAccess = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
constexpr cl_mem_flags kHostAccess =
    CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags kHostPointer =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

// Takes each group of flags from `defaults` if none of it is given.
cl_mem_flags completed_flags(cl_mem_flags flags, cl_mem_flags allowed, cl_mem_flags defaults) {
  require((flags & ~allowed) == 0, CL_INVALID_VALUE);
  for (const cl_mem_flags group : {kDeviceAccess, kHostAccess}) {
    require(std::popcount(flags & group) <= 1, CL_INVALID_VALUE);
    if ((flags & group) == 0) flags |= defaults & group;
  }
  return flags | (defaults & kHostPointer);
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host) {
  const auto buffer = _cl_mem::create();
  buffer->context = _cl_context::checked(context);
  buffer->flags =
      completed_flags(flags, kDeviceAccess | kHostAccess | kHostPointer, CL_MEM_READ_WRITE);
  const bool uses_host = (flags & CL_MEM_USE_HOST_PTR) != 0;
  require(!uses_host || (flags & kHostPointer) == CL_MEM_USE_HOST_PTR, CL_INVALID_VALUE);
  require(bytes > 0 && bytes <= std::min<std::uint64_t>(UINT32_MAX, setting("gpu.memory")),
          CL_INVALID_BUFFER_SIZE);
  require((host != nullptr) == (uses_host || (flags & CL_MEM_COPY_HOST_PTR) != 0),
          CL_INVALID_HOST_PTR);
  buffer->bytes = bytes;
  buffer->allocation = the_gpu().allocate(bytes);
  if (uses_host) buffer->host = static_cast<std::uint8_t*>(host);
  if (host != nullptr)
    the_gpu().upload(buffer->address(), {static_cast<const std::uint8_t*>(host), bytes});
  return buffer->give_to_program();
}

cl_mem create_sub_buffer(cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* information) {
  const auto parent = _cl_mem::checked(handle);
  require(!parent->parent, CL_INVALID_MEM_OBJECT);
  require(type == CL_BUFFER_CREATE_TYPE_REGION && information != nullptr, CL_INVALID_VALUE);
  const auto [origin, bytes] = *static_cast<const cl_buffer_region*>(information);
  require(bytes > 0, CL_INVALID_BUFFER_SIZE);
  require(origin <= parent->bytes && bytes <= parent->bytes - origin, CL_INVALID_VALUE);
  require(origin % compute::kBufferAlignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET);
  const auto buffer = _cl_mem::create();
  buffer->context = parent->context;
  buffer->parent = parent;
  buffer->allocation = parent->allocation;
  buffer->flags = completed_flags(flags, kDeviceAccess | kHostAccess, parent->flags);
  // It cannot allow more than its parent does.
  for (const cl_mem_flags limited : {CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_HOST_READ_ONLY,
                                     CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS}) {
    const cl_mem_flags stricter = (limited & kHostAccess) != 0 ? CL_MEM_HOST_NO_ACCESS : 0;
    require((parent->flags & limited) == 0 || (buffer->flags & (limited | stricter)) != 0,
            CL_INVALID_VALUE);
  }
  buffer->offset = origin;
  buffer->bytes = bytes;
  if ((parent->flags & CL_MEM_USE_HOST_PTR) != 0) buffer->host = parent->host + origin;
  return buffer->give_to_program();
}

void get_buffer_info(cl_mem handle, cl_mem_info name, size_t room, void* value, size_t* needed) {
  const auto buffer = _cl_mem::checked(handle);
  const Query query{room, value, needed};
  if (name == CL_MEM_TYPE) return query.is<cl_mem_object_type>(CL_MEM_OBJECT_BUFFER);
  if (name == CL_MEM_FLAGS) return query.is<cl_mem_flags>(buffer->flags);
  if (name == CL_MEM_SIZE) return query.is<size_t>(buffer->bytes);
  if (name == CL_MEM_HOST_PTR) return query.is<void*>(buffer->staging ? nullptr : buffer->host);
  if (name == CL_MEM_MAP_COUNT) return query.is<cl_uint>(buffer->mappings.size());
  if (name == CL_MEM_REFERENCE_COUNT) return query.is<cl_uint>(buffer->references());
  if (name == CL_MEM_CONTEXT) return query.is<cl_context>(buffer->context.get());
  if (name == CL_MEM_ASSOCIATED_MEMOBJECT) return query.is<cl_mem>(buffer->parent.get());
  require(name == CL_MEM_OFFSET, CL_INVALID_VALUE);
  query.is<size_t>(buffer->offset);
}

void set_destructor(cl_mem handle, void (*callback)(cl_mem, void*), void* data) {
  require(callback != nullptr, CL_INVALID_VALUE);
  _cl_mem::checked(handle)->destructors.emplace_back([=] { callback(handle, data); });
}

}  // namespace

void add_buffer_calls(cl_icd_dispatch& table) {
  table.clCreateBuffer = Entry<create_buffer>::call;
  table.clCreateSubBuffer = Entry<create_sub_buffer>::call;
  table.clRetainMemObject = Entry<_cl_mem::retain>::call;
  table.clReleaseMemObject = Entry<_cl_mem::release>::call;
  table.clGetMemObjectInfo = Entry<get_buffer_info>::call;
  table.clSetMemObjectDestructorCallback = Entry<set_destructor>::call;
}

}  // namespace rc1000::opencl
