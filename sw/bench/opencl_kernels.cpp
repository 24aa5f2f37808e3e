// For each OpenCL kernel named on the command line, prints the median seconds for 8 MiB, including
// the copies to and from the real device. The kernels run alternately.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <deque>
#include <vector>

#include "models/gpu/opencl_kernel.h"

// The models' library links SystemC, which requires sc_main() as the entry point.
extern "C" __attribute__((visibility("default"))) int sc_main(int argc, char** argv) {
  constexpr std::size_t kRounds = 15;
  const std::array<std::uint8_t, rc1000::gpu::kBlockBytes> zero{};
  std::vector<std::uint8_t> data(std::size_t{8} << 20);

  std::deque<rc1000::gpu::OpenClKernel> kernels;
  for (int i = 1; i < argc; ++i) kernels.emplace_back("", argv[i]).run(data, zero, zero);

  std::vector<std::array<double, kRounds>> seconds(kernels.size());
  for (std::size_t round = 0; round < kRounds; ++round) {
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      const auto start = std::chrono::steady_clock::now();
      kernels[i].run(data, zero, zero);
      seconds[i][round] =
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
  }
  for (auto& times : seconds) {
    std::ranges::sort(times);
    std::printf("%f\n", times[kRounds / 2]);
  }
  return 0;
}
