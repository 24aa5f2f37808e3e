// Times the kernels of data/gpu.cl on the Fermi cards of their sources, and AES on the papers'
// cards.
//
// The first set runs on the timing model alone, since its sources report only the kernel's time.
// All of a kernel's work-groups do the same work, so only the first are executed.
#include "base/units.h"
#include "models/gpu/fermi/timed_launch.h"
#include "models/tlm/lazy_memory.h"
#include "platform/compiler/compiler.h"
#include "sw/papers/experiments.h"

namespace rc1000::papers {
namespace {

constexpr const char* kGpuKernels =
#include "gpu.cl.inc"
    ;

// The GT 630's bandwidth is assumed. The Teslas' are 7/8 of the peak, because of ECC.
constexpr fermi::Card kGt630{2, 48, 4, 1'620'000'000, 21'300'000'000, 2, 128 << 10};
constexpr fermi::Card kM2050{14, 32, 16, 1'150'000'000, 129'900'000'000, 6, 768 << 10};
constexpr fermi::Card kM2070{14, 32, 16, 1'150'000'000, 131'500'000'000, 6, 768 << 10};

constexpr std::uint32_t kMebi = 1 << 20;
constexpr std::uint64_t kGroupsOfAMultiprocessor = 256;
constexpr std::uint64_t kBufferBytes = 1 << 30;  // only the pages that are used take memory

double seconds_of(const simt::Program& program, const std::string& name, const fermi::Card& card,
                  std::array<std::uint32_t, 2> items, std::array<std::uint32_t, 2> group) {
  const simt::Kernel& kernel = program.kernels.at(program.find(name));
  simt::Launch launch{2, {items[0] / group[0], items[1] / group[1], 1}, {group[0], group[1], 1}};
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i)
    launch.arguments.push_back({.address = i * kBufferBytes, .bytes = kBufferBytes});
  const LazyMemory memory(launch.arguments.size() * kBufferBytes);
  const simt::AddressSpace space(kernel, launch, memory.bytes());
  const fermi::TimedLaunch timed =
      fermi::run_launch(card, {kernel, launch, space, {.instructions = UINT64_MAX}},
                        {.executed_groups = kGroupsOfAMultiprocessor * card.multiprocessors});
  if (timed.has_halted) throw run_failed("{}", timed.violations.front().message);
  return timed.timing.cycles / static_cast<double>(card.clock);
}

void measure_kernels(Measurements& values) {
  constexpr double kGiga = 1e9;
  const auto program = platform::build_opencl({"gpu.cl", kGpuKernels});
  const auto seconds = std::bind_front(seconds_of, std::cref(*program));
  using Pair = std::array<std::uint32_t, 2>;
  // The operations, or the bytes, of one work-item.
  for (const auto& [name, work] : {std::pair("peak_float", 4096),
                                   {"peak_float4", 4096},
                                   {"peak_double", 4096},
                                   {"peak_int", 4096},
                                   {"load_float", 64},
                                   {"load_float4", 256},
                                   {"load_float16", 1024}}) {
    values[name] = work * (kMebi / kGiga) / seconds(name, kGt630, Pair{kMebi, 1}, Pair{256, 1});
  }
  for (const char* name :
       {"copy", "copy_tile", "transpose_directly", "transpose_tile", "transpose_padded_tile"})
    values[name] =
        2 * sizeof(float) * (kMebi / kGiga) / seconds(name, kM2050, Pair{1024, 256}, Pair{32, 8});
  for (const Pair& group : {Pair{256, 1}, {64, 2}, {64, 8}, {16, 16}, {32, 32}}) {
    values[fmt::format("add_matrices.{}x{}", group[0], group[1])] =
        1000 * seconds("add_matrices", kM2070, Pair{16384, 16384}, group);
  }
  values["reduce"] = 1000 * seconds("reduce", kM2070, Pair{16 * kMebi, 1}, Pair{512, 1});
  values["reduce_by_four"] =
      1000 * seconds("reduce_by_four", kM2070, Pair{4 * kMebi, 1}, Pair{512, 1});
  values["aes_local_tables"] =
      128 * (kMebi / kGiga) / seconds("aes_local_tables", kM2050, Pair{kMebi, 1}, Pair{512, 1});
}

}  // namespace

Measurements measure_gpu_timings(const Setup& setup) {
  Measurements values;
  measure_kernels(values);
  constexpr std::uint64_t kAesBytes = 8 * kMebi;
  for (const char* profile : {"gt520", "gt555m", "gtx560ti"}) {
    platform::Settings settings = setup.settings;
    settings.set("gpu.profile", profile);
    settings.set("gpu.timing", "executed");
    values[profile] = rate_of(
        kAesBytes, run_workload(setup, fastaes::Kind::kGpu, settings, kAesBytes).processing);
  }
  return values;
}

}  // namespace rc1000::papers
