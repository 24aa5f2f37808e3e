// Tests of the GPU model: kernel timing, the OpenCL back end, the command queue and its faults.
#include "models/gpu/gpu.h"

#include <rc1000/regs/gpu.h>
#include <rc1000/regs/pci.h>

#include <iostream>

#include "models/gpu/opencl_kernel.h"
#include "models/pci/express_link.h"
#include "tests/support/simulation.h"

namespace rc1000::test {
namespace {

using testing::ElementsAre;

constexpr std::uint64_t kGpuBar = 0xF0000000;
constexpr std::uint64_t kList = 0x1000;

// Two compute units of 8 SIMD lanes. Each lane encrypts one block per microsecond.
constexpr gpu::KernelTiming kTiming{.compute_units = 2,
                                    .lanes_per_unit = 8,
                                    .clock = 1'000'000'000,
                                    .cycles_per_block = 1000,
                                    .work_group = 32,
                                    .items_to_fill = 64};

TEST(KernelTiming, BusiestUnitSetsDurationAndSmallLaunchesHaveMinimumDuration) {
  EXPECT_EQ(kTiming.duration(1600, 10), 100 * kUs);
  EXPECT_EQ(kTiming.duration(1601, 10), 104 * kUs);  // one more work-group on one unit
  EXPECT_EQ(kTiming.duration(1600, 14), 140 * kUs);
  EXPECT_EQ(kTiming.duration(128, 10), 8 * kUs);
  EXPECT_EQ(kTiming.duration(1, 10), 8 * kUs);
}

TEST(OpenClKernel, MatchesOpenSslForAllKeySizesWithCounterCarryAndSplitLaunch) {
  const Bytes counter = hex("00000000000000fffffffffffffffff0");
  for (const char* variant : {"tables", "plain", "staged"}) {
    gpu::OpenClKernel kernel("", variant);
    for (const auto& [key_bytes, size] : {std::pair(16, 8 * kMiB + 48), {24, 1600}, {32, 16}}) {
      Bytes data = noise(size);
      const Bytes expected = openssl_ctr(noise(key_bytes, 2), counter, data);
      kernel.run(data, noise(key_bytes, 2), std::span(counter).first<16>());
      EXPECT_TRUE(data == expected) << variant << key_bytes;
    }
  }
}

TEST(OpenClKernel, SelectsDeviceByNameAndListsDevicesOnMismatch) {
  gpu::OpenClKernel("PoCL").prepare();
  EXPECT_THAT([] { gpu::OpenClKernel("abacus").prepare(); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("(pocl)")));
}

TEST(OpenClKernel, ErrorNamesUnwritableCacheFolderAndEnvironmentVariable) {
  // pocl reads the variable once, so the test needs a new process. Nothing can be created below
  // /dev/null, even by root.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto build = [] {
    setenv("POCL_CACHE_DIR", "/dev/null/cache", 1);
    try {
      gpu::OpenClKernel("").prepare();
    } catch (const Error& error) {
      std::cerr << error.what();
    }
    std::_Exit(0);
  };
  EXPECT_EXIT(build(), testing::ExitedWithCode(0),
              "cache folder, /dev/null/cache, may be full or unwritable; set POCL_CACHE_DIR");
}

constexpr std::uint8_t kDivide = 0x40;

// Divides each of `count` bytes at device_address by the corresponding byte at a second address. A
// byte takes 1 us.
class DivideKernel : public gpu::Kernel {
 public:
  const char* command_name() const override { return "DIVIDE"; }
  std::vector<Range> validate(const rc1000_gpu_command& command) const override {
    if (command.count % 4 != 0) throw bad_input("{} is not a multiple of 4", command.count);
    return {{command.device_address, command.count}, {command.as.segment_list, command.count}};
  }
  Execution start(const rc1000_gpu_command& command, std::span<std::uint8_t> /*memory*/) override {
    return {command.count * kUs, "divide"};
  }
  void finish(const rc1000_gpu_command& command, std::span<std::uint8_t> memory) override {
    for (std::size_t i = 0; i < command.count; ++i) {
      const std::uint8_t divisor = memory[command.as.segment_list + i];
      if (divisor == 0) throw bad_input("division by zero");
      memory[command.device_address + i] /= divisor;
    }
  }
};

rc1000_gpu_command divide(std::uint32_t count, std::uint64_t divisors) {
  return {kDivide, RC1000_GPU_BARRIER, 0, count, 0x100, {divisors}};
}

class Gpu : public testing::Test, public Simulation {
 protected:
  Gpu() {
    link.attach_host(cpu.socket, host.socket, {});
    link.attach(device, 0);
    device.interrupt.bind(interrupt);
  }

