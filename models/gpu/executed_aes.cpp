#include "models/gpu/executed_aes.h"

#include <rc1000/ciphers.h>

#include <random>

#include "base/ratio.h"
#include "models/gpu/program_kernel.h"
#include "models/tlm/lazy_memory.h"

namespace rc1000::gpu {
namespace {

constexpr std::uint64_t kKeyScheduleBytes = 256;
constexpr std::uint64_t kSampledWarps = 8 * fermi::kMaxWarps;  // for each multiprocessor

}  // namespace

const char* aes_ctr_source() {
  return
#include "aes_ctr.cl.inc"
      ;
}

void ExecutedAes::prepare() {
  if (!program_)
    program_ = compiler_("aes_ctr.cl", aes_ctr_source(),
                         fmt::format("-DLARGEST_WORK_GROUP={}", group_size_));
}

Kernel::Execution ExecutedAes::time(std::uint32_t blocks, std::uint32_t rounds) {
  if (const auto known = timed_.find({blocks, rounds}); known != timed_.end()) return known->second;
  prepare();
  const simt::Kernel& kernel = program_->kernels.at(program_->find(name_));
  simt::Launch launch{.groups = {static_cast<std::uint32_t>(divide_up(blocks, group_size_)), 1, 1},
                      .group_size = {group_size_, 1, 1}};
  const fermi::RunOptions options{
      .executed_groups = divide_up(kSampledWarps, launch.group_warps()) * card_.multiprocessors};
  const std::uint64_t bytes = options.executed_groups * group_size_ * RC1000_BLOCK_BYTES;
  using Argument = simt::Launch::Argument;
  launch.arguments = {{.address = kKeyScheduleBytes, .bytes = bytes},
                      Argument::of(blocks),
                      {.bytes = kKeyScheduleBytes},
                      Argument::of(rounds),
                      Argument::of(std::uint64_t{0}),
                      Argument::of(std::uint64_t{0})};
  const LazyMemory memory(kKeyScheduleBytes + bytes);
  std::ranges::generate(memory.bytes().first(kKeyScheduleBytes), std::minstd_rand());
  const simt::AddressSpace space(kernel, launch, memory.bytes());
  return timed_[{blocks, rounds}] =
             run_and_profile(card_, *program_,
                             {kernel, launch, space, {.instructions = UINT64_MAX}}, options)
                 .execution;
}

}  // namespace rc1000::gpu
