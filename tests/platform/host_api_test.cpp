// The host API on one node: opening, registers, interrupts, threads and locks.

#include <rc1000/gpu_queue.h>
#include <rc1000/regs/pci.h>

#include <thread>

#include "tests/support/card.h"

namespace rc1000::test {
namespace {

using testing::ElementsAre;

TEST(Machine, CanBeOpenedRepeatedlyButNotTwiceAtOnce) {
  rc1000_node* old_node = nullptr;
  for (int round = 0; round < 20; ++round) {
    rc1000_machine* machine = nullptr;
    rc1000_machine* second = nullptr;
    ASSERT_OK(rc1000_open(nullptr, &machine));
    EXPECT_FAILS(rc1000_open(nullptr, &second), RC1000_E_BUSY, "already open");
    EXPECT_FAILS(rc1000_delay(old_node, 1), RC1000_E_ARGUMENT, "the node handle is");
    ASSERT_OK(rc1000_get_node(machine, 0, &old_node));
    EXPECT_LT(rc1000_now(old_node), RC1000_MS);
    EXPECT_OK(rc1000_delay(old_node, RC1000_S));
    ASSERT_OK(rc1000_close(machine));
    EXPECT_FAILS(rc1000_close(machine), RC1000_E_ARGUMENT, "stale");
  }
}

TEST(Machine, EnvironmentOverridesProgramSettings) {
  rc1000_machine* machine = nullptr;
  EXPECT_FAILS(rc1000_open("sead=3", &machine), RC1000_E_SETTING, "did you mean seed?");
  setenv("RC1000_SET", "sead=3", 1);
  EXPECT_FAILS(rc1000_open("", &machine), RC1000_E_SETTING, "RC1000_SET: ");
  setenv("RC1000_CONFIG", RC1000_SOURCE_DIR "/platform/presets/cpu/pentium4.toml", 1);
  setenv("RC1000_SET", "seed=9, cpu.cycles_per_block=5", 1);
  const rc1000_status status = rc1000_open("seed=3,fpga.fifo_depth=8", &machine);
  unsetenv("RC1000_CONFIG");
  unsetenv("RC1000_SET");
  ASSERT_OK(status);

  rc1000_node* node = nullptr;
  ASSERT_OK(rc1000_get_node(machine, 0, &node));
  std::vector<std::uint64_t> values;
  for (const char* key : {"fpga.fifo_depth", "cpu.clock", "cpu.cycles_per_block", "seed"}) {
    EXPECT_OK(rc1000_setting(node, key, &values.emplace_back()));
  }
  EXPECT_THAT(values, ElementsAre(8, 2'000'000'000, 5, 9));
  EXPECT_OK(rc1000_close(machine));
}

class HostApi : public testing::Test, public Card {
 protected:
  // Raises or drops the interrupt line, by enabling the interrupt for an empty control port.
  void set_line(bool up) {
    set(plx, PLX9080_INTCSR, PLX9080_INTCSR_PCI_ENABLE | PLX9080_INTCSR_LOCAL_INPUT_ENABLE);
    set(board, RC1000_BOARD_IRQ_ENABLE, up ? RC1000_BOARD_IRQ_CONTROL_EMPTY : 0);
  }

  std::uint32_t value = 0;
};

TEST_F(HostApi, EnumerationFindsCardAndGpu) {
  rc1000_device* gpu = nullptr;
  ASSERT_OK(rc1000_find_device(node(), RC1000_ANY_ID, RC1000_ANY_ID, 1, &gpu));
  EXPECT_OK(rc1000_config_read(gpu, RC1000_PCI_DEVICE, 2, &value));
  EXPECT_EQ(value, RC1000_GPU_DEVICE_ID);
  EXPECT_OK(rc1000_config_read(device, RC1000_PCI_CLASS, 4, &value));
  EXPECT_EQ(value >> 8, 0x068000);
  EXPECT_EQ(get(board, RC1000_BOARD_ID), 0x4B314352);

  rc1000_bar* bar = nullptr;
  EXPECT_FAILS(rc1000_map_bar(device, 1, &bar), RC1000_E_NOT_FOUND, "has no BAR1");
  EXPECT_FAILS(rc1000_find_device(node(), 0x10B5, 0x9080, 1, &gpu), RC1000_E_NOT_FOUND,
               "10b5:9080");
  EXPECT_FAILS(rc1000_load_design(gpu, "aes"), RC1000_E_UNSUPPORTED, "the GPU has no FPGA");
}

TEST_F(HostApi, WriteTakesOnlyCallTimeAndReadTakesOneMicrosecond) {
  const rc1000_time start = now();
  set(plx, PLX9080_MBOX2, 5);
  EXPECT_EQ(now() - start, 2 * 20 * RC1000_NS);  // reading the time is a call too
  EXPECT_EQ(get(plx, PLX9080_MBOX2), 5);
  EXPECT_NEAR(now() - start, RC1000_US, 100 * RC1000_NS);
}

TEST_F(HostApi, BadCallIsRejectedAndMachineStaysUsable) {
  EXPECT_FAILS(rc1000_read32(plx, 2, &value), RC1000_E_RULE, "misaligned");
  EXPECT_EQ(value, UINT32_MAX);
  EXPECT_FAILS(rc1000_write8(plx, 256, 0), RC1000_E_RULE, "outside BAR0");
  EXPECT_FAILS(rc1000_read32(plx, 0, nullptr), RC1000_E_ARGUMENT, "`value` is null");
  EXPECT_FAILS(rc1000_read32(nullptr, 0, &value), RC1000_E_ARGUMENT, "BAR handle is null");
  EXPECT_FAILS(rc1000_read32(reinterpret_cast<rc1000_bar*>(device), 0, &value), RC1000_E_ARGUMENT,
               "stale or invalid");
  EXPECT_FAILS(rc1000_config_read(device, 0, 3, &value), RC1000_E_ARGUMENT, "1, 2 or 4");
  EXPECT_FAILS(rc1000_delay(node(), RC1000_FOREVER), RC1000_E_ARGUMENT, "end of simulated time");
  EXPECT_FAILS(rc1000_load_design(device, "aez"), RC1000_E_SETTING, "did you mean aes?");
  EXPECT_FAILS(rc1000_dma_free(device, &value), RC1000_E_ARGUMENT, "not from rc1000_dma_alloc");
  rc1000_mapping* mapping = nullptr;
  EXPECT_FAILS(rc1000_dma_map(device, &value, SIZE_MAX, RC1000_DMA_TO_DEVICE, &mapping),
               RC1000_E_MEMORY, "2 GiB");
  EXPECT_EQ(get(plx, PLX9080_PCIHIDR), 0x908010B5);
}

TEST(Machine, DisabledDecodingLosesWritesAndAbortsReads) {
  Card card("check.decode-off=warn");
  std::uint32_t value = 0;
  ASSERT_OK(rc1000_set_decode(card.device, 0));
  EXPECT_OK(rc1000_write32(card.plx, PLX9080_MBOX0, 1));
  EXPECT_FAILS(rc1000_read8(card.plx, PLX9080_DMACSR0, &value), RC1000_E_BUS, "master abort");
  EXPECT_EQ(value, 0xFF);
  ASSERT_OK(rc1000_set_decode(card.device, 1));
  EXPECT_EQ(Card::get(card.plx, PLX9080_MBOX0), 0);
  EXPECT_THAT(card.rules(), ElementsAre("decode-off", "decode-off"));
}

TEST_F(HostApi, DmaViolationCitesStartingCall) {
  set(plx, PLX9080_DMAPADR0, 0x7000);
  set(plx, PLX9080_DMASIZ0, 64);
  const int line = __LINE__ + 1;
  EXPECT_OK(rc1000_write8(plx, PLX9080_DMACSR0, PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START));
  EXPECT_FAILS(rc1000_delay(node(), RC1000_MS), RC1000_E_RULE, "reaches nothing that is mapped");
  ASSERT_THAT(rules(), ElementsAre("dma-unmapped"));
  EXPECT_EQ(diagnostics()[0].cause.line, line);
}

TEST_F(HostApi, LoadingDesignPreservesSram) {
  rc1000_bar* sram = nullptr;
  ASSERT_OK(rc1000_map_bar(device, RC1000_CARD_BAR_SRAM, &sram));
  set(board, RC1000_BOARD_BANK_REQUEST, 0b1000);
  while (get(board, RC1000_BOARD_BANK_STATUS) != 0b1000) continue;
  set(sram, 0x7FFFFC, 0xFEED);
  const rc1000_time start = now();
  ASSERT_OK(rc1000_load_design(device, nullptr));
  EXPECT_NEAR(now() - start, 38 * RC1000_MS, RC1000_US);
  EXPECT_EQ(get(sram, 0x7FFFFC), 0xFEED);
  EXPECT_EQ(get(board, RC1000_BOARD_FPGA_STATE), RC1000_BOARD_FPGA_STATE_CONFIGURED);
}

TEST_F(HostApi, InterruptWaitTimesOutOrReportsDeadlock) {
  const rc1000_time start = now();
  EXPECT_FAILS(rc1000_irq_wait(device, RC1000_MS), RC1000_E_TIMEOUT, "within 1ms");
  EXPECT_NEAR(now() - start, RC1000_MS, RC1000_US);
  EXPECT_FAILS(rc1000_irq_wait(device, RC1000_FOREVER), RC1000_E_DEADLOCK, "can never end");
  set_line(true);
  EXPECT_OK(rc1000_irq_wait(device, RC1000_FOREVER));
  EXPECT_FAILS(rc1000_irq_wait(device, 0), RC1000_E_RULE, "still pending");  // level-triggered
}

TEST_F(HostApi, HandlerRepeatsUntilLineFallsAndCanWakeThread) {
  rc1000_completion* handled = nullptr;
  ASSERT_OK(rc1000_completion_create(node(), &handled));
  int calls = 0;
  std::function<void()> handler = [&] {
    if (++calls < 3) return;
    set_line(false);
    EXPECT_OK(rc1000_completion_signal(handled));
  };
  const auto call = [](void* context) { (*static_cast<std::function<void()>*>(context))(); };
  ASSERT_OK(rc1000_irq_request(device, call, &handler));
  EXPECT_FAILS(rc1000_irq_request(device, call, &handler), RC1000_E_BUSY, "already has");
  set_line(true);
  EXPECT_OK(rc1000_completion_wait(handled, RC1000_MS));
  EXPECT_FAILS(rc1000_completion_wait(handled, RC1000_MS), RC1000_E_TIMEOUT,
               "did not come within 1ms");
  EXPECT_OK(rc1000_irq_free(device));
  set_line(true);
  EXPECT_OK(rc1000_delay(node(), RC1000_MS));
  EXPECT_EQ(calls, 3);
}

TEST_F(HostApi, CompletionWithWaiterCannotBeDestroyed) {
  rc1000_completion* done = nullptr;
  ASSERT_OK(rc1000_completion_create(node(), &done));
  std::function<void()> wait = [&] { EXPECT_OK(rc1000_completion_wait(done, RC1000_S)); };
  rc1000_thread* waiter = start(wait);
  ASSERT_OK(rc1000_delay(node(), RC1000_US));
  EXPECT_FAILS(rc1000_completion_destroy(done), RC1000_E_BUSY, "is waiting");
  EXPECT_OK(rc1000_completion_signal(done));
  EXPECT_OK(rc1000_thread_join(waiter));
  EXPECT_OK(rc1000_completion_destroy(done));
}

TEST(Machine, ConfigurationWriteToRemovedCardFails) {
  Card card("fault.surprise_removal=1");
  std::uint32_t id = 0;
  EXPECT_FAILS(rc1000_read32(card.board, RC1000_BOARD_ID, &id), RC1000_E_BUS, "removed");
  EXPECT_FAILS(rc1000_config_write(card.device, RC1000_PCI_COMMAND, 2, 0), RC1000_E_BUS,
               "the write of offset 0x4");
}

TEST_F(HostApi, LockSerialisesConcurrentThreads) {
  rc1000_lock* lock = nullptr;
  ASSERT_OK(rc1000_lock_create(node(), &lock));
  std::function<void()> body = [&] {
    EXPECT_OK(rc1000_delay(node(), 10 * RC1000_MS));
    EXPECT_OK(rc1000_lock_acquire(lock));
    EXPECT_OK(rc1000_delay(node(), RC1000_MS));
    EXPECT_OK(rc1000_lock_release(lock));
  };
  const rc1000_time began = now();
  for (rc1000_thread* thread : {start(body), start(body), start(body)}) {
    EXPECT_OK(rc1000_thread_join(thread));
  }
  EXPECT_NEAR(now() - began, 13 * RC1000_MS, RC1000_US);
  EXPECT_FAILS(rc1000_lock_release(lock), RC1000_E_ARGUMENT, "does not hold");
  EXPECT_OK(rc1000_lock_destroy(lock));
}

TEST_F(HostApi, DeadlockEndsOtherWaitsBeforeJoins) {
  rc1000_lock* lock = nullptr;
  ASSERT_OK(rc1000_lock_create(node(), &lock));
  ASSERT_OK(rc1000_lock_acquire(lock));
  std::function<void()> body = [&] {
    EXPECT_EQ(rc1000_lock_acquire(lock), RC1000_E_DEADLOCK);
    EXPECT_OK(rc1000_delay(node(), RC1000_US));
    EXPECT_THAT(rc1000_error(), testing::HasSubstr("(held by main) can never end"));
  };
  rc1000_thread* thread = start(body);
  EXPECT_FAILS(rc1000_irq_wait(device, RC1000_FOREVER), RC1000_E_DEADLOCK, "an interrupt");
  EXPECT_OK(rc1000_thread_join(thread));
}

TEST_F(HostApi, NewThreadDoesNotInheritLockOfEndedThread) {
  rc1000_lock* lock = nullptr;
  ASSERT_OK(rc1000_lock_create(node(), &lock));
  std::function<void()> taker = [&] { EXPECT_OK(rc1000_lock_acquire(lock)); };
  std::function<void()> other_thread = [&] {
    EXPECT_EQ(rc1000_lock_release(lock), RC1000_E_ARGUMENT);
  };
  EXPECT_OK(rc1000_thread_join(start(taker)));
  for (int i = 0; i < 4; ++i) EXPECT_OK(rc1000_thread_join(start(other_thread)));
}

TEST_F(HostApi, ThreadsThatWakeTogetherResumeInStartOrder) {
  const rc1000_time first = now() + RC1000_MS;
  std::string order;
  std::vector<std::function<void()>> bodies;
  for (const char name : std::string("ABCDE")) {
    bodies.emplace_back([&, name] {
      for (unsigned lap = 0; lap < 3; ++lap) {
        EXPECT_OK(rc1000_delay(node(), ('E' - name + lap) % 5 * RC1000_US));
        EXPECT_OK(rc1000_delay(node(), first + lap * RC1000_MS - now()));
        order += name;
      }
    });
  }
  for (auto& body : bodies) start(body);
  EXPECT_OK(rc1000_delay(node(), 4 * RC1000_MS));
  EXPECT_EQ(order, "ABCDEABCDEABCDE");
}

TEST_F(HostApi, ConcurrentDesignLoadIsRejected) {
  std::function<void()> body = [&] { EXPECT_OK(rc1000_load_design(device, nullptr)); };
  rc1000_thread* thread = start(body);
  EXPECT_OK(rc1000_delay(node(), RC1000_MS));
  EXPECT_FAILS(rc1000_load_design(device, nullptr), RC1000_E_BUSY, "another thread");
  EXPECT_OK(rc1000_thread_join(thread));
}

TEST(Machine, CloseCompletesPostedWritesAndKeepsSourceLocation) {
  std::string reported;
  {
    const platform::OpenMachine machine({}, [&](const Diagnostic& d) { reported = describe(d); });
    rc1000_device* device = nullptr;
    rc1000_bar* bar = nullptr;
    ASSERT_OK(rc1000_find_device(machine.node(), RC1000_ANY_ID, RC1000_ANY_ID, 0, &device));
    ASSERT_OK(rc1000_set_decode(device, 1));
    ASSERT_OK(rc1000_map_bar(device, RC1000_CARD_BAR_SRAM, &bar));
    std::string file = "script.py";
    EXPECT_OK(rc1000_write_at(file.c_str(), 7, 4, bar, 0, 0));
    EXPECT_OK(rc1000_unmap_bar(bar));
    file[0] = 'X';
  }
  EXPECT_THAT(reported, testing::HasSubstr("[bank-not-owned, script.py:7]"));
}

TEST(Machine, DisablingBusMasteringPausesRetriedDma) {
  Card card("host.memory_latency=20us");
  void* memory = nullptr;
  std::uint64_t address = 0;
  ASSERT_OK(rc1000_dma_alloc(card.device, 4, &memory, &address));
  Card::set(card.plx, PLX9080_DMAPADR0, address);
  Card::set(card.plx, PLX9080_DMALADR0, RC1000_CARD_LOCAL_BOARD + RC1000_BOARD_ID);
  Card::set(card.plx, PLX9080_DMASIZ0, 4);
  Card::set(card.plx, PLX9080_DMADPR0, PLX9080_DMADPR_TO_PCI);
  EXPECT_OK(rc1000_write8(card.plx, PLX9080_DMACSR0, PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START));
  for (const int on : {0, 1}) {
    EXPECT_OK(rc1000_set_master(card.device, on));
    EXPECT_OK(rc1000_delay(card.node(), RC1000_MS));
    EXPECT_EQ(*static_cast<std::uint32_t*>(memory), on != 0 ? 0x4B314352 : 0);
  }
}

TEST_F(HostApi, ThreadHasLargeStackAndExceptionIsReported) {
  std::function<void()> body = [] {
    std::array<volatile char, 6 * kMiB> large;
    for (std::size_t i = 0; i < large.size(); i += 4096) large[i] = 1;
    throw std::runtime_error("careless");
  };
  EXPECT_OK(rc1000_thread_join(start(body)));
  EXPECT_THAT(rules(), ElementsAre("uncaught-exception"));
}

TEST_F(HostApi, MachineClosesWithThreadsStillRunning) {
  static std::function<void()> body;
  body = [&] {
    for (;;) get(plx, PLX9080_MBOX0);
  };
  start(body);
  EXPECT_OK(rc1000_delay(node(), 100 * RC1000_US));
}

TEST_F(HostApi, OperatingSystemThreadsCanCallConcurrently) {
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (unsigned mailbox = 0; mailbox < 4; ++mailbox) {
    threads.emplace_back([this, offset = PLX9080_MBOX0 + 4 * mailbox] {
      for (std::uint32_t i = 0; i < 500; ++i) {
        set(plx, offset, i + offset);
        ASSERT_EQ(get(plx, offset), i + offset);
      }
    });
  }
}

}  // namespace
}  // namespace rc1000::test
