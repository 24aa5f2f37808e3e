// Checks that simulation.shortcuts (optimisations that skip events) changes no result of the whole
// machine.
#include "tests/system/scenarios.h"

namespace rc1000::test {
namespace {

void expect_same_polled_job(const std::string& settings, std::size_t size,
                            rc1000_time poll_period) {
  EXPECT_EQ(polled_job(settings, size, poll_period),
            polled_job(settings + ",simulation.shortcuts=false", size, poll_period))
      << settings;
}

TEST(Shortcuts, ChangeNoTimeAndNoByteUnderAPollingHost) {
  for (unsigned seed = 1; seed <= 12; ++seed) {
    expect_same_polled_job(random_settings(seed), 20000 + 1111 * seed, seed * seed * RC1000_US + 1);
  }
}

TEST(SlowShortcuts, ChangeNothingForPaperWorkloadAndManySettings) {
  expect_same_polled_job("seed=1", 8 * kMiB, RC1000_MS);
  for (unsigned seed = 100; seed < 300; ++seed) {
    expect_same_polled_job(random_settings(seed), 333 * seed, seed * seed * RC1000_NS);
  }
}

TEST(Shortcuts, DoNotChangeWhenDmaDataBecomesVisibleToMain) {
  for (const std::string clock : {"pci.clock=25MHz", "pci.clock=33.333MHz"}) {
    EXPECT_EQ(watched_from_main(clock), watched_from_main(clock + ",simulation.shortcuts=false"));
  }
}

TEST(Shortcuts, DoNotAffectDmaIntoRegistersOrDeadlockTime) {
  const auto times = [](const std::string& settings) {
    Card card(settings);
    EXPECT_OK(rc1000_load_design(card.device, nullptr));
    EXPECT_EQ(rc1000_irq_wait(card.device, RC1000_FOREVER), RC1000_E_DEADLOCK);
    Times seen = {card.now()};

    // The first word of a long block enables an interrupt.
    void* memory = nullptr;
    std::uint64_t address = 0;
    EXPECT_OK(rc1000_dma_alloc(card.device, 4000, &memory, &address));
    *static_cast<std::uint32_t*>(memory) = RC1000_BOARD_IRQ_CONTROL_EMPTY;
    Card::set(card.plx, PLX9080_INTCSR,
              PLX9080_INTCSR_PCI_ENABLE | PLX9080_INTCSR_LOCAL_INPUT_ENABLE);
    Card::set(card.plx, PLX9080_DMAPADR0, address);
    Card::set(card.plx, PLX9080_DMALADR0, RC1000_CARD_LOCAL_BOARD + RC1000_BOARD_IRQ_ENABLE);
    Card::set(card.plx, PLX9080_DMASIZ0, 4000);
    EXPECT_OK(
        rc1000_write8(card.plx, PLX9080_DMACSR0, PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START));
    EXPECT_OK(rc1000_irq_wait(card.device, RC1000_MS));
    seen.push_back(card.now());
    return seen;
  };
  EXPECT_EQ(times(""), times("simulation.shortcuts=false"));
}

TEST(Shortcuts, ChangeNothingWhenTheFpgaIsResetInMidRun) {
  for (unsigned seed = 1; seed <= 8; ++seed) {
    const std::string settings = random_settings(seed);
    EXPECT_EQ(reset_in_mid_run(settings),
              reset_in_mid_run(settings + ",simulation.shortcuts=false"))
        << settings;
  }
}

}  // namespace
}  // namespace rc1000::test