  void drive(const std::function<void()>& driver) {
    run([&] {
      cpu.request.transaction.space = pci::Space::kConfig;
      cpu.write(RC1000_PCI_BAR0, kGpuBar);
      cpu.write(RC1000_PCI_COMMAND, RC1000_PCI_COMMAND_MEMORY | RC1000_PCI_COMMAND_MASTER, 2);
      cpu.request.transaction.space = pci::Space::kMemory;
      reset();
      driver();
    });
  }
  std::uint32_t get(unsigned offset) { return cpu.read(kGpuBar + offset); }
  void set(unsigned offset, std::uint32_t value) { cpu.write(kGpuBar + offset, value); }
  void reset() {
    set(RC1000_GPU_RESET, 1);
    while (get(RC1000_GPU_RESET) != 0) wait_for(kUs);
    submitted = 0;
    set(RC1000_GPU_QUEUE_SIZE, 2);
    set(RC1000_GPU_IRQ_ENABLE, RC1000_GPU_IRQ_DONE | RC1000_GPU_IRQ_FAULT);
  }
  void submit(std::initializer_list<rc1000_gpu_command> commands) {
    for (const auto& command : commands) host.store(submitted++ % 4 * sizeof command, command);
    set(RC1000_GPU_SUBMITTED, submitted);
  }
  // Returns the time waited.
  Picoseconds await_interrupt() {
    const Picoseconds start = now();
    sc_core::wait(interrupt.posedge_event());
    const Picoseconds waited = now() - start;
    set(RC1000_GPU_IRQ_PENDING, RC1000_GPU_IRQ_DONE | RC1000_GPU_IRQ_FAULT);
    return waited;
  }

  static rc1000_gpu_command copy(std::uint8_t opcode, std::uint8_t flags, std::uint32_t segments,
                                 std::uint64_t list = kList) {
    return {opcode, flags, 0, segments, 0x100, {list}};
  }
  rc1000_gpu_command launch(std::uint8_t flags, std::uint32_t blocks) const {
    rc1000_gpu_command command{RC1000_GPU_AES_CTR, flags, 16, blocks, 0x100, {}};
    std::ranges::copy(key, command.as.launch.key);
    std::ranges::copy(counter, command.as.launch.counter);
    return command;
  }

