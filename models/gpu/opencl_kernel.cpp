// Selects an OpenCL device, builds aes_ctr.cl and runs it. pocl is an OpenCL runtime for CPUs.
#include "models/gpu/opencl_kernel.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <CL/opencl.hpp>
#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/bits.h"
#include "base/ratio.h"
#include "base/signals.h"
#include "base/text.h"
#include "models/gpu/fermi/card.h"

namespace rc1000::gpu {
namespace {

constexpr std::size_t kRoundKeyBytes = 15 * kBlockBytes;
constexpr std::size_t kWorkGroup = 64;
// The largest launch on the real device. A larger simulated launch is split.
constexpr std::size_t kBufferBytes = std::size_t{8} << 20;

// The kernel's source is known to compile, so the usual cause of a failure is that pocl cannot
// write the compiled code. pocl's errors do not say so.
std::string cache_hint() {
  std::filesystem::path folder = "/tmp/pocl";
  if (const char* home = std::getenv("HOME")) folder = std::filesystem::path(home) / ".cache/pocl";
  if (const char* caches = std::getenv("XDG_CACHE_HOME")) {
    folder = std::filesystem::path(caches) / "pocl";
  }
  if (const char* chosen = std::getenv("POCL_CACHE_DIR")) folder = chosen;
  return fmt::format(
      "; pocl's cache folder, {}, may be full or unwritable; set POCL_CACHE_DIR to move it",
      folder.string());
}

// Under `rc1000 exec` the loader offers only the simulated GPU, so pocl's ICD is opened directly.
std::vector<cl::Platform> real_platforms() {
  std::vector<cl::Platform> platforms;
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) return platforms;
  cl::Platform::get(&platforms);
  std::erase_if(platforms, [](const cl::Platform& platform) {
    return platform.getInfo<CL_PLATFORM_NAME>() == fermi::kOpenClPlatformName;
  });
  void* pocl = platforms.empty() ? dlopen("libpocl.so.2", RTLD_NOW) : nullptr;
  if (pocl == nullptr) return platforms;
  const auto find =
      reinterpret_cast<void* (*)(const char*)>(dlsym(pocl, "clGetExtensionFunctionAddress"));
  const auto list = reinterpret_cast<decltype(&clGetPlatformIDs)>(find("clIcdGetPlatformIDsKHR"));
  if (cl_platform_id id = nullptr; list(1, &id, nullptr) == CL_SUCCESS) platforms.emplace_back(id);
  return platforms;
}

cl::Device find_device(const std::string& wanted) {
  const std::vector<cl::Platform> platforms = real_platforms();
  if (platforms.empty()) {
    throw Error(
        RC1000_E_DEVICE,
        "the GPU model needs OpenCL, and no OpenCL platform is installed; install the package "
        "pocl-opencl-icd, or use the FPGA alone");
  }
  std::vector<cl::Device> all;
  std::vector<std::string> names;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    const std::string platform_name = platform.getInfo<CL_PLATFORM_NAME>();
    const char* alias = platform_name == "Portable Computing Language" ? " (pocl)" : "";
    for (const cl::Device& device : devices) {
      all.push_back(device);
      names.push_back(platform_name + alias + ": " + device.getInfo<CL_DEVICE_NAME>());
      if (lowered(names.back()).find(wanted.empty() ? "pocl" : lowered(wanted)) !=
          std::string::npos) {
        return device;
      }
    }
  }
  if (all.empty()) {
    throw Error(RC1000_E_DEVICE, "the GPU model needs OpenCL, and no platform offers a device{}",
                cache_hint());
  }
  if (wanted.empty()) return all.front();
  throw bad_input("gpu.opencl_device = \"{}\" matches no OpenCL device; there is {}", wanted,
                  fmt::join(names, "; "));
}

Error failure(const cl::Error& error) {
  return Error(RC1000_E_DEVICE, "OpenCL failed in {} with error {}{}", error.what(), error.err(),
               cache_hint());
}

// OpenCL's threads do not survive fork(), so any use of it in a child would wait for ever.
bool is_forked_child() {
  static const pid_t kFirstUser = getpid();
  return getpid() != kFirstUser;
}

}  // namespace

