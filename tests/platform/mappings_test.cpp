// The rules of streaming mappings.
#include <sys/mman.h>

#include "tests/support/card.h"

namespace rc1000::test {
namespace {

using testing::IsEmpty;

struct Mapped : Card {
  Mapped(rc1000_dma_direction direction, const std::string& settings = "", std::size_t bytes = 8192)
      : Card(settings), buffer(noise(bytes)) {
    take_banks(1);
    void* zeros = nullptr;
    std::uint64_t address = 0;
    EXPECT_OK(rc1000_dma_alloc(device, 4096, &zeros, &address));
    EXPECT_OK(start_dma(address, 4096));
    EXPECT_OK(finish());
    std::size_t count = 0;
    EXPECT_OK(rc1000_dma_map(device, buffer.data(), buffer.size(), direction, &mapping));
    EXPECT_OK(rc1000_dma_segments(mapping, &pages, &count));
  }

  rc1000_status finish() const {
    const rc1000_status status = rc1000_irq_wait(device, RC1000_MS);
    if (status == RC1000_OK) acknowledge_dma();
    return status;
  }
  rc1000_status move(std::size_t page, bool to_host = false) const {
    EXPECT_OK(start_dma(pages[page].bus_address, 4096, to_host));
    return finish();
  }

  Bytes buffer;
  rc1000_mapping* mapping = nullptr;
  const rc1000_dma_segment* pages = nullptr;
};

TEST(Mappings, CpuCanRefillOneHalfWhileDeviceReadsOtherHalf) {
  Mapped card(RC1000_DMA_TO_DEVICE);
  for (std::size_t round = 0; round < 6; ++round) {
    const std::size_t other = (round + 1) % 2 * 4096;
    EXPECT_OK(card.start_dma(card.pages[round % 2].bus_address, 4096));
    EXPECT_OK(rc1000_dma_sync_range_for_cpu(card.mapping, other, 4096));
    std::fill_n(&card.buffer[other], 4096, round);
    EXPECT_OK(rc1000_dma_sync_range_for_device(card.mapping, other, 4096));
    EXPECT_OK(card.finish());
  }
  EXPECT_OK(rc1000_dma_unmap(card.mapping));
  EXPECT_THAT(card.rules(), IsEmpty());
}

TEST(Mappings, SyncRangeMayBeUnalignedButMustFitBuffer) {
  Mapped card(RC1000_DMA_BIDIRECTIONAL);
  EXPECT_OK(rc1000_dma_sync_range_for_cpu(card.mapping, 100, 7));
  card.buffer[103] ^= 1;
  EXPECT_OK(card.start_dma(card.pages[0].bus_address, 100));
  EXPECT_OK(card.finish());
  EXPECT_OK(rc1000_dma_sync_range_for_device(card.mapping, 100, 7));
  EXPECT_OK(card.move(0));
  EXPECT_FAILS(rc1000_dma_sync_range_for_cpu(card.mapping, 1, SIZE_MAX), RC1000_E_ARGUMENT,
               "not within");
}

TEST(Mappings, DmaOnCpuOwnedRangeReportsMissingSync) {
  Mapped card(RC1000_DMA_TO_DEVICE);
  EXPECT_OK(rc1000_dma_sync_for_cpu(card.mapping));
  EXPECT_FAILS(card.move(1), RC1000_E_RULE,
               "handed to the CPU, and nothing has handed back [missing-sync");
}

TEST(Mappings, UnreadReceiveBufferCanBeReused) {
  Mapped card(RC1000_DMA_FROM_DEVICE);
  EXPECT_OK(card.move(0, true));
  EXPECT_OK(card.move(0, true));
  EXPECT_OK(rc1000_dma_sync_for_cpu(card.mapping));
  EXPECT_THAT(card.rules(), testing::IsEmpty());
}

TEST(Mappings, CheckerDistinguishesChangesBetweenAndDuringTransfers) {
  {
    Mapped card(RC1000_DMA_TO_DEVICE);
    EXPECT_OK(card.move(1));
    card.buffer[5000] ^= 1;
    EXPECT_FAILS(card.move(1), RC1000_E_RULE, "[missing-sync");
  }
  {
    Mapped card(RC1000_DMA_TO_DEVICE);
    EXPECT_OK(card.move(1));
    card.buffer[5000] ^= 1;
    EXPECT_FAILS(rc1000_dma_unmap(card.mapping), RC1000_E_RULE, "[missing-sync");
  }
  Mapped card(RC1000_DMA_TO_DEVICE);
  EXPECT_OK(card.start_dma(card.pages[1].bus_address, 4096));
  EXPECT_OK(rc1000_delay(card.node(), 30 * RC1000_US));
  card.buffer[4096] ^= 1;  // which the device has read already
  EXPECT_FAILS(card.finish(), RC1000_E_RULE, "bytes 4096 to 4607");
  EXPECT_THAT(card.rules(), testing::ElementsAre("buffer-changed-in-flight"));
}

TEST(Mappings, SyncedChangeIsLegalOnlyBeforeTransfer) {
  for (const rc1000_time head_start : {rc1000_time{0}, 20 * RC1000_US}) {
    Mapped card(RC1000_DMA_TO_DEVICE);
    std::ranges::fill(card.buffer, 1);
    EXPECT_OK(rc1000_dma_sync_for_device(card.mapping));
    EXPECT_OK(card.move(0));

    EXPECT_OK(card.start_dma(card.pages[0].bus_address, 4096));
    EXPECT_OK(rc1000_delay(card.node(), head_start));
    std::ranges::fill(card.buffer, 2);
    EXPECT_OK(rc1000_dma_sync_for_device(card.mapping));
    EXPECT_FAILS(card.finish(), RC1000_E_RULE, "[buffer-changed-in-flight");
  }
}

TEST(Mappings, BufferCanBeMappedTwiceOnlyForReading) {
  Mapped card(RC1000_DMA_TO_DEVICE);
  rc1000_mapping* second = nullptr;
  EXPECT_OK(rc1000_dma_map(card.device, &card.buffer[100], 9, RC1000_DMA_TO_DEVICE, &second));
  EXPECT_FAILS(rc1000_dma_map(card.device, &card.buffer[8191], 1, RC1000_DMA_FROM_DEVICE, &second),
               RC1000_E_RULE, "is mapped already, at " __FILE__);
}

TEST(Mappings, InaccessibleMemoryIsRejected) {
  Card card;
  rc1000_mapping* mapping = nullptr;
  void* block = mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  EXPECT_FAILS(rc1000_dma_map(card.device, block, 4096, RC1000_DMA_TO_DEVICE, &mapping),
               RC1000_E_ARGUMENT, "not all memory of this program");
  mprotect(block, 4096, PROT_READ);
  EXPECT_FAILS(rc1000_dma_map(card.device, block, 4096, RC1000_DMA_FROM_DEVICE, &mapping),
               RC1000_E_ARGUMENT, "is read-only");
  EXPECT_OK(rc1000_dma_map(card.device, block, 4096, RC1000_DMA_TO_DEVICE, &mapping));
  EXPECT_OK(rc1000_dma_unmap(mapping));
  munmap(block, 4096);
}

TEST(Mappings, MissingSyncIsDetectedInLargeBuffer) {
  Mapped card(RC1000_DMA_TO_DEVICE, "", 4 * kMiB);
  card.buffer[3 * kMiB] ^= 1;
  EXPECT_FAILS(card.move(3 * kMiB / 4096), RC1000_E_RULE, "[missing-sync");
}

TEST(Mappings, DmaReadOfFromDeviceMappingReportsDirection) {
  Mapped card(RC1000_DMA_FROM_DEVICE);
  EXPECT_FAILS(card.move(0), RC1000_E_RULE, "as RC1000_DMA_FROM_DEVICE [dma-direction");
}

TEST(Mappings, BounceBufferHidesDownloadUntilSync) {
  Mapped card(RC1000_DMA_BIDIRECTIONAL, "host.bounce_buffers=true");
  const Bytes before = card.buffer;
  EXPECT_OK(card.move(0, true));
  EXPECT_TRUE(card.buffer == before);
  EXPECT_OK(rc1000_dma_sync_for_cpu(card.mapping));
  EXPECT_EQ(part(card.buffer, 0, 4096), Bytes(4096));
  card.buffer[0] = 9;
  EXPECT_OK(rc1000_dma_unmap(card.mapping));
  EXPECT_EQ(card.buffer[0], 9);
}

TEST(Mappings, ShippedDriversWorkWithBounceBuffers) {
  for (const std::string strategy : {"serial", "overlapped"}) {
    Rig rig("host.bounce_buffers=true,driver.strategy=" + strategy);
    for (const Kind kind : {Kind::kFpga, Kind::kGpu}) rig.crypt(kind, noise(70001));
    EXPECT_THAT(rig.rules(), IsEmpty());
  }
}

TEST(Mappings, DmaNeverAccessesMemoryAfterMunmap) {
  Mapped card(RC1000_DMA_TO_DEVICE);
  void* block = mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  std::size_t count = 0;
  ASSERT_OK(rc1000_dma_map(card.device, block, 4096, RC1000_DMA_FROM_DEVICE, &card.mapping));
  ASSERT_OK(rc1000_dma_segments(card.mapping, &card.pages, &count));
  munmap(block, 4096);
  EXPECT_FAILS(card.move(0, true), RC1000_E_RULE, "has freed without unmapping it [dma-after-free");
  EXPECT_FAILS(rc1000_dma_unmap(card.mapping), RC1000_E_RULE, "freed while it is still mapped");
  EXPECT_FAILS(rc1000_dma_map(card.device, block, 4096, RC1000_DMA_TO_DEVICE, &card.mapping),
               RC1000_E_ARGUMENT, "not all memory of this program");
}

TEST(Mappings, DmaAfterFreeCitesAllocationAndFreeDespiteLaterAllocation) {
  Mapped card(RC1000_DMA_TO_DEVICE);
  void* memory = nullptr;
  std::uint64_t stale = 0;
  std::uint64_t fresh = 0;
  const int line = __LINE__ + 1;
  ASSERT_OK(rc1000_dma_alloc(card.device, 64, &memory, &stale));
  ASSERT_OK(rc1000_dma_free(card.device, memory));
  ASSERT_OK(rc1000_dma_alloc(card.device, 64, &memory, &fresh));
  EXPECT_OK(card.start_dma(stale, 64));
  const std::string here = __FILE__ ":";
  EXPECT_FAILS(card.finish(), RC1000_E_RULE,
               here + std::to_string(line) + ", and freed at " + here + std::to_string(line + 1));
}

}  // namespace
}  // namespace rc1000::test
