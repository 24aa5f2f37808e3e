// Compares the fidelity `fast` (OpenSSL computes the output) with `cycle` (the RTL datapath does).
// Rig::crypt() checks the output of both against OpenSSL.
#include <numeric>

#include "tests/system/scenarios.h"

namespace rc1000::test {
namespace {

constexpr const char* kFast = ",simulation.fidelity=fast";
constexpr double kDocumentedError = 0.003 / 100;
// Jitter is random, so the calibration runs give only an estimate of the mean period.
constexpr double kDocumentedErrorWithJitter = 0.01 / 100;

double relative_error(rc1000_time fast, rc1000_time cycle) {
  return std::abs(seconds(fast) / seconds(cycle) - 1);
}

// Returns the largest relative error.
double compare_fidelities(const std::string& settings, std::size_t size, std::size_t key_bytes = 16,
                          double limit = kDocumentedError) {
  const auto job = [&](const std::string& chosen) {
    Rig rig(chosen);
    return std::pair(rig.crypt(Kind::kFpga, noise(size), noise(key_bytes)).result, rig.rules());
  };
  const auto [cycle, cycle_rules] = job(settings);
  const auto [fast, fast_rules] = job(settings + kFast);
  const double worst = std::max(relative_error(fast.total, cycle.total),
                                relative_error(fast.processing.busy, cycle.processing.busy));
  EXPECT_LT(worst, limit) << settings << ", " << size << " bytes, a key of " << key_bytes;
  EXPECT_EQ(fast_rules, cycle_rules) << settings;
  return worst;
}

double compare_over_seeds(unsigned first, unsigned count) {
  double worst = 0;
  for (unsigned seed = first; seed < first + count; ++seed) {
    for (const char* strategy : {",driver.strategy=serial", ",driver.strategy=overlapped"}) {
      worst = std::max(worst, compare_fidelities(random_settings(seed) + strategy,
                                                 kMiB + seed % 4 * 70001, 16 + 8 * (seed % 3)));
    }
  }
  return worst;
}

TEST(Fast, TimingErrorIsBoundedForRandomSettingsAndBothDrivers) {
  compare_over_seeds(1, 12);
}

TEST(SlowFast, TimingErrorIsBoundedForManySettings) {
  std::printf("the largest relative error is %.4f%%\n", 100 * compare_over_seeds(100, 200));
}

TEST(Fast, TimingErrorIsBoundedWithShallowFifosJitterOrSeveralChunks) {
  compare_fidelities("fpga.fifo_depth=2,fpga.core_clock=100MHz,fpga.memory_clock=25MHz", kMiB);
  compare_fidelities("fpga.fifo_depth=2,fpga.memory_clock=17MHz,fault.synchroniser_jitter=50%",
                     kMiB, 16, kDocumentedErrorWithJitter);
  compare_fidelities("fpga.design=" + test_design("aes_two_lanes"), 9 * kMiB);
}

TEST(Fast, OutputIsCorrectForSmallSizesAndCounterWrap) {
  Rig rig(std::string("seed=1") + kFast);
  for (const Kind kind : {Kind::kFpga, Kind::kGpu}) {
    for (std::size_t size = 0; size < 100; ++size) rig.crypt(kind, noise(size));
    for (const std::size_t key_bytes : {16, 24, 32}) {
      rig.crypt(kind, noise(70001), noise(key_bytes), Bytes(16, 0xFF));
    }
  }
  EXPECT_THAT(rig.rules(), testing::IsEmpty());
}

TEST(Fast, GpuTimesEqualCycleFidelity) {
  Times cycle;
  Times fast;
  add(cycle, Rig().crypt(Kind::kGpu, noise(kMiB)).result);
  add(fast, Rig(std::string("seed=1") + kFast).crypt(Kind::kGpu, noise(kMiB)).result);
  EXPECT_EQ(fast, cycle);
}

TEST(Fast, ShortcutsDoNotAffectPollingOrReset) {
  const std::string with = random_settings(5) + kFast;
  const std::string without = with + ",simulation.shortcuts=false";
  EXPECT_EQ(polled_job(with, 40000, 7 * RC1000_US), polled_job(without, 40000, 7 * RC1000_US));
  EXPECT_EQ(reset_in_mid_run(with), reset_in_mid_run(without));
}

TEST(Fast, ProgressAtResetMatchesCycleFidelityWithinOneBlock) {
  const Times cycle = reset_in_mid_run(Arrangement("seed=1")).first;
  const Times fast = reset_in_mid_run(std::string("seed=1") + kFast).first;
  ASSERT_EQ(fast.size(), cycle.size());
  EXPECT_LE(std::inner_product(fast.begin(), fast.end(), cycle.begin(), 0, std::plus(),
                               std::not_equal_to()),
            1);
}

TEST(Fast, TimingFollowsClockChangeDuringRun) {
  const auto processing = [](const std::string& settings) {
    Card card(settings);
    card.crypt(Kind::kFpga, noise(16));
    std::function<void()> interfere = [&] {
      EXPECT_OK(rc1000_delay(card.node(), 20 * RC1000_MS));  // the upload takes 16.4
      Card::set(card.board, RC1000_BOARD_VCLK, 10'000'000);
    };
    rc1000_thread* interfering_thread = card.start(interfere);
    const rc1000_time busy = card.crypt(Kind::kFpga, noise(kMiB)).result.processing.busy;
    EXPECT_OK(rc1000_thread_join(interfering_thread));
    return busy;
  };
  const rc1000_time cycle = processing("seed=1");
  EXPECT_GT(cycle, 20 * RC1000_MS);
  EXPECT_LT(relative_error(processing(std::string("seed=1") + kFast), cycle), 0.001);
}

TEST(Fast, WrongDesignOutputIsDetected) {
  Rig rig("fpga.design=" + test_design("not_aes") + kFast);
  EXPECT_THROW(rig.crypt(Kind::kFpga, noise(999)), Error);
  ASSERT_THAT(rig.rules(), testing::Contains("design-fault"));
  EXPECT_THAT(rig.diagnostics().front().message, testing::HasSubstr("is not AES-CTR"));
}

}  // namespace
}  // namespace rc1000::test