struct OpenClKernel::Built {
  Built(const cl::Device& device, const std::string& variant)
      : context(device), queue(context, device) {
    cl::Program program(context, aes_ctr_source());
    try {
      program.build(device, fmt::format("-DLARGEST_WORK_GROUP={}", kWorkGroup).c_str());
    } catch (const cl::BuildError&) {
      std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device);
      std::ranges::replace(log, '\n', ' ');
      throw Error(RC1000_E_DEVICE, "OpenCL cannot build the kernel: {}{}", trimmed(log),
                  cache_hint());
    }
    expand_key = cl::Kernel(program, "expand_key");
    aes_ctr = cl::Kernel(program, ("aes_ctr_" + variant).c_str());
    work_group = std::min(kWorkGroup, aes_ctr.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device));
  }

  void load_key(std::span<const std::uint8_t> key) {
    queue.enqueueWriteBuffer(keys, CL_TRUE, 0, key.size(), key.data());
    expand_key.setArg(0, keys);
    expand_key.setArg(1, static_cast<cl_uint>(key.size()));
    queue.enqueueNDRangeKernel(expand_key, cl::NullRange, cl::NDRange(1), cl::NDRange(1));
    aes_ctr.setArg(2, keys);
    aes_ctr.setArg(3, static_cast<cl_uint>(rounds_for(key.size())));
  }

  void encrypt(std::span<std::uint8_t> piece, __uint128_t counter) {
    const std::size_t blocks = piece.size() / kBlockBytes;
    queue.enqueueWriteBuffer(data, CL_TRUE, 0, piece.size(), piece.data());
    aes_ctr.setArg(0, data);
    aes_ctr.setArg(1, static_cast<cl_uint>(blocks));
    aes_ctr.setArg(4, static_cast<cl_ulong>(counter >> 64));
    aes_ctr.setArg(5, static_cast<cl_ulong>(counter));
    queue.enqueueNDRangeKernel(aes_ctr, cl::NullRange,
                               cl::NDRange(divide_up(blocks, work_group) * work_group),
                               cl::NDRange(work_group));
    queue.enqueueReadBuffer(data, CL_TRUE, 0, piece.size(), piece.data());
  }

  cl::Context context;
  cl::CommandQueue queue;
  cl::Buffer keys{context, CL_MEM_READ_WRITE, kRoundKeyBytes};
  cl::Buffer data{context, CL_MEM_READ_WRITE, kBufferBytes};
  cl::Kernel expand_key;
  cl::Kernel aes_ctr;
  std::size_t work_group = 1;
};

OpenClKernel::OpenClKernel(std::string device, std::string variant)
    : device_(std::move(device)), variant_(std::move(variant)) {}

OpenClKernel::~OpenClKernel() {
  if (built_ && is_forked_child()) static_cast<void>(built_.release());
}

void OpenClKernel::prepare() {
  if (is_forked_child()) {
    throw Error(
        RC1000_E_DEVICE,
        "OpenCL cannot be used in a child of fork() once the parent has used it; start workers as "
        "new programs (in Python, multiprocessing's \"spawn\"), or set simulation.fidelity=fast");
  }
  if (built_) return;
  // Otherwise pocl makes a division by zero anywhere in the process pass silently.
  setenv("POCL_SIGFPE_HANDLER", "0", 0);
  const SavedSignalHandlers saved;  // pocl's compiler installs its own for most signals
  try {
    built_ = std::make_unique<Built>(find_device(device_), variant_);
  } catch (const cl::Error& error) {
    throw failure(error);
  }
}

void OpenClKernel::run(std::span<std::uint8_t> data, std::span<const std::uint8_t> key,
                       std::span<const std::uint8_t, 16> counter) {
  prepare();
  const auto first = from_big_endian<__uint128_t>(counter);
  try {
    built_->load_key(key);
    for (std::size_t done = 0; done < data.size(); done += kBufferBytes) {
      built_->encrypt(data.subspan(done, std::min(kBufferBytes, data.size() - done)),
                      first + done / kBlockBytes);
    }
  } catch (const cl::Error& error) {
    throw failure(error);
  }
}

}  // namespace rc1000::gpu
