// Detection of deadlocks, timeouts and endless loops.
#include "tests/support/card.h"

namespace rc1000::test {
namespace {

using testing::Contains;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Hangs : public testing::Test, public Card {
 protected:
  Hangs() : Card("check.poll_limit=1000") {}

  // Calls `step` until it returns RC1000_E_DEADLOCK. Returns the number of calls, or 0 if it never
  // does.
  static unsigned repeat(unsigned max_calls, const std::function<rc1000_status()>& step) {
    for (unsigned calls = 1; calls <= max_calls; ++calls) {
      if (step() == RC1000_E_DEADLOCK) return calls;
    }
    return 0;
  }
  rc1000_status poll() { return rc1000_read32(board, RC1000_BOARD_STATUS, &value); }
  const std::vector<std::string>& state() const { return diagnostics().back().state; }

  std::uint32_t value = 0;
};

TEST_F(Hangs, DeadlockOverTwoLocksNamesBothThreads) {
  std::array<rc1000_lock*, 2> locks{};
  for (rc1000_lock*& lock : locks) ASSERT_OK(rc1000_lock_create(node(), &lock));
  std::array<std::function<void()>, 2> bodies;
  for (int i = 0; i < 2; ++i) {
    bodies[i] = [&, i] {
      EXPECT_OK(rc1000_lock_acquire(locks[i]));
      EXPECT_OK(rc1000_delay(node(), RC1000_US));
      EXPECT_EQ(rc1000_lock_acquire(locks[1 - i]), i == 0 ? RC1000_E_DEADLOCK : RC1000_OK);
      EXPECT_OK(rc1000_lock_release(locks[i]));
    };
  }
  for (rc1000_thread* thread : {start(bodies[0]), start(bodies[1])})
    EXPECT_OK(rc1000_thread_join(thread));
  ASSERT_THAT(rules(), ElementsAre("deadlock"));
  EXPECT_THAT(state(), Contains(ContainsRegex("^main has waited .* for the end of thread1")));
  EXPECT_THAT(state(),
              Contains(ContainsRegex("^thread1 .* lock from .*hangs_test.cpp.*held by thread2")));
  EXPECT_THAT(state(), Contains(ContainsRegex("^thread2 .*held by thread1.*rc1000_lock_acquire")));
}

TEST_F(Hangs, TimeoutReportExplainsPausedChannel) {
  void* memory = nullptr;
  std::uint64_t address = 0;
  take_banks(1);
  ASSERT_OK(rc1000_dma_alloc(device, kMiB, &memory, &address));
  EXPECT_OK(start_dma(address, kMiB));
  EXPECT_OK(rc1000_write8(plx, PLX9080_DMACSR0, 0));
  EXPECT_EQ(rc1000_irq_wait(device, RC1000_S), RC1000_E_TIMEOUT);
  EXPECT_THAT(state(), Contains(HasSubstr("is paused, because DMACSR0.ENABLE is 0")));
}

TEST_F(Hangs, ExpiredSleepIsNotReported) {
  int interrupted = 1;
  EXPECT_OK(rc1000_irq_sleep(device, RC1000_MS, &interrupted));
  EXPECT_EQ(interrupted, 0);
  EXPECT_THAT(rules(), IsEmpty());
  EXPECT_FAILS(rc1000_timed_out(node(), "%d ms are up", 1), RC1000_E_TIMEOUT, "1 ms are up");
  EXPECT_THAT(state(), Contains("the FPGA has no design"));
}

TEST_F(Hangs, PollEndsAtLimitAndMachineStaysUsable) {
  EXPECT_EQ(repeat(9999, [&] { return poll(); }), 1001);
  EXPECT_EQ(diagnostics().back().place, "STATUS");
  // The board's id is "RC1K" in ASCII.
  EXPECT_EQ(get(board, RC1000_BOARD_ID), 0x4B314352);
}

TEST_F(Hangs, PollLimitEndsLoopsOfDelaysWritesOrTimeouts) {
  EXPECT_GT(repeat(9999, [&] { return std::max(rc1000_delay(node(), RC1000_MS), poll()); }), 400);
  set(plx, PLX9080_MBOX1, 1);  // a different call resets the count
  EXPECT_GT(repeat(9999, [&] { return std::max(rc1000_write32(plx, PLX9080_MBOX0, 1), poll()); }),
            400);
  EXPECT_GT(repeat(9999, [&] { return rc1000_delay(node(), RC1000_US); }), 900);
  EXPECT_GT(repeat(9999, [&] { return rc1000_irq_wait(device, RC1000_US); }), 40);
}

TEST_F(Hangs, PollIsNotEndlessWhileDeviceWorksOrThreadSleeps) {
  std::function<void()> sleeper = [&] { EXPECT_OK(rc1000_delay(node(), 5 * RC1000_MS)); };
  rc1000_thread* thread = start(sleeper);
  EXPECT_EQ(repeat(4000, [&] { return poll(); }), 0);
  EXPECT_OK(rc1000_thread_join(thread));

  void* memory = nullptr;
  std::uint64_t address = 0;
  take_banks(1);
  ASSERT_OK(rc1000_dma_alloc(device, kMiB, &memory, &address));
  EXPECT_OK(start_dma(address, kMiB));
  EXPECT_EQ(repeat(9999, [&] { return poll(); }), 0);
  EXPECT_THAT(rules(), ElementsAre("long-wait"));  // of the first loop
}

TEST_F(Hangs, RepeatedJobIsNotEndlessPoll) {
  for (int job = 0; job < 300; ++job) crypt(Kind::kFpga, noise(16));
  EXPECT_THAT(rules(), IsEmpty());
}

TEST_F(Hangs, LoopReadingTimeGetsOnlyLongWaitWarning) {
  EXPECT_EQ(repeat(9999, [&] { return now() > 0 ? poll() : RC1000_E_INTERNAL; }), 0);
  EXPECT_THAT(rules(), ElementsAre("long-wait"));
  EXPECT_THAT(state(), Contains("the FPGA has no design"));
}

TEST_F(Hangs, PollWithPeriodicThreadGetsOnlyLongWaitWarning) {
  bool beats = true;
  std::function<void()> heartbeat = [&] {
    while (beats) EXPECT_OK(rc1000_delay(node(), 100 * RC1000_MS));
  };
  rc1000_thread* thread = start(heartbeat);
  EXPECT_EQ(repeat(2100, [&] { return poll(); }), 0);
  beats = false;
  EXPECT_OK(rc1000_thread_join(thread));
  EXPECT_THAT(rules(), ElementsAre("long-wait"));
  EXPECT_THAT(state(), Contains(HasSubstr("thread1 is in rc1000_delay()")));
}

TEST_F(Hangs, CountingOrSpinningLoopGetsLongWaitWarning) {
  for (std::uint32_t tries = 0; tries < 2100; ++tries) set(plx, PLX9080_MBOX0, tries);
  rc1000_lock* lock = nullptr;
  ASSERT_OK(rc1000_lock_create(node(), &lock));
  for (int step = 0; step < 1100; ++step) {
    ASSERT_OK(rc1000_lock_acquire(lock));
    ASSERT_OK(rc1000_lock_release(lock));
  }
  EXPECT_THAT(rules(), ElementsAre("long-wait", "long-wait"));
}

TEST_F(Hangs, WaitDuringServicedRingGetsLongWaitWarning) {
  void* memory = nullptr;
  std::uint64_t address = 0;
  take_banks(1);
  ASSERT_OK(rc1000_dma_alloc(device, 8192, &memory, &address));
  const auto pointer = static_cast<std::uint32_t>(address) | PLX9080_DMADPR_IN_PCI;
  *static_cast<plx9080_descriptor*>(memory) = {static_cast<std::uint32_t>(address + 4096), 0, 4096,
                                               pointer | PLX9080_DMADPR_INTERRUPT};
  ASSERT_OK(rc1000_irq_request(
      device, [](void* card) { static_cast<Card*>(card)->acknowledge_dma(); },
      static_cast<Card*>(this)));
  set(plx, PLX9080_INTCSR, PLX9080_INTCSR_PCI_ENABLE | PLX9080_INTCSR_DMA0_ENABLE);
  set(plx, PLX9080_DMAMODE0, PLX9080_DMAMODE_CHAIN | PLX9080_DMAMODE_INTERRUPT_TO_PCI);
  set(plx, PLX9080_DMADPR0, pointer);
  EXPECT_OK(rc1000_write8(plx, PLX9080_DMACSR0, PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START));
  EXPECT_OK(rc1000_delay(node(), RC1000_S / 2));
  ASSERT_THAT(rules(), Contains("long-wait"));
  EXPECT_THAT(state(), Contains(HasSubstr("runs in a ring")));
}

TEST_F(Hangs, LoopIgnoringFailuresAbortsProgram) {
  EXPECT_DEATH(repeat(20000, [&] { return rc1000_read32(nullptr, 0, &value); }),
               "the loop at .*hangs_test.cpp.* ignores the failure");
  EXPECT_DEATH(repeat(20000, [&] { return rc1000_read8(board, RC1000_BOARD_MCLK, &value); }),
               "ignores the failure");
}

TEST_F(Hangs, DeadlockReportListsIgnoredDmaStart) {
  int interrupted = 1;
  EXPECT_OK(rc1000_write8(plx, PLX9080_DMACSR0, PLX9080_DMACSR_START));
  EXPECT_OK(rc1000_irq_sleep(device, RC1000_FOREVER, &interrupted));
  EXPECT_EQ(interrupted, 0);
  EXPECT_EQ(rc1000_irq_wait(device, RC1000_FOREVER), RC1000_E_DEADLOCK);
  EXPECT_THAT(state(), Contains(ContainsRegex("ignored the START at .*hangs_test.*lacks ENABLE")));
}

TEST(HangsUnderFaults, PollIsNotEndlessWhileGrantIsPending) {
  Card card("check.poll_limit=1000,fault.slow_grant=100%,fault.delay=100ms");
  card.take_banks(1);
  EXPECT_GT(card.now(), 10 * RC1000_MS);
  EXPECT_THAT(card.rules(), ElementsAre("fault-injected"));
}

TEST(HangsWithADesignThatIsNeverIdle, PollEndsAfterSilenceLimit) {
  Card card("check.poll_limit=1000,fpga.silence_limit=3ms,fpga.design=" + test_design("not_aes"));
  ASSERT_OK(rc1000_load_design(card.device, nullptr));
  const rc1000_time start = card.now();
  unsigned calls = 0;
  for (std::uint32_t value = 0;
       rc1000_read32(card.board, RC1000_BOARD_STATUS, &value) == RC1000_OK;) {
    ASSERT_LT(++calls, 9999);
  }
  EXPECT_LT(card.now() - start, 5 * RC1000_MS);
  EXPECT_GT(card.now() - start, 3 * RC1000_MS);
}

}  // namespace
}  // namespace rc1000::test
