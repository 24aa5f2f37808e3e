// Jobs that are larger than the GPU's memory.
#include <fmt/core.h>

#include "tests/support/rig.h"

namespace rc1000::test {
namespace {

TEST(Fragments, JobLargerThanDeviceMemorySucceedsUnderBothStrategies) {
  for (const std::string strategy : {"serial", "overlapped"}) {
    for (const std::string chunk : {"16", "4096", "5008", "32KiB"}) {
      Rig rig(fmt::format("{}gpu.memory=64KiB,gpu.chunk={},driver.strategy={}", kPapersGpu, chunk,
                          strategy));
      rig.crypt(Kind::kGpu, noise(chunk == "16" ? 331 : 300'007));
    }
  }
}

TEST(Fragments, OverlappingHidesAllCopiesExceptFirstAndLast) {
  const auto result_of = [](const std::string& strategy) {
    Rig rig(kPapersGpu +
            ("simulation.fidelity=fast,gpu.first_touch_time=0s,gpu.chunk=4MiB,driver.strategy=" +
             strategy));
    return rig.crypt(Kind::kGpu, noise(32 * kMiB)).result;
  };
  const fastaes::Result serial = result_of("serial");
  const fastaes::Result overlapped = result_of("overlapped");
  const double copies = seconds(serial.transfers.upload + serial.transfers.download);
  EXPECT_EQ(overlapped.processing.busy, serial.processing.busy);
  EXPECT_NEAR(seconds(serial.total - overlapped.total), copies * 7 / 8, copies / 100);
}

TEST(Fragments, FirstTouchTimeAppliesOnlyToFirstDownload) {
  Rig rig(kPapersGpu +
          std::string("simulation.fidelity=fast,gpu.first_touch_time=1us,gpu.chunk=1MiB"));
  const auto download = [&] {
    return seconds(rig.crypt(Kind::kGpu, noise(3 * kMiB)).result.transfers.download);
  };
  const double cold = download();
  EXPECT_NEAR(cold - download(), 256e-6, 1e-7);
}

TEST(Fragments, WatchdogResetDuringCopyCorruptsNoData) {
  for (unsigned seed = 1; seed <= 30; ++seed) {
    Rig rig(
        kPapersGpu +
        ("simulation.fidelity=fast,driver.strategy=overlapped,gpu.chunk=256KiB,driver.retries=20,"
         "fault.gpu_watchdog=50%,fault.delay=200us,seed=" +
         std::to_string(seed)));
    rig.crypt(Kind::kGpu, noise(4 * kMiB));
    EXPECT_THAT(rig.rules(), testing::ElementsAre("fault-injected"));
  }
}

}  // namespace
}  // namespace rc1000::test
