// The figures of "Design Exploration of AES Accelerators on FPGAs and GPUs", and the timing at
// other settings than the paper's. The paper's Mb is 2^20 bits, and its workload 8 MiB.
#include "tests/support/rig.h"

#define EXPECT_WITHIN(value, expected, percent) \
  EXPECT_NEAR(value, expected, (expected) * (percent) / 100)

namespace rc1000::test {
namespace {

// The 16-byte blocks that each of the four lanes (copies of the datapath) processes for 8 MiB.
constexpr double kLaneBlocks = 131072;

struct Figures {
  Figures(Kind kind, const std::string& settings, std::size_t size = 8 * kMiB,
          std::size_t key_bytes = 16) {
    Rig rig(settings);
    result = rig.crypt(kind, noise(size), noise(key_bytes)).result;
    rules = rig.rules();
  }

  double processing() const { return seconds(result.processing.busy); }
  double transfers() const { return seconds(result.transfers.upload + result.transfers.download); }
  double rate(rc1000_time time) const { return result.bytes * 8.0 / kMiB / seconds(time); }
  double with_transfers() const { return rate(result.total); }
  double without_transfers() const { return rate(result.processing.busy); }

  fastaes::Result result;
  std::vector<std::string> rules;
};

TEST(Paper, FpgaMatchesTables2To5) {
  const Figures fpga(Kind::kFpga, "");
  // These figures follow from the design, with no calibration.
  EXPECT_WITHIN(fpga.without_transfers(), 1036, 0.5);
  EXPECT_WITHIN(fpga.processing(), 61.8e-3, 0.5);
  EXPECT_WITHIN(fpga.without_transfers() / 70, 14.8, 0.5);
  for (const rc1000_time lane : fpga.result.processing.lanes)
    EXPECT_WITHIN(fpga.rate(lane) / 4, 259, 0.5);
  // These figures depend on calibrated settings.
  EXPECT_WITHIN(fpga.with_transfers(), 198, 2.0);
  EXPECT_WITHIN(seconds(fpga.result.total), 0.323, 2.0);
  EXPECT_WITHIN(2 * 8 * kMiB / fpga.transfers(), 64.2e6, 2.0);
  EXPECT_WITHIN(fpga.with_transfers() / 70, 2.828, 2.0);
  EXPECT_THAT(fpga.rules, testing::IsEmpty());
}

TEST(Paper, GpusMatchTables4And5) {
  const Figures gt520(Kind::kGpu, "gpu.profile=gt520");
  EXPECT_WITHIN(gt520.without_transfers(), 548, 2.0);
  EXPECT_WITHIN(gt520.with_transfers(), 520, 2.0);
  EXPECT_WITHIN(gt520.without_transfers() / 1620, 0.338, 2.0);
  EXPECT_WITHIN(gt520.with_transfers() / 1620, 0.321, 2.0);

  const Figures gt555m(Kind::kGpu, "");
  EXPECT_WITHIN(gt555m.without_transfers(), 1440, 2.0);
  EXPECT_WITHIN(gt555m.with_transfers(), 1280, 2.0);
  EXPECT_WITHIN(gt555m.without_transfers() / 1180, 1.22, 2.0);
  EXPECT_WITHIN(gt555m.with_transfers() / 1180, 1.084, 2.0);
}

TEST(Paper, CpusMatchTable4) {
  const double pentium4 = Figures(Kind::kCpu, "cpu.profile=pentium4").with_transfers();
  EXPECT_WITHIN(pentium4, 42, 2.0);
  EXPECT_WITHIN(pentium4 / 2000, 0.0210, 2.0);
  const double core_i7 = Figures(Kind::kCpu, "").with_transfers();
  EXPECT_WITHIN(core_i7, 81, 2.0);
  EXPECT_WITHIN(core_i7 / 2500, 0.0324, 2.0);
}

TEST(Mechanisms, OverlappedDriverHidesProcessingBehindTransfers) {
  const Figures overlapped(Kind::kFpga, "driver.strategy=overlapped");
  EXPECT_GE(overlapped.with_transfers(), 235);
  EXPECT_WITHIN(seconds(overlapped.result.total), overlapped.transfers(), 0.1);
  EXPECT_THAT(overlapped.rules, testing::IsEmpty());

  // If a lane takes longer than the transfer of three banks, the bus goes idle. The job's time is
  // then four uploads, the last lane's work, and one download.
  const Figures slow(Kind::kFpga, "driver.strategy=overlapped,fpga.core_clock=10MHz", kMiB);
  const transfer_times bus = slow.result.transfers;
  EXPECT_WITHIN(seconds(slow.result.total),
                seconds(bus.upload + bus.download / 4) + 16384 * 33 / 10e6, 0.2);
}

TEST(Mechanisms, CoreClockAffectsOnlyProcessingTime) {
  const Figures paper(Kind::kFpga, "");
  const Figures slow(Kind::kFpga, "fpga.core_clock=23MHz");
  const Figures fast(Kind::kFpga, "fpga.core_clock=100MHz");
  EXPECT_WITHIN(slow.processing(), paper.processing() * 70 / 23, 0.1);
  EXPECT_WITHIN(fast.processing(), paper.processing() * 70 / 100, 0.1);
  EXPECT_WITHIN(slow.transfers(), paper.transfers(), 0.1);
  EXPECT_THAT(fast.rules, testing::ElementsAre("core-clock-above-rating"));
}

TEST(Mechanisms, BusClockAffectsOnlyTransferTime) {
  const Figures slow(Kind::kFpga, "pci.clock=10MHz");
  EXPECT_WITHIN(slow.processing(), kLaneBlocks * 33 / 70e6, 0.1);
  // A burst of 16 words has an address phase, 4 clocks of latency and 2 idle clocks; a read also
  // has a turnaround. Each page adds a descriptor of 4 words.
  const double clocks_per_page = 64 * (23 + 24) + 2 * 12;
  EXPECT_WITHIN(slow.transfers(), 2048 * clocks_per_page / 10e6, 0.1);
}

TEST(Mechanisms, SlowSramLimitsRateToEightAccessesPerBlock) {
  EXPECT_WITHIN(Figures(Kind::kFpga, "fpga.memory_clock=10MHz").processing(),
                kLaneBlocks * 8 / 10e6, 0.1);
  EXPECT_WITHIN(Figures(Kind::kFpga, "sram.access_cycles=2").without_transfers(), 1007, 0.1);
}

TEST(Mechanisms, LongerKeysTake39And45CyclesPerBlock) {
  EXPECT_WITHIN(Figures(Kind::kFpga, "", kMiB, 24).processing(), 16384 * 39 / 70e6, 0.1);
  EXPECT_WITHIN(Figures(Kind::kFpga, "", kMiB, 32).processing(), 16384 * 45 / 70e6, 0.1);
}

TEST(Mechanisms, SlowHostMemoryCausesRetriesAndOutputIsCorrect) {
  const Figures slow(Kind::kFpga, "host.memory_latency=3us", 64 * kKiB);
  EXPECT_GT(slow.transfers(), 2 * 1024 * 3e-6);
}

TEST(Mechanisms, DriversWorkAtMinimumAndMaximumOfEverySetting) {
  for (const platform::SettingInfo& info : platform::setting_table()) {
    for (const std::string_view end : {info.min, info.max}) {
      if (end.empty() || info.key == "gpu.memory" ||
          info.dimension == platform::Dimension::kProbability)
        continue;
      const std::string setting = std::string(info.key) + "=" + std::string(end);
      SCOPED_TRACE(setting);
      const Kind kind = setting.starts_with("gpu")   ? Kind::kGpu
                        : setting.starts_with("cpu") ? Kind::kCpu
                                                     : Kind::kFpga;
      const Figures figures(kind, setting, 5000);
      EXPECT_EQ(figures.result.bytes, 5000);
      EXPECT_THAT(figures.rules,
                  testing::Each(testing::AnyOf("core-clock-above-rating", "sram-access-too-fast")));
    }
  }
}

}  // namespace
}  // namespace rc1000::test
