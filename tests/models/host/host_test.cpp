// Tests of the host bridge, host memory and PCI enumeration.
#include "models/host/bridge.h"
#include "models/host/firmware.h"
#include "models/host/memory.h"
#include "models/pci/bus.h"
#include "tests/models/pci/plain_card.h"

namespace rc1000::test {
namespace {

using testing::ElementsAre;

// The bridge, with a plain memory as its downstream target and an initiator for DMA.
class HostBridge : public testing::Test, public Simulation {
 protected:
  HostBridge() {
    bridge.downstream.bind(device.socket);
    dma.socket.bind(bridge.upstream);
  }

  static host::Bridge::Access at(std::uint64_t address) {
    return {pci::Space::kMemory, address, 4, {1, "driver.c", 12}};
  }

  host::Memory memory{1};
  host::Bridge bridge{"bridge", {.latency = kUs, .posted_writes = 2}, memory, recorder};
  Ram device{"device"};
  Initiator dma{"dma"};
};

TEST_F(HostBridge, ReadFlushesPostedWrite) {
  run([&] {
    bridge.write(at(8), 0x11223344);
    EXPECT_EQ(now(), 0);
    EXPECT_TRUE(device.log.empty());
    EXPECT_EQ(bridge.read(at(8)).value, 0x11223344);
    EXPECT_EQ(now(), 2 * kUs);
  });
}

TEST_F(HostBridge, CpuStallsWhenWriteQueueIsFull) {
  run([&] {
    for (unsigned i = 0; i < 3; ++i) bridge.write(at(4 * i), i);
    EXPECT_EQ(now(), kUs);
  });
}

TEST_F(HostBridge, ConfigurationWriteIsNotPosted) {
  run([&] { bridge.write({pci::Space::kConfig, 4, 2, {}}, 6); });
  EXPECT_EQ(device.log.size(), 1);
}

TEST_F(HostBridge, AbortedPostedWriteIsReportedWithCallSite) {
  run([&] {
    bridge.write(at(0x900000), 1);
    wait_for(2 * kUs);
  });
  ASSERT_THAT(rules(), ElementsAre("write-aborted"));
  EXPECT_EQ(recorder.diagnostics()[0].cause.line, 12);
}

TEST_F(HostBridge, MappedBufferIsScatteredAndAccessibleUntilUnmapped) {
  Bytes buffer = noise(3 * 4096 + 5);
  const auto segments = memory.map(buffer, true);
  ASSERT_EQ(segments.size(), 4);
  run([&] {
    for (std::size_t i = 0; i < 4; ++i) {
      const auto [address, bytes] = segments[i];
      EXPECT_EQ(dma.read_bytes(address, bytes), part(buffer, 4096 * i, i < 3 ? 4096 : 5));
      dma.read_bytes(address, bytes + 1);
      EXPECT_EQ(dma.response(), tlm::TLM_ADDRESS_ERROR_RESPONSE) << "ran on into another page";
    }
    dma.write(segments[1].bus_address + 1, 0x77, 1);
    EXPECT_EQ(buffer[4097], 0x77);
    memory.unmap(segments);
    EXPECT_EQ(dma.write(segments[1].bus_address, 0), tlm::TLM_ADDRESS_ERROR_RESPONSE);
  });
}

TEST_F(HostBridge, DeviceCannotWriteToReadOnlyMapping) {
  Bytes buffer(16);
  const auto segments = memory.map(buffer, false);
  run([&] { EXPECT_EQ(dma.write(segments[0].bus_address, 1), tlm::TLM_GENERIC_ERROR_RESPONSE); });
  EXPECT_EQ(buffer, Bytes(16));
}

TEST_F(HostBridge, CoherentMemoryIsContiguousAndReusesAddressesOnlyWhenExhausted) {
  const auto first = memory.allocate(10000);
  const auto second = memory.allocate(100);
  run([&] { dma.write_bytes(first.bus_address, noise(10000)); });
  EXPECT_EQ(Bytes(first.data, first.data + 10000), noise(10000));
  EXPECT_GT(second.bus_address, first.bus_address + 3 * 4096);
  EXPECT_TRUE(memory.free(first.data));
  EXPECT_FALSE(memory.free(first.data));
  EXPECT_GT(memory.allocate(5000).bus_address, second.bus_address);
  // Coherent memory has 1008 MiB. With their guard pages, the three allocations above used 4, 2 and
  // 3 pages. This one takes the rest, except for its own guard page and one more page.
  memory.allocate(1008 * kMiB - (4 + 2 + 3 + 1 + 1) * 4096);
  EXPECT_EQ(memory.allocate(5000).bus_address, first.bus_address);
  EXPECT_THROW(memory.allocate(SIZE_MAX), std::bad_alloc);
}

TEST(Firmware, FindsFunctionsAndAssignsAlignedWindowsAndInterruptAndLatencyTimer) {
  Simulation simulation;
  host::Memory memory(1);
  host::Bridge bridge("bridge", {}, memory, simulation.recorder);
  pci::Bus bus("bus", {33'000'000}, simulation.recorder);
  PlainCard first("first", simulation.recorder);
  PlainCard second("second", simulation.recorder);
  bus.attach_host(bridge.downstream, bridge.upstream, {});
  bus.attach(first, 2);
  bus.attach(second, 31);

  std::vector<host::FoundFunction> found;
  simulation.run([&] { found = host::enumerate(bridge, {{0xE0000010, 0x10000}, 8, 48}); });
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0].vendor_id, 0xABCD);
  EXPECT_EQ(found[0].interrupt, 8 + 2);
  EXPECT_EQ(found[0].bars[0].bytes, 0);
  EXPECT_EQ(found[0].bars[1].bytes, 4096);
  EXPECT_EQ(found[0].bars[1].address, 0xE0001000);
  EXPECT_EQ(found[1].bars[1].address, 0xE0002000);
  EXPECT_EQ(second.latency_timer(), 48);
  EXPECT_FALSE(first.decode(0xE0001000)) << "only the driver enables decoding";
}

}  // namespace
}  // namespace rc1000::test
