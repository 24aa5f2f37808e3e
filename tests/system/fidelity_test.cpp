// Compares the whole machine at the fidelities `pin` and `cycle`. The shell (the logic around the
// datapath) is RTL at `pin`, and a TLM model at `cycle`.
#include "tests/support/faulty.h"
#include "tests/support/folder.h"
#include "tests/system/scenarios.h"

namespace rc1000::test {
namespace {

const char* const kAtPin = ",simulation.fidelity=pin";

// Returns whether the banks, and not the cores, set the job's time.
bool expect_same_job(const std::string& settings, std::size_t size) {
  SCOPED_TRACE(settings);
  const Bytes input = noise(size);
  std::array<Times, 2> times;
  std::array<std::vector<std::string>, 2> rules;
  double bank_seconds = 0;
  double processing = 0;
  for (const bool pin : {false, true}) {
    Rig rig(settings + (pin ? kAtPin : ""));
    const fastaes::Result result = rig.crypt(Kind::kFpga, input).result;
    add(times[pin], result);
    rules[pin] = rig.rules();
    std::ranges::sort(rules[pin]);

    std::uint64_t memory_hz = 0;
    std::uint64_t cycles = 0;
    EXPECT_OK(rc1000_setting(rig.node(), "fpga.memory_clock", &memory_hz));
    EXPECT_OK(rc1000_setting(rig.node(), "sram.access_cycles", &cycles));
    bank_seconds = static_cast<double>(size) / 64 * 8 * cycles / memory_hz;
    processing = seconds(result.processing.busy);
  }
  EXPECT_EQ(times[0], times[1]);
  EXPECT_EQ(rules[0], rules[1]);
  return bank_seconds > 0.99 * processing;
}

void expect_same_jobs(unsigned first_seed, unsigned seeds) {
  unsigned memory_bound = 0;
  for (unsigned seed = first_seed; seed < first_seed + seeds; ++seed) {
    memory_bound += expect_same_job(random_settings(seed), kMiB + 17 * seed) ? 1 : 0;
  }
  EXPECT_GE(memory_bound, seeds / 5);
  EXPECT_GE(seeds - memory_bound, seeds / 5);
}

TEST(Fidelities, AgreeOnOutputAndTimesForRandomSettings) {
  expect_same_jobs(1, 20);
}

TEST(Fidelities, AgreeWhenCoreAndBankAreEquallyFastAndAtTheClockLimits) {
  // 33 core clocks take as long as 8 memory clocks.
  expect_same_job("fpga.core_clock=66MHz,fpga.memory_clock=16MHz,fpga.fifo_depth=2", kMiB);
  expect_same_job("fpga.core_clock=400kHz,fpga.memory_clock=100MHz,fpga.fifo_depth=64", 8 * kKiB);
  expect_same_job("fpga.core_clock=100MHz,fpga.memory_clock=400kHz,sram.access_cycles=16", 999);
  expect_same_job("fpga.design=" + test_design("aes_two_lanes"), 5 * kMiB);
}

TEST(Fidelities, AgreeUnderTheOverlappedDriver) {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    expect_same_job(random_settings(seed) + ",driver.strategy=overlapped", 99'999 * seed / 4);
  }
}

TEST(SlowFidelities, AgreeOnPaperWorkloadAndManySettings) {
  expect_same_job("seed=1", 8 * kMiB);
  expect_same_jobs(100, 200);
}

TEST(Fidelities, AgreeUnderPollingAndResetWithOrWithoutShortcuts) {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    const std::string settings = random_settings(seed);
    const rc1000_time period = seed * seed * RC1000_US + 1;
    for (const char* plain : {"", ",simulation.shortcuts=false"}) {
      const std::string pin = settings + kAtPin + plain;
      EXPECT_EQ(polled_job(settings, 20000, period), polled_job(pin, 20000, period)) << pin;
      EXPECT_EQ(reset_in_mid_run(settings), reset_in_mid_run(pin)) << pin;
    }
  }
}

TEST(Fidelities, WaitWithoutTimeoutEndsDespiteBusyDatapath) {
  for (const char* fidelity : {"", kAtPin}) {
    Card card("fpga.silence_limit=3ms,fpga.design=" + test_design("not_aes") + fidelity);
    ASSERT_OK(rc1000_load_design(card.device, nullptr));
    EXPECT_EQ(rc1000_irq_wait(card.device, RC1000_FOREVER), RC1000_E_DEADLOCK);
    EXPECT_THAT(card.rules(), testing::ElementsAre("design-silent"));
  }
}

}  // namespace
}  // namespace rc1000::test
