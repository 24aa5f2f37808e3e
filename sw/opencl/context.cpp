// Contexts and command queues. All queues feed the GPU's one queue, so commands run in the order in
// which they are enqueued, even for a queue that allows another order.
#include "sw/opencl/objects.h"

namespace rc1000::opencl {
namespace {

using ErrorCallback = void (*)(const char*, const void*, size_t, void*);

cl_context create_context_from_type(const cl_context_properties* properties, cl_device_type type,
                                    ErrorCallback callback, void* data) {
  require(callback != nullptr || data == nullptr, CL_INVALID_VALUE);
  require(offers_device_type(type), CL_DEVICE_NOT_FOUND);
  const auto context = _cl_context::create();
  for (; properties != nullptr && *properties != 0; properties += 2) {
    require(*properties == CL_CONTEXT_PLATFORM || *properties == CL_CONTEXT_INTEROP_USER_SYNC,
            CL_INVALID_PROPERTY);
    context->properties.insert(context->properties.end(), properties, properties + 2);
  }
  if (properties != nullptr) context->properties.push_back(0);
  the_node();
  return context->give_to_program();
}

cl_context create_context(const cl_context_properties* properties, cl_uint count,
                          const cl_device_id* devices, ErrorCallback callback, void* data) {
  require(count > 0, CL_INVALID_VALUE);
  check_devices(count, devices);
  return create_context_from_type(properties, CL_DEVICE_TYPE_GPU, callback, data);
}

void get_context_info(cl_context handle, cl_context_info name, size_t room, void* value,
                      size_t* needed) {
  const auto context = _cl_context::checked(handle);
  const Query query{room, value, needed};
  if (name == CL_CONTEXT_REFERENCE_COUNT) return query.is<cl_uint>(context->references());
  if (name == CL_CONTEXT_NUM_DEVICES) return query.is<cl_uint>(1);
  if (name == CL_CONTEXT_DEVICES) return query.is<cl_device_id>(the_device());
  require(name == CL_CONTEXT_PROPERTIES, CL_INVALID_VALUE);
  query.list(context->properties);
}

void get_image_formats(cl_context context, cl_mem_flags /*flags*/, cl_mem_object_type /*type*/,
                       cl_uint /*room*/, cl_image_format* /*formats*/, cl_uint* count) {
  _cl_context::checked(context);
  if (count != nullptr) *count = 0;
}

cl_command_queue create_queue(cl_context context, cl_device_id device,
                              cl_command_queue_properties properties) {
  const auto queue = _cl_command_queue::create();
  queue->context = _cl_context::checked(context);
  check_devices(1, &device);
  require((properties & ~(CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) == 0,
          CL_INVALID_VALUE);
  queue->properties = properties;
  return queue->give_to_program();
}

// This call is from OpenCL 2.0, but many programs make it without checking the version.
cl_command_queue create_queue_with_properties(cl_context context, cl_device_id device,
                                              const cl_queue_properties* list) {
  cl_command_queue_properties properties = 0;
  for (; list != nullptr && *list != 0; list += 2) {
    require(*list == CL_QUEUE_PROPERTIES, CL_INVALID_VALUE);
    properties = list[1];
  }
  return create_queue(context, device, properties);
}

void get_queue_info(cl_command_queue handle, cl_command_queue_info name, size_t room, void* value,
                    size_t* needed) {
  const auto queue = _cl_command_queue::checked(handle);
  const Query query{room, value, needed};
  if (name == CL_QUEUE_CONTEXT) return query.is<cl_context>(queue->context.get());
  if (name == CL_QUEUE_DEVICE) return query.is<cl_device_id>(the_device());
  if (name == CL_QUEUE_REFERENCE_COUNT) return query.is<cl_uint>(queue->references());
  require(name == CL_QUEUE_PROPERTIES, CL_INVALID_VALUE);
  query.is<cl_command_queue_properties>(queue->properties);
}

}  // namespace

void add_context_calls(cl_icd_dispatch& table) {
  table.clCreateContext = Entry<create_context>::call;
  table.clCreateContextFromType = Entry<create_context_from_type>::call;
  table.clRetainContext = Entry<_cl_context::retain>::call;
  table.clReleaseContext = Entry<_cl_context::release>::call;
  table.clGetContextInfo = Entry<get_context_info>::call;
  table.clGetSupportedImageFormats = Entry<get_image_formats>::call;
  table.clCreateCommandQueue = Entry<create_queue>::call;
  table.clCreateCommandQueueWithProperties = Entry<create_queue_with_properties>::call;
  table.clRetainCommandQueue = Entry<_cl_command_queue::retain>::call;
  table.clReleaseCommandQueue = Entry<_cl_command_queue::release>::call;
  table.clGetCommandQueueInfo = Entry<get_queue_info>::call;
}

}  // namespace rc1000::opencl