  gpu::KernelTable kernels{
      {RC1000_GPU_AES_CTR,
       std::make_shared<gpu::AesCtrKernel>(kTiming, std::make_unique<gpu::OpenClKernel>(""))},
      {kDivide, std::make_shared<DivideKernel>()}};
  pci::ExpressLink link{"link", {1'000'000'000, 100 * kNs}, recorder};
  gpu::Gpu device{"gpu", {64 * kKiB, 10 * kUs}, kernels, recorder};
  Initiator cpu{"cpu"};
  Ram host{"host"};
  sc_core::sc_signal<bool> interrupt;
  std::uint32_t submitted = 0;
  Bytes key = noise(16, 5);
  Bytes counter = noise(16, 6);
};

TEST_F(Gpu, OneDoorbellRunsUploadAndKernelAndDownloadAcrossRingWrap) {
  host.store(kList, std::array<rc1000_gpu_segment, 2>{{{0x8000, 5000}, {0x4000, 120}}});
  host.store(kList + 0x100, rc1000_gpu_segment{0xC000, 5120});
  drive([&] {
    EXPECT_EQ(get(RC1000_GPU_MEMORY), 64);
    for (unsigned lap = 1; lap <= 3; ++lap) {
      const Bytes data = noise(5120, lap);
      host.store(0x8000, part(data, 0, 5000));
      host.store(0x4000, part(data, 5000, 120));
      submit(
          {copy(RC1000_GPU_COPY_IN, 0, 2), launch(RC1000_GPU_BARRIER, 320),
           copy(RC1000_GPU_COPY_OUT, RC1000_GPU_BARRIER | RC1000_GPU_INTERRUPT, 1, kList + 0x100)});
      await_interrupt();
      EXPECT_EQ(host.slice(0xC000, 5120), openssl_ctr(key, counter, data));
      EXPECT_EQ(get(RC1000_GPU_RETIRED), 3 * lap);
      EXPECT_FALSE(interrupt);
    }
  });
}

TEST_F(Gpu, CustomKernelDeterminesOutputAndDuration) {
  host.store(kList, rc1000_gpu_segment{0x8000, 8});
  host.store(0x8000, Bytes{10, 20, 30, 40, 1, 2, 5, 8});
  drive([&] {
    submit({copy(RC1000_GPU_COPY_IN, 0, 1), divide(4, 0x104),
            copy(RC1000_GPU_COPY_OUT, RC1000_GPU_BARRIER | RC1000_GPU_INTERRUPT, 1)});
    await_interrupt();
    EXPECT_EQ(host.slice(0x8000, 8), (Bytes{10, 10, 6, 5, 1, 2, 5, 8}));
    EXPECT_EQ(get(RC1000_GPU_TIMER_LOW), 4 * kUs);
  });
  EXPECT_THAT(rules(), ElementsAre());
}

TEST_F(Gpu, QueueHaltsOnInvalidCommandOrInvalidRangeOrKernelError) {
  const std::pair<rc1000_gpu_command, unsigned> cases[] = {
      {divide(3, 0), RC1000_GPU_BAD_COMMAND},
      {divide(4, 64 * kKiB - 3), RC1000_GPU_OUT_OF_RANGE},
      {divide(4, UINT64_MAX), RC1000_GPU_OUT_OF_RANGE},
      {divide(4, 64 * kKiB - 4), RC1000_GPU_KERNEL_FAULT}};  // device memory starts as zeros
  drive([&] {
    for (const auto& [command, fault] : cases) {
      submit({command});
      wait_for(kMs);
      EXPECT_EQ(get(RC1000_GPU_FAULT), fault);
      EXPECT_EQ(get(RC1000_GPU_RETIRED), 0);
      reset();
    }
  });
}

TEST_F(Gpu, TimerExcludesLaunchLatency) {
  drive([&] {
    submit({launch(RC1000_GPU_INTERRUPT, 1600)});
    // Fetching the command at 1 byte/ns: a 20-byte request, the link's latency, a reply of 64 bytes
    // plus 20 of overhead, and the latency again.
    const Picoseconds fetch = (20 + 100 + 84 + 100) * kNs;
    EXPECT_EQ(await_interrupt(), fetch + 10 * kUs + 100 * kUs);
    EXPECT_EQ(get(RC1000_GPU_TIMER_LOW), 100 * kUs);
  });
}

TEST_F(Gpu, CopyOverlapsKernelUnlessBarrierIsSet) {
  host.store(kList, rc1000_gpu_segment{0x8000, 16});
  drive([&] {
    submit({launch(0, 1600), copy(RC1000_GPU_COPY_IN, RC1000_GPU_INTERRUPT, 1)});
    EXPECT_LT(await_interrupt(), 2 * kUs);
    EXPECT_EQ(get(RC1000_GPU_RETIRED), 0) << "commands retire in order";
    submit({copy(RC1000_GPU_COPY_IN, RC1000_GPU_BARRIER | RC1000_GPU_INTERRUPT, 1)});
    EXPECT_GT(await_interrupt(), 100 * kUs);
  });
}

TEST_F(Gpu, FaultHaltsQueueUntilReset) {
  host.store(kList, std::array<rc1000_gpu_segment, 2>{{{0, 64 * kKiB}, {0x20000, 16}}});
  rc1000_gpu_command odd_key = launch(0, 1);
  odd_key.key_bytes = 64;
  const std::pair<rc1000_gpu_command, unsigned> cases[] = {
      {{.opcode = 9}, RC1000_GPU_BAD_COMMAND},
      {launch(0x80, 1), RC1000_GPU_BAD_COMMAND},
      {odd_key, RC1000_GPU_BAD_COMMAND},
      {launch(0, 4096), RC1000_GPU_OUT_OF_RANGE},
      {copy(RC1000_GPU_COPY_IN, 0, 1), RC1000_GPU_OUT_OF_RANGE},
      {copy(RC1000_GPU_COPY_OUT, 0, 1, kList + 16), RC1000_GPU_BUS_FAULT}};
  drive([&] {
    for (const auto& [command, fault] : cases) {
      rc1000_gpu_command faulty = command;
      faulty.flags |= RC1000_GPU_INTERRUPT;
      submit({faulty, launch(RC1000_GPU_BARRIER, 1)});
      wait_for(kMs);
      EXPECT_TRUE(interrupt);
      EXPECT_EQ(get(RC1000_GPU_IRQ_PENDING), RC1000_GPU_IRQ_FAULT);
      EXPECT_EQ(get(RC1000_GPU_RETIRED), 0);
      EXPECT_EQ(get(RC1000_GPU_FAULT), fault);
      EXPECT_EQ(get(RC1000_GPU_TIMER_LOW), 0);
      reset();
      EXPECT_EQ(get(RC1000_GPU_FAULT), RC1000_GPU_NO_FAULT);
    }
  });
  EXPECT_THAT(rules(),
              ElementsAre("gpu-fault", "gpu-fault", "gpu-fault", "gpu-fault", "dma-unmapped"));
}

TEST_F(Gpu, OlderCopyIsNotRetiredWhenFailingAfterQueueHalt) {
  host.store(kList, std::array<rc1000_gpu_segment, 2>{{{0, 32 * kKiB}, {0x20000, 16}}});
  drive([&] {
    submit({copy(RC1000_GPU_COPY_IN, 0, 2), launch(0, 0)});
    await_interrupt();
    EXPECT_EQ(get(RC1000_GPU_FAULT), RC1000_GPU_BAD_COMMAND);
    wait_for(kMs);
    EXPECT_EQ(get(RC1000_GPU_RETIRED), 0);
    EXPECT_EQ(get(RC1000_GPU_FAULT), RC1000_GPU_BUS_FAULT);
  });
  EXPECT_THAT(rules(), ElementsAre("gpu-fault", "dma-unmapped"));
}

TEST_F(Gpu, DoorbellReportsRingOverrunAndDisabledBusMastering) {
  drive([&] {
    set(RC1000_GPU_SUBMITTED, 5);
    EXPECT_EQ(get(RC1000_GPU_FAULT), RC1000_GPU_BAD_COMMAND);
    reset();
    cpu.request.transaction.space = pci::Space::kConfig;
    cpu.write(RC1000_PCI_COMMAND, RC1000_PCI_COMMAND_MEMORY, 2);
    cpu.request.transaction.space = pci::Space::kMemory;
    submit({launch(0, 1)});
  });
  EXPECT_THAT(rules(), ElementsAre("gpu-fault", "dma-without-bus-mastering"));
}

TEST_F(Gpu, ResetEndsRunningKernelImmediately) {
  drive([&] {
    submit({launch(RC1000_GPU_INTERRUPT, 4000)});
    wait_for(20 * kUs);
    reset();
    EXPECT_LT(now(), 25 * kUs);
    wait_for(kMs);
    EXPECT_FALSE(interrupt);
  });
  EXPECT_THAT(rules(), ElementsAre());
}

}  // namespace
}  // namespace rc1000::test
