// Tests of the PLX 9080: its windows, DMA channels, interrupts and reset.
#include "models/board/plx9080.h"

#include <rc1000/card.h>
#include <rc1000/regs/pci.h>
#include <rc1000/regs/plx9080.h>

#include "models/pci/bus.h"
#include "tests/support/simulation.h"

namespace rc1000::test {
namespace {

using testing::ElementsAre;

constexpr std::uint64_t kRegisters = 0xE0000000;
constexpr std::uint64_t kSpace0 = 0xE0800000;
constexpr std::uint32_t kFastLocalBus = PLX9080_DMAMODE_WIDTH | PLX9080_DMAMODE_BURST;
constexpr std::uint32_t kInterrupts =
    PLX9080_DMAMODE_DONE_INTERRUPT | PLX9080_DMAMODE_INTERRUPT_TO_PCI;

// The chip between a PCI bus with host memory, and a plain local memory.
class Plx9080 : public testing::Test, public Simulation {
 protected:
  Plx9080() {
    bus.attach_host(cpu.socket, host.socket, {1});
    bus.attach(plx, 0);
    plx.local.bind(local.socket);
    local_cpu.socket.bind(plx.local_registers);
    plx.interrupt.bind(inta);
    plx.local_interrupt_in.bind(linti);
    plx.local_interrupt_out.bind(linto);
    plx.user_in.bind(user_in);
    plx.user_out.bind(user_out);
    plx.local_reset.bind(local_reset);
  }

  // Assigns the BARs, enables the device, and then runs `driver`.
  void drive(const std::function<void()>& driver) {
    run([&] {
      configure(RC1000_PCI_BAR0, kRegisters);
      configure(RC1000_PCI_BAR2, kSpace0);
      configure(RC1000_PCI_COMMAND, RC1000_PCI_COMMAND_MEMORY | RC1000_PCI_COMMAND_MASTER);
      driver();
    });
  }
  std::uint32_t configure(unsigned offset, std::uint32_t value, unsigned width = 4) {
    cpu.request.transaction.space = pci::Space::kConfig;
    cpu.write(offset, value, width);
    value = cpu.read(offset, width);
    cpu.request.transaction.space = pci::Space::kMemory;
    return value;
  }
  std::uint32_t get(unsigned offset, unsigned width = 4) {
    return cpu.read(kRegisters + offset, width);
  }
  void set(unsigned offset, std::uint32_t value, unsigned width = 4) {
    cpu.write(kRegisters + offset, value, width);
    wait_for(kNs);  // for the outputs to settle
  }

  // Starts a transfer by writing a descriptor's four words to the channel's four registers.
  void start(unsigned channel, std::uint32_t mode, const plx9080_descriptor& block) {
    const unsigned base = channel == 0 ? PLX9080_DMAMODE0 : PLX9080_DMAMODE1;
    unsigned offset = base;
    for (const std::uint32_t word :
         {mode, block.pci_address, block.local_address, block.bytes, block.next}) {
      set(offset, word);
      offset += 4;
    }
    set(PLX9080_DMACSR0 + channel, PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START, 1);
  }
  bool done(unsigned channel) {
    return (get(PLX9080_DMACSR0 + channel, 1) & PLX9080_DMACSR_DONE) != 0;
  }
  void finish(unsigned channel) {
    for (int i = 0; i < 1000 && !done(channel); ++i) wait_for(10 * kUs);
    ASSERT_TRUE(done(channel));
  }
  Picoseconds time_until_interrupt(unsigned channel, std::uint32_t mode, unsigned bytes) {
    set(PLX9080_INTCSR, PLX9080_INTCSR_PCI_ENABLE | PLX9080_INTCSR_DMA0_ENABLE << channel);
    start(channel, mode | kInterrupts, {0, 0, bytes, PLX9080_DMADPR_TO_PCI});
    const Picoseconds began = now();
    sc_core::wait(inta.posedge_event());
    const Picoseconds clocks = (now() - began) / (40 * kNs);
    set(PLX9080_DMACSR0 + channel, PLX9080_DMACSR_CLEAR_INTERRUPT, 1);
    return clocks;
  }

