// The one platform and its one device.
#include <fmt/core.h>
#include <rc1000/gpu_queue.h>

#include <algorithm>

#include "models/gpu/fermi/card.h"
#include "models/gpu/simt/print.h"
#include "platform/compiler/compiler.h"
#include "sw/opencl/objects.h"

namespace rc1000::opencl {
namespace {

constexpr const char* kVersion = "OpenCL 1.2 rc1000-vp " RC1000_VERSION;
// Addresses have 32 bits, and some are needed for variables and for the gaps between buffers.
constexpr std::uint64_t kMaxVisibleMemory = std::uint64_t{3} << 30;
constexpr cl_device_fp_config kIeeeArithmetic =
    CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA;

std::uint64_t visible_memory() {
  return std::min(setting("gpu.memory"), kMaxVisibleMemory);
}

template <typename Id>
void answer_with_one(Id id, cl_uint room, Id* ids, cl_uint* count) {
  require(ids != nullptr ? room > 0 : count != nullptr, CL_INVALID_VALUE);
  if (ids != nullptr) *ids = id;
  if (count != nullptr) *count = 1;
}

// The platform's calls take no lock, because the GPU model makes them when it looks for pocl.
cl_int get_platform_ids(cl_uint room, cl_platform_id* ids, cl_uint* count) try {
  answer_with_one(the_platform(), room, ids, count);
  return CL_SUCCESS;
} catch (const Rejection& rejection) {
  return rejection.code;
}

cl_int get_platform_info(cl_platform_id /*platform*/, cl_platform_info name, size_t room,
                         void* value, size_t* needed) try {
  constexpr std::pair<cl_platform_info, const char*> kFacts[] = {
      {CL_PLATFORM_PROFILE, "FULL_PROFILE"},          {CL_PLATFORM_VERSION, kVersion},
      {CL_PLATFORM_NAME, fermi::kOpenClPlatformName}, {CL_PLATFORM_VENDOR, "rc1000-vp"},
      {CL_PLATFORM_EXTENSIONS, "cl_khr_icd"},         {CL_PLATFORM_ICD_SUFFIX_KHR, "RC1000"}};
  const auto* fact =
      std::ranges::find(kFacts, name, &std::pair<cl_platform_info, const char*>::first);
  require(fact != std::end(kFacts), CL_INVALID_VALUE);
  Query{room, value, needed}.text(fact->second);
  return CL_SUCCESS;
} catch (const Rejection& rejection) {
  return rejection.code;
}

void get_device_ids(cl_platform_id /*platform*/, cl_device_type type, cl_uint room,
                    cl_device_id* ids, cl_uint* count) {
  if (count != nullptr) *count = 0;
  require(offers_device_type(type), CL_DEVICE_NOT_FOUND);
  answer_with_one(the_device(), room, ids, count);
}

void check_device(cl_device_id device) {
  check_devices(1, &device);
}

std::string device_name() {
  const char* profile = "";
  compute::throw_unless_ok(rc1000_setting_text(the_node(), "gpu.profile", &profile));
  return fmt::format("Simulated Fermi GPU ({})", profile);
}

void get_device_info(cl_device_id device, cl_device_info name, size_t room, void* value,
                     size_t* needed) {
  check_device(device);
  const Query query{room, value, needed};
  // clang-format off
  switch (name) {
    case CL_DEVICE_NAME: return query.text(device_name());
    case CL_DEVICE_VENDOR: return query.text("rc1000-vp");
    case CL_DEVICE_VERSION: return query.text(kVersion);
    case CL_DRIVER_VERSION: return query.text(RC1000_VERSION " with " + platform::compiler_version());
    case CL_DEVICE_OPENCL_C_VERSION: return query.text("OpenCL C 1.2 ");
    case CL_DEVICE_PROFILE: return query.text("FULL_PROFILE");
    case CL_DEVICE_EXTENSIONS: return query.text(platform::kOpenClExtensions);
    case CL_DEVICE_BUILT_IN_KERNELS: return query.text("");
    case CL_DEVICE_TYPE: return query.is<cl_device_type>(CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_VENDOR_ID: return query.is<cl_uint>(RC1000_GPU_VENDOR_ID);
    case CL_DEVICE_PLATFORM: return query.is<cl_platform_id>(the_platform());
    case CL_DEVICE_PARENT_DEVICE: return query.is<cl_device_id>(nullptr);
    case CL_DEVICE_COMPILER_AVAILABLE: return query.is<cl_bool>(platform::has_compiler() ? CL_TRUE : CL_FALSE);

    case CL_DEVICE_MAX_COMPUTE_UNITS: return query.is<cl_uint>(setting("gpu.compute_units"));
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return query.is<cl_uint>(setting("gpu.clock") / 1'000'000);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return query.is<cl_uint>(3);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return query.list(std::vector<size_t>(3, simt::kMaxGroupSize));
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return query.is<size_t>(simt::kMaxGroupSize);
    case CL_DEVICE_MAX_PARAMETER_SIZE: return query.is<size_t>(simt::kMaxParameterBytes);
    case CL_DEVICE_PRINTF_BUFFER_SIZE: return query.is<size_t>(simt::kMaxPrintedBytes);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION: return query.is<size_t>(1);
    case CL_DEVICE_SINGLE_FP_CONFIG: return query.is<cl_device_fp_config>(kIeeeArithmetic | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    case CL_DEVICE_DOUBLE_FP_CONFIG: return query.is<cl_device_fp_config>(kIeeeArithmetic | CL_FP_DENORM);
    case CL_DEVICE_EXECUTION_CAPABILITIES: return query.is<cl_device_exec_capabilities>(CL_EXEC_KERNEL);
    case CL_DEVICE_QUEUE_PROPERTIES: return query.is<cl_bitfield>(CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);

    case CL_DEVICE_ADDRESS_BITS: return query.is<cl_uint>(8 * sizeof(simt::Address));
    case CL_DEVICE_GLOBAL_MEM_SIZE: return query.is<cl_ulong>(visible_memory());
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return query.is<cl_ulong>(largest_buffer());
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return query.is<cl_uint>(8 * compute::kBufferAlignment);
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: return query.is<cl_uint>(sizeof(cl_long16));
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE: return query.is<cl_uint>(CL_READ_WRITE_CACHE);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: return query.is<cl_uint>(fermi::kLineBytes);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return query.is<cl_ulong>(setting("gpu.l2_cache"));
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return query.is<cl_ulong>(simt::kMaxConstantBytes);
    case CL_DEVICE_MAX_CONSTANT_ARGS: return query.is<cl_uint>(9);
    case CL_DEVICE_LOCAL_MEM_TYPE: return query.is<cl_uint>(CL_LOCAL);
    case CL_DEVICE_LOCAL_MEM_SIZE: return query.is<cl_ulong>(simt::kMaxSharedBytes);

    case CL_DEVICE_PARTITION_PROPERTIES: return query.is<cl_device_partition_property>(0);
    case CL_DEVICE_PARTITION_TYPE: return query.bytes(nullptr, 0);
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN: return query.is<cl_bitfield>(0);

    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR: case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT: case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT: case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG: case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT: case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE: case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_ENDIAN_LITTLE: case CL_DEVICE_AVAILABLE: case CL_DEVICE_LINKER_AVAILABLE:
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC: case CL_DEVICE_REFERENCE_COUNT:
      return query.is<cl_uint>(1);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF: case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
    case CL_DEVICE_IMAGE_SUPPORT: case CL_DEVICE_MAX_SAMPLERS:
    case CL_DEVICE_MAX_READ_IMAGE_ARGS: case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT: case CL_DEVICE_HOST_UNIFIED_MEMORY:
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
      return query.is<cl_uint>(0);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH: case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_WIDTH: case CL_DEVICE_IMAGE3D_MAX_HEIGHT: case CL_DEVICE_IMAGE3D_MAX_DEPTH:
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE: case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE:
      return query.is<size_t>(0);
    default: throw Rejection{CL_INVALID_VALUE};
  }
  // clang-format on
}

}  // namespace

cl_platform_id the_platform() {
  static _cl_platform_id platform{dispatch_table()};
  return &platform;
}

cl_device_id the_device() {
  static _cl_device_id device{dispatch_table()};
  return &device;
}

void check_devices(cl_uint count, const cl_device_id* devices) {
  require((count == 0) == (devices == nullptr), CL_INVALID_VALUE);
  require(std::count(devices, devices + count, the_device()) == count, CL_INVALID_DEVICE);
}

bool offers_device_type(cl_device_type type) {
  return (type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)) != 0;
}

std::uint64_t largest_buffer() {
  return visible_memory() / 4;  // as NVIDIA's driver reports, although it allows more
}

void add_platform_calls(cl_icd_dispatch& table) {
  table.clGetPlatformIDs = get_platform_ids;
  table.clGetPlatformInfo = get_platform_info;
  table.clGetDeviceIDs = Entry<get_device_ids>::call;
  table.clGetDeviceInfo = Entry<get_device_info>::call;
  table.clRetainDevice = table.clReleaseDevice = Entry<check_device>::call;
  table.clCreateSubDevices = [](auto...) -> cl_int { return CL_INVALID_VALUE; };
  table.clUnloadCompiler = []() -> cl_int { return CL_SUCCESS; };
  table.clUnloadPlatformCompiler = [](cl_platform_id) -> cl_int { return CL_SUCCESS; };
  table.clGetExtensionFunctionAddress = [](const char*) -> void* { return nullptr; };
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id, const char*) -> void* {
    return nullptr;
  };
}

}  // namespace rc1000::opencl
