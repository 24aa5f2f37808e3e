#include "sw/jobs/user_kernel.h"

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "base/ratio.h"
#include "models/gpu/simt/print.h"
#include "platform/compiler/compiler.h"

namespace rc1000::jobs {
namespace {

constexpr std::uint64_t kProfileBytes = 32 << 10;
// For the descriptor, the profile, printf() and the buffers' alignment.
constexpr std::uint64_t kReservedBytes = 64 << 10;
constexpr std::uint64_t kLargestBuffer = std::uint64_t{3}
                                         << 29;  // two must fit in 32-bit addresses

bool has_job_signature(const simt::Kernel& kernel) {
  const std::vector<simt::Parameter>& all = kernel.parameters;
  return all.size() == 3 && all[0].points_to == simt::Space::kGlobal &&
         all[1].points_to == simt::Space::kGlobal &&
         (all[2].note.type == "uint" || all[2].note.type == "int" ||
          all[2].note.type.ends_with("int32_t"));
}

std::string read_source(const std::string& file) {
  check_readable_file("--kernel", file);
  if (std::filesystem::file_size(file) > platform::kMaxSourceBytes)
    throw bad_input("--kernel {} has more than {} bytes", file, platform::kMaxSourceBytes);
  return read_file(file);
}

}  // namespace

UserKernel UserKernel::load(const std::string& file, std::uint32_t item_bytes,
                            std::optional<std::uint32_t> group_size, Observer& observer) {
  const std::string parent = std::filesystem::path(file).parent_path();
  const platform::Compilation compiled =
      platform::compile_opencl({file, read_source(file), {"-I" + (parent.empty() ? "." : parent)}});
  observer.log(compiled.log);
  if (compiled.ptx.empty()) throw bad_input("{} has the errors above, and was not built", file);
  UserKernel kernel{std::make_shared<simt::Program>(compiled.ptx), item_bytes, group_size};
  constexpr const char* kSignature =
      "kernel void NAME(global const uchar* in, global uchar* out, uint bytes)";
  if (const std::size_t count = kernel.program->kernels.size(); count != 1)
    throw bad_input("{} has {} kernels, and --kernel needs exactly one: {}", file, count,
                    kSignature);
  if (!has_job_signature(kernel.code())) {
    throw bad_input("the kernel {} must have the form {}; run any other with `rc1000 exec`",
                    kernel.code().name, kSignature);
  }
  if (const simt::Size& required = kernel.code().required_group_size; required != simt::Size{}) {
    if (required != simt::Size{group_size.value_or(required[0]), 1, 1} ||
        required[0] > simt::kMaxGroupSize)
      throw bad_input("the kernel {} requires work-groups of {} x {} x {}", kernel.code().name,
                      required[0], required[1], required[2]);
    kernel.group_size = required[0];
  }
  return kernel;
}

std::uint64_t UserKernel::largest_job(const platform::Settings& settings) const {
  const std::uint64_t memory = settings.number("gpu.memory");
  const std::uint64_t reserved =
      kReservedBytes + program->ptx.size() + (code().prints ? simt::kMaxPrintedBytes : 0);
  return std::min(kLargestBuffer, (memory - std::min(memory, reserved)) / 2);
}

KernelRun::KernelRun(rc1000_node* node, const UserKernel& kernel,
                     std::function<void(std::string_view)> print)
    : node_(node),
      kernel_(kernel),
      gpu_(node, std::move(print)),
      module_(gpu_.load(*kernel.program)) {}

void KernelRun::run(std::span<const std::uint8_t> input) {
  result.bytes = input.size();
  result.start = result.end = rc1000_now(node_);
  if (input.empty()) return;
  std::uint64_t group_size = 0;
  fastaes::check(rc1000_setting(node_, "gpu.work_group", &group_size));
  group_size = kernel_.group_size.value_or(group_size);
  const compute::Allocation in = gpu_.allocate(input.size());
  const compute::Allocation out = gpu_.allocate(input.size());
  const compute::Allocation counters = gpu_.allocate(kProfileBytes);
  const simt::Launch launch{
      .groups = {static_cast<std::uint32_t>(
                     divide_up(input.size(), kernel_.item_bytes * group_size)),
                 1, 1},
      .group_size = {static_cast<std::uint32_t>(group_size), 1, 1},
      .arguments = {{.address = in->device_address, .bytes = in->bytes},
                    {.address = out->device_address, .bytes = out->bytes},
                    simt::Launch::Argument::of(static_cast<std::uint32_t>(input.size()))}};
  output.resize(input.size());

  gpu_.upload(in->device_address, input);
  result.transfers.upload = rc1000_now(node_) - result.start;
  const compute::Completion launched =
      gpu_.launch(*kernel_.program, *module_, 0, launch, *counters);
  gpu_.wait(launched);
  result.processing.busy = launched->end - launched->start;
  const rc1000_time download_start = rc1000_now(node_);
  gpu_.download(out->device_address, output);
  result.end = rc1000_now(node_);
  result.transfers.download = result.end - download_start;
  result.total = result.end - result.start;
  profile = gpu_.read_text(*counters);
}

}  // namespace rc1000::jobs