  pci::Bus bus{"bus", {25'000'000}, recorder};
  board::Plx9080 plx{"plx", {25'000'000}, recorder};
  Initiator cpu{"cpu"};
  Initiator local_cpu{"local_cpu"};
  Ram host{"host"};
  Ram local{"local"};
  sc_core::sc_signal<bool> inta, linti, linto, user_in, user_out, local_reset;
};

TEST_F(Plx9080, ResetValuesAndBarSizesMatchBoard) {
  drive([&] {
    // The reset values: device 0x9080 of vendor 0x10B5, and DONE (0x10) in both channels' DMACSR.
    EXPECT_EQ(get(PLX9080_PCIHIDR), 0x908010B5);
    EXPECT_EQ(get(PLX9080_INTCSR), 0x0F010100);
    EXPECT_EQ(get(PLX9080_DMACSR0, 2), 0x1010);
    EXPECT_EQ(configure(RC1000_PCI_VENDOR, 0), 0x908010B5);
    EXPECT_EQ(configure(RC1000_PCI_BAR1, UINT32_MAX), 0);
    const std::uint32_t ranges[] = {get(PLX9080_LAS0RR), get(PLX9080_LAS1RR)};
    EXPECT_THAT(ranges, ElementsAre(-(8 * kMiB) & UINT32_MAX, 0xFFFFF000));
    EXPECT_EQ(configure(RC1000_PCI_BAR2, UINT32_MAX), ranges[0]);
    EXPECT_EQ(configure(RC1000_PCI_BAR3, UINT32_MAX), ranges[1]);
    EXPECT_EQ(configure(RC1000_PCI_BAR0, UINT32_MAX), 0xFFFFFF00);
  });
}

TEST_F(Plx9080, WindowRemapsOntoLocalBusAndAbortsWhenDisabled) {
  drive([&] {
    set(PLX9080_LAS0BA, 0x1000 | PLX9080_LASBA_ENABLE);
    cpu.write(kSpace0 + 4, 0xCAFE);
    EXPECT_EQ(local.slice(0x1004, 2), hex("feca"));
    set(PLX9080_LAS0BA, 0);
    EXPECT_EQ(cpu.read(kSpace0 + 4), UINT32_MAX);
    EXPECT_EQ(cpu.response(), tlm::TLM_GENERIC_ERROR_RESPONSE);
    EXPECT_TRUE(configure(RC1000_PCI_STATUS, 0, 2) & RC1000_PCI_STATUS_SIGNALLED_TARGET_ABORT);
  });
}

TEST_F(Plx9080, EachChannelMovesUnalignedBlockInBothDirections) {
  drive([&] {
    for (unsigned channel = 0; channel < 2; ++channel) {
      const Bytes data = noise(9001, channel + 1);
      host.store(3, data);
      start(channel, kFastLocalBus, {3, 0x102, 9001, 0});
      finish(channel);
      EXPECT_EQ(local.slice(0x102, 9001), data);
      start(channel, kFastLocalBus, {0x8001, 0x102, 9001, PLX9080_DMADPR_TO_PCI});
      finish(channel);
      EXPECT_EQ(host.slice(0x8001, 9001), data);
      EXPECT_EQ(host.bytes[0x8001 + 9001], 0);
    }
  });
}

TEST_F(Plx9080, FifoDepthOrSlowLocalBusLimitsThroughput) {
  drive([&] {
    // A burst takes one clock per word, an address phase and two idle clocks.
    EXPECT_NEAR(time_until_interrupt(0, kFastLocalBus, 8192), 64 * (32 + 3), 2);
    EXPECT_NEAR(time_until_interrupt(1, kFastLocalBus, 8192), 128 * (16 + 3), 2);
    // 16 bits wide, no bursts, one wait state: 2 x 3 clocks for every word, including the last.
    EXPECT_NEAR(time_until_interrupt(0, 1 | 1 << PLX9080_DMAMODE_WAIT_STATES_SHIFT, 8192), 2048 * 6,
                2);
  });
}

TEST_F(Plx9080, ChainGathersBlocksAndCanChangeDirectionAndDescriptorLocation) {
  const Bytes data = noise(300);
  host.store(0x5000, part(data, 0, 100));
  host.store(0x3000, part(data, 100, 200));
  host.store(0x100, plx9080_descriptor{0x5000, 0, 100, 0x200 | PLX9080_DMADPR_IN_PCI});
  host.store(0x200, plx9080_descriptor{0x3000, 100, 200, 0x800});
  local.store(0x800,
              plx9080_descriptor{0x7000, 0, 300, PLX9080_DMADPR_LAST | PLX9080_DMADPR_TO_PCI});
  drive([&] {
    start(1, kFastLocalBus | PLX9080_DMAMODE_CHAIN | PLX9080_DMAMODE_CLEAR_COUNT,
          {0, 0, 0, 0x100 | PLX9080_DMADPR_IN_PCI});
    finish(1);
  });
  EXPECT_EQ(host.slice(0x7000, 300), data);
  EXPECT_EQ(local.slice(0x808, 4), Bytes(4)) << "a local descriptor's count is cleared";
  EXPECT_EQ(host.bytes[0x108], 100);
}

TEST_F(Plx9080, DescriptorRingInterruptsAfterEachMarkedBlockUntilAborted) {
  constexpr std::uint32_t kSelf = 0x100 | PLX9080_DMADPR_IN_PCI;
  host.store(0x100, plx9080_descriptor{0x1000, 0, 4096, kSelf | PLX9080_DMADPR_INTERRUPT});
  drive([&] {
    set(PLX9080_INTCSR, PLX9080_INTCSR_PCI_ENABLE | PLX9080_INTCSR_DMA0_ENABLE);
    start(0, kFastLocalBus | PLX9080_DMAMODE_CHAIN | kInterrupts, {0, 0, 0, kSelf});
    for (int lap = 0; lap < 3; ++lap) {
      sc_core::wait(inta.posedge_event());
      EXPECT_FALSE(done(0));
      set(PLX9080_DMACSR0, PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_CLEAR_INTERRUPT, 1);
      EXPECT_FALSE(inta);
    }
    set(PLX9080_DMACSR0, PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_ABORT, 1);
    wait_for(10 * kUs);
    EXPECT_FALSE(done(0)) << "an abort needs the channel disabled";
    set(PLX9080_DMACSR0, PLX9080_DMACSR_ABORT, 1);
    finish(0);
    EXPECT_GT(get(PLX9080_DMASIZ0), 0);
    EXPECT_EQ(get(PLX9080_DMAPADR0) + get(PLX9080_DMASIZ0), 0x2000);
  });
}

TEST_F(Plx9080, DisabledChannelPausesTransfer) {
  drive([&] {
    start(0, kFastLocalBus, {0, 0, 0x8000, 0});
    set(PLX9080_DMACSR0, 0, 1);
    wait_for(10 * kUs);
    const std::uint32_t left = get(PLX9080_DMASIZ0);
    wait_for(kMs);
    EXPECT_EQ(get(PLX9080_DMASIZ0), left);
    EXPECT_FALSE(done(0));
    set(PLX9080_DMACSR0, PLX9080_DMACSR_ENABLE, 1);
    finish(0);
  });
}

TEST_F(Plx9080, ChannelsAlternateUnlessPriorityIsSet) {
  drive([&] {
    configure(RC1000_PCI_LATENCY_TIMER, 64, 1);  // so that polling cuts no burst short
    const auto left_on_0_when_1_is_done = [&](std::uint32_t priority) {
      set(PLX9080_MARBR_ALIAS, priority << PLX9080_MARBR_PRIORITY_SHIFT);
      start(0, kFastLocalBus, {0, 0, 0xC000, 0});
      start(1, kFastLocalBus, {0, 0, 0x4000, 0});
      finish(1);
      const std::uint32_t left = get(PLX9080_DMASIZ0);
      finish(0);
      return left;
    };
    // Channel 0 completes a few bursts while channel 1 is set up and polled. Channel 0's bursts are
    // twice as long.
    EXPECT_NEAR(left_on_0_when_1_is_done(0), 0xC000 - 2 * 0x4000, 0x800);
    EXPECT_EQ(left_on_0_when_1_is_done(1), 0);
    EXPECT_NEAR(left_on_0_when_1_is_done(2), 0xC000, 0x800);
  });
}

TEST_F(Plx9080, FixedLocalAddressReceivesEveryWord) {
  host.store(0, hex("111111112222222233333333"));
  drive([&] {
    start(0, kFastLocalBus | PLX9080_DMAMODE_FIXED_LOCAL, {0, 0x40, 12, 0});
    finish(0);
  });
  EXPECT_EQ(local.log.size(), 3);
  EXPECT_EQ(local.slice(0x40, 8), hex("3333333300000000"));
}

TEST_F(Plx9080, FixedAddressOnEightBitBusReceivesEveryByte) {
  host.store(0, hex("010203"));
  drive([&] {
    start(0, PLX9080_DMAMODE_FIXED_LOCAL, {0, 0x40, 3, 0});
    finish(0);
  });
  EXPECT_EQ(local.log.size(), 3);
  EXPECT_EQ(local.slice(0x40, 4), hex("03000000"));
}

TEST_F(Plx9080, DmaInterruptIsLevelSensitiveAndNeedsAllThreeEnables) {
  drive([&] {
    start(0, kFastLocalBus | kInterrupts, {0, 0, 4, 0});
    finish(0);
    EXPECT_TRUE(get(PLX9080_INTCSR) & PLX9080_INTCSR_DMA0);
    EXPECT_FALSE(inta);
    set(PLX9080_INTCSR, PLX9080_INTCSR_DMA0_ENABLE | PLX9080_INTCSR_LOCAL_ENABLE);
    EXPECT_FALSE(inta);
    set(PLX9080_INTCSR, get(PLX9080_INTCSR) | PLX9080_INTCSR_PCI_ENABLE);
    EXPECT_TRUE(inta);
    set(PLX9080_DMAMODE0, 0);
    EXPECT_FALSE(inta);
    EXPECT_TRUE(linto);
    set(PLX9080_DMACSR0, PLX9080_DMACSR_CLEAR_INTERRUPT, 1);
    EXPECT_FALSE(linto);
  });
}

TEST_F(Plx9080, UnmappedAddressStopsChannelAndIntcsrIdentifiesChannel) {
  drive([&] {
    set(PLX9080_INTCSR, PLX9080_INTCSR_PCI_ENABLE | PLX9080_INTCSR_PCI_ABORT_ENABLE);
    start(1, kFastLocalBus, {0xF000, 0, 0x2000, 0});
    finish(1);
    EXPECT_EQ(get(PLX9080_DMAPADR1), 0x10000);
    EXPECT_TRUE(inta);
    EXPECT_EQ(get(PLX9080_INTCSR) & (PLX9080_INTCSR_NOT_DMA0 | PLX9080_INTCSR_NOT_DMA1),
              PLX9080_INTCSR_NOT_DMA0);
    configure(RC1000_PCI_STATUS, RC1000_PCI_STATUS_RECEIVED_MASTER_ABORT, 2);
    EXPECT_FALSE(inta);
    EXPECT_EQ(get(PLX9080_INTCSR) >> 24, 0b1011);  // these bits persist until the next abort
    start(0, kFastLocalBus, {0x10000, 0, 4, 0});
    finish(0);
    EXPECT_EQ(get(PLX9080_INTCSR) >> 24, 0b1101);
  });
  EXPECT_THAT(rules(), ElementsAre("dma-unmapped", "dma-unmapped"));
}

TEST_F(Plx9080, DmaWaitsForBusMastering) {
  drive([&] {
    configure(RC1000_PCI_COMMAND, RC1000_PCI_COMMAND_MEMORY);
    start(0, kFastLocalBus, {0, 0, 64, 0});
    wait_for(kMs);
    EXPECT_TRUE(host.log.empty());
    configure(RC1000_PCI_COMMAND, RC1000_PCI_COMMAND_MEMORY | RC1000_PCI_COMMAND_MASTER);
    finish(0);
  });
  EXPECT_THAT(rules(), ElementsAre("dma-without-bus-mastering"));
}

TEST_F(Plx9080, DoorbellIsSetAndClearedFromOppositeSides) {
  drive([&] {
    set(PLX9080_INTCSR, get(PLX9080_INTCSR) | PLX9080_INTCSR_PCI_DOORBELL_ENABLE |
                            PLX9080_INTCSR_LOCAL_DOORBELL_ENABLE);
    // On the local bus, each register is 0x80 above its PCI offset.
    local_cpu.write(0x80 + PLX9080_L2PDBELL, 0b101);
    set(PLX9080_L2PDBELL, 0b001);
    EXPECT_EQ(get(PLX9080_L2PDBELL), 0b100);
    EXPECT_TRUE(inta);
    set(PLX9080_L2PDBELL, 0b100);
    EXPECT_FALSE(inta);

    set(PLX9080_P2LDBELL, 0b10);
    set(PLX9080_P2LDBELL, 0b01);
    EXPECT_TRUE(linto);
    EXPECT_EQ(local_cpu.read(0x80 + PLX9080_P2LDBELL), 0b11);
    local_cpu.write(0x80 + PLX9080_P2LDBELL, 0b11);
    wait_for(kNs);
    EXPECT_FALSE(linto);
  });
}

TEST_F(Plx9080, MailboxInterruptsLocalSideUntilRead) {
  drive([&] {
    set(PLX9080_INTCSR, PLX9080_INTCSR_LOCAL_ENABLE | PLX9080_INTCSR_MAILBOX_ENABLE);
    set(PLX9080_MBOX1_ALIAS, 42);
    EXPECT_EQ(get(PLX9080_MBOX1), 42);
    EXPECT_EQ(field_of(get(PLX9080_INTCSR), PLX9080_INTCSR_MAILBOX), 0b10);
    EXPECT_TRUE(linto);
    EXPECT_EQ(local_cpu.read(0x80 + PLX9080_MBOX1), 42);
    wait_for(kNs);
    EXPECT_FALSE(linto);
  });
}

TEST_F(Plx9080, ForwardsLocalInterruptAndUserPins) {
  drive([&] {
    linti = true;
    user_in = true;
    set(PLX9080_CNTRL, 0);
    EXPECT_FALSE(inta);
    EXPECT_FALSE(user_out);
    EXPECT_TRUE(get(PLX9080_CNTRL) & PLX9080_CNTRL_USER_IN);
    set(PLX9080_INTCSR, PLX9080_INTCSR_PCI_ENABLE | PLX9080_INTCSR_LOCAL_INPUT_ENABLE);
    EXPECT_TRUE(inta);
  });
}

TEST_F(Plx9080, EepromReloadRestoresLocalConfiguration) {
  drive([&] {
    set(PLX9080_LAS0BA, 0x200000);
    set(PLX9080_MBOX2, 7);
    set(PLX9080_CNTRL, get(PLX9080_CNTRL) | PLX9080_CNTRL_RELOAD);
    EXPECT_EQ(get(PLX9080_LAS0BA), PLX9080_LASBA_ENABLE);
    EXPECT_EQ(get(PLX9080_MBOX2), 7);
  });
}

TEST_F(Plx9080, DebugWriteSizesBarAndRaisesInterrupt) {
  drive([&] {
    const auto poke = [](tlm::tlm_fw_transport_if<>& target, unsigned offset, unsigned value) {
      Payload payload;
      payload.prepare(tlm::TLM_WRITE_COMMAND, offset, &value, sizeof value);
      EXPECT_EQ(target.transport_dbg(payload), sizeof value);
      wait_for(kNs);
    };
    linti = true;
    wait_for(kNs);
    poke(plx.bars[0]->get_base_interface(), PLX9080_INTCSR,
         PLX9080_INTCSR_PCI_ENABLE | PLX9080_INTCSR_LOCAL_INPUT_ENABLE);
    EXPECT_TRUE(inta);
    poke(plx.config.get_base_interface(), RC1000_PCI_BAR2, UINT32_MAX);
    EXPECT_EQ(plx.peek({}, RC1000_PCI_BAR2, 4), 0xFF800000);
  });
}

TEST_F(Plx9080, SoftwareResetStopsDmaAndKeepsRuntimeRegisters) {
  drive([&] {
    set(PLX9080_MBOX0, 7);
    set(PLX9080_P2LDBELL, 2);
    set(PLX9080_INTCSR, PLX9080_INTCSR_DMA1_ENABLE);
    start(0, kFastLocalBus, {0, 0, 0x8000, 0});
    set(PLX9080_CNTRL, PLX9080_CNTRL_SOFTWARE_RESET);
    EXPECT_TRUE(local_reset);
    set(PLX9080_CNTRL, 0);
    EXPECT_FALSE(local_reset);
    wait_for(kMs);
    EXPECT_EQ(get(PLX9080_P2LDBELL), 2);
    EXPECT_NE(get(PLX9080_INTCSR) & PLX9080_INTCSR_DMA1_ENABLE, 0);
    EXPECT_TRUE(done(0));
    EXPECT_EQ(get(PLX9080_DMAPADR0), 0);
    EXPECT_EQ(get(PLX9080_MBOX0), 7);
    EXPECT_LT(local.log.size(), 3);
  });
}

}  // namespace
}  // namespace rc1000::test
