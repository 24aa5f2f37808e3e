// Tests of the PCI bus: burst timing, retries, aborts, arbitration and merged bursts.
#include "models/pci/bus.h"

#include "tests/models/pci/plain_card.h"

namespace rc1000::test {
namespace {

using testing::ElementsAre;

constexpr Picoseconds kClock = 40 * kNs;  // 25 MHz, for round numbers
constexpr std::uint64_t kBar = 0xE0000000;

// A host, its memory, and two cards in slots 1 and 2.
struct Board : Simulation {
  explicit Board(const pci::TargetTiming& memory_timing = {1}, bool merge = true)
      : bus("bus", {25'000'000, merge}, recorder) {
    bus.attach_host(cpu.socket, memory.socket, memory_timing);
    bus.attach(first, 1);
    bus.attach(second, 2);
  }

  std::uint32_t config(unsigned slot, unsigned offset, std::optional<std::uint32_t> value = {},
                       unsigned width = 4) {
    cpu.request.transaction.space = pci::Space::kConfig;
    if (value) cpu.write(pci::config_address(slot, offset), *value, width);
    const std::uint32_t result = cpu.read(pci::config_address(slot, offset), width);
    cpu.request.transaction.space = pci::Space::kMemory;
    return result;
  }
  void enable_first() {
    config(1, RC1000_PCI_BAR1, kBar);
    config(1, RC1000_PCI_COMMAND, RC1000_PCI_COMMAND_MEMORY, 2);
  }

  // The clocks from the end of one transfer by `first` to the end of the next, back to back.
  Picoseconds period(tlm::tlm_command command, unsigned words) {
    Bytes data(4 * words);
    Picoseconds clocks = 0;
    run([&] {
      first.transfer(command, 0, data);
      const Picoseconds start = now();
      first.transfer(command, 0, data);
      clocks = (now() - start) / kClock;
    });
    return clocks;
  }

  pci::Bus bus;
  Initiator cpu{"cpu"};
  Ram memory{"memory"};
  PlainCard first{"first", recorder};
  PlainCard second{"second", recorder};
};

TEST(PciBus, WriteBurstAddsAddressPhaseAndIdleClock) {
  EXPECT_EQ(Board().period(tlm::TLM_WRITE_COMMAND, 32), 32 + 2);
}

TEST(PciBus, ReadAddsTurnaroundClock) {
  EXPECT_EQ(Board().period(tlm::TLM_READ_COMMAND, 32), 32 + 3);
}

TEST(PciBus, SlowDecodeAndLatencyAndWaitStatesAddClocks) {
  Board board({.devsel_clocks = 3, .write_latency = 4 * kClock + 1, .wait_states = 2});
  // Decode, the latency rounded up, 7 more words of 3 clocks, and the address phase and idle clock.
  EXPECT_EQ(board.period(tlm::TLM_WRITE_COMMAND, 8), 3 + 5 + 7 * 3 + 2);
}

TEST(PciBus, MasterResumesAfterTargetDisconnectsAtBoundary) {
  Board board({.devsel_clocks = 1, .disconnect_bytes = 32}, false);
  Bytes data = noise(70);
  board.run([&] { board.first.transfer(tlm::TLM_WRITE_COMMAND, 21, data); });
  ASSERT_EQ(board.memory.log.size(), 3);
  EXPECT_EQ(board.memory.log[0].bytes, 11);
  EXPECT_EQ(board.memory.log[1].bytes, 32);
  EXPECT_EQ(board.memory.log[1].time - board.memory.log[0].time, (8 + 2) * kClock);
  EXPECT_EQ(board.memory.slice(21, 70), data);
}

TEST(PciBus, MasterFifoAndIdleClocksLimitBursts) {
  Board board;
  board.first.request.transaction.pacing = {.burst_bytes = 64, .idle_clocks = 2};
  EXPECT_EQ(board.period(tlm::TLM_WRITE_COMMAND, 64), 4 * (16 + 1 + 2));
}

TEST(PciBus, SlowSecondaryBusOfMasterLimitsThroughput) {
  Board board;
  board.first.request.transaction.pacing = {.burst_bytes = 64, .word_time = 3 * kClock};
  EXPECT_EQ(board.period(tlm::TLM_WRITE_COMMAND, 64), 64 * 3);
}

TEST(PciBus, TargetSlowerThan16ClocksRetriesUntilReady) {
  Board board({.devsel_clocks = 1, .read_latency = 40 * kClock});
  // Attempts come every 4 clocks. The data is ready 42 clocks after the first attempt, in time for
  // the eleventh attempt, which takes 4 more clocks.
  EXPECT_EQ(board.period(tlm::TLM_READ_COMMAND, 1), 44);
  EXPECT_EQ(board.bus.counters().retries, 2 * 10);
}

TEST(PciBus, MasterStopsAtRetryLimit) {
  Board board({.read_latency = kMs});
  board.first.request.transaction.retry_limit = 256;
  Bytes data(4);
  board.run([&] { board.first.transfer(tlm::TLM_READ_COMMAND, 0, data); });
  EXPECT_TRUE(board.first.request.transaction.retried_out);
  EXPECT_EQ(board.bus.counters().retries, 256);
}

TEST(PciBus, UnclaimedAddressCausesMasterAbortAndReadsAllOnes) {
  Board board;
  board.run([&] {
    EXPECT_EQ(board.cpu.read(kBar), UINT32_MAX);
    EXPECT_EQ(board.cpu.response(), tlm::TLM_ADDRESS_ERROR_RESPONSE);
    // One clock to the address phase, and five more until the master aborts.
    EXPECT_EQ(now(), (1 + 5) * kClock);
    EXPECT_EQ(board.config(3, RC1000_PCI_VENDOR), UINT32_MAX);
  });
}

TEST(PciBus, StatusRegisterOfMasterShowsAbortsUntilCleared) {
  Board board;
  Bytes data(8);
  board.run([&] {
    EXPECT_EQ(board.first.transfer(tlm::TLM_READ_COMMAND, 0x100000, data), 0);
    board.memory.rejects = true;
    board.second.transfer(tlm::TLM_WRITE_COMMAND, 0, data);
    constexpr std::uint32_t kFlags = ~RC1000_PCI_STATUS_DEVSEL;
    EXPECT_EQ(board.config(1, RC1000_PCI_STATUS, {}, 2) & kFlags,
              RC1000_PCI_STATUS_RECEIVED_MASTER_ABORT);
    EXPECT_EQ(board.config(2, RC1000_PCI_STATUS, {}, 2) & kFlags,
              RC1000_PCI_STATUS_RECEIVED_TARGET_ABORT);
    EXPECT_EQ(board.config(2, RC1000_PCI_STATUS, 0xFFFF, 2) & kFlags, 0);
  });
}

TEST(PciBus, LatencyTimerEndsBurstOnlyWhenAnotherMasterWaits) {
  Board board;
  Bytes data(400);
  const auto burst_with_competitor_after = [&](Picoseconds clocks) {
    board.memory.log.clear();
    board.run([&] { board.first.transfer(tlm::TLM_WRITE_COMMAND, 0, data); },
              [&] {
                wait_for(clocks * kClock);
                board.second.transfer(tlm::TLM_WRITE_COMMAND, 0x1000, std::span(data).first(4));
              });
    return board.memory.log.front().bytes / 4;
  };
  board.run([&] { board.config(1, RC1000_PCI_LATENCY_TIMER, 20, 1); });
  // The address phase comes 2 clocks later. The burst continues for one data phase after the
  // timer's end or the edge that samples the other master's request, whichever is later.
  EXPECT_EQ(burst_with_competitor_after(5), 20 + 1);
  EXPECT_EQ(burst_with_competitor_after(50), 51 - 2 + 1);
  EXPECT_EQ(burst_with_competitor_after(500), 100);
}

TEST(PciBus, CompetingMastersAlternate) {
  Board board({.devsel_clocks = 1, .disconnect_bytes = 4});
  Bytes data(12);
  board.run([&] { board.second.transfer(tlm::TLM_WRITE_COMMAND, 0x200, data); },
            [&] { board.first.transfer(tlm::TLM_WRITE_COMMAND, 0x100, data); });
  std::vector<std::uint64_t> order(board.memory.log.size());
  std::ranges::transform(board.memory.log, order.begin(), &Ram::Access::address);
  EXPECT_THAT(order, ElementsAre(0x100, 0x200, 0x104, 0x204, 0x108, 0x208));
  // Arbitration is hidden, so a change of master costs no clock.
  EXPECT_EQ(board.memory.log[1].time - board.memory.log[0].time, 3 * kClock);
}

TEST(PciBus, BarReportsSizeAndDecodesOnlyWhenEnabled) {
  Board board;
  board.run([&] {
    EXPECT_EQ(board.config(1, RC1000_PCI_VENDOR), 0x1234ABCD);
    EXPECT_EQ(board.config(1, RC1000_PCI_BAR0, UINT32_MAX), 0);
    EXPECT_EQ(board.config(1, RC1000_PCI_BAR1, UINT32_MAX), 0xFFFFF000);
    board.config(1, RC1000_PCI_BAR1, kBar);
    EXPECT_EQ(board.cpu.write(kBar + 8, 0x55), tlm::TLM_ADDRESS_ERROR_RESPONSE);
    board.enable_first();
    EXPECT_EQ(board.cpu.write(kBar + 8, 0x55), tlm::TLM_OK_RESPONSE);
    EXPECT_EQ(board.first.memory[8], 0x55);
    EXPECT_EQ(board.cpu.peek(kBar + 8), 0x55);
  });
}

TEST(PciBus, ByteEnablesArePreservedAcrossDisconnect) {
  Board board({.disconnect_bytes = 4});
  Bytes data(9, 0xAA);
  Bytes enables = {TLM_BYTE_ENABLED, TLM_BYTE_DISABLED, TLM_BYTE_DISABLED};
  board.run([&] {
    board.first.request.prepare(tlm::TLM_WRITE_COMMAND, 0, data.data(), data.size());
    board.first.request.set_byte_enable_ptr(enables.data());
    board.first.request.set_byte_enable_length(3);
    board.first.master(board.first.request);
  });
  EXPECT_EQ(board.memory.slice(0, 9), hex("aa0000aa0000aa0000"));
}

// All that can be observed while two cards and the CPU use the bus at random.
struct Observed {
  std::vector<std::uint64_t> events;
  pci::Bus::Counters counters;
};

Observed observe_traffic(unsigned seed, bool merge) {
  std::minstd_rand random(seed);
  Board board({.devsel_clocks = 1 + unsigned(random() % 3),
               .read_latency = random() % 500 * kNs,
               .write_latency = random() % 500 * kNs,
               .wait_states = unsigned(random() % 2),
               .disconnect_bytes = 16U << random() % 5},
              merge);
  board.first.request.transaction.pacing = {128, 2, random() % 100 * kNs};
  std::array<std::vector<std::uint64_t>, 4> seen;
  const auto stream = [&](PlainCard& card, unsigned who) {
    std::minstd_rand own(seed + who + 1);
    for (int i = 0; i < 6; ++i) {
      wait_for(own() % 300 * kUs);
      Bytes data = noise(1 + own() % 9000, own());
      const auto command = own() % 3 == 0 ? tlm::TLM_READ_COMMAND : tlm::TLM_WRITE_COMMAND;
      card.transfer(command, own() % 999, data);
      seen[who].insert(seen[who].end(), {now(), sum_of(data)});
    }
  };
  board.run([&] { stream(board.first, 0); }, [&] { stream(board.second, 1); },
            [&] {
              std::minstd_rand own(seed);
              for (int i = 0; i < 20; ++i) {
                board.config(1, RC1000_PCI_LATENCY_TIMER, own() % 40, 1);
                seen[2].push_back(now());
                wait_for(own() % 2 == 0 ? own() % 3000 * kClock : own() % (100 * kUs));
              }
            },
            [&] {
              // A CPU sees its own memory without the bus.
              for (int i = 0; i < 40; ++i) {
                wait_for(50 * kUs + 1);
                const Bytes& bytes = board.memory.bytes;
                seen[3].push_back(sum_of(bytes));
              }
            });
  Observed observed{{}, board.bus.counters()};
  for (const auto& list : seen)
    observed.events.insert(observed.events.end(), list.begin(), list.end());
  return observed;
}

TEST(PciBus, MergingBurstsPreservesTimesAndData) {
  std::uint64_t tenures_saved = 0;
  for (unsigned seed = 1; seed <= 150; ++seed) {
    const Observed merged = observe_traffic(seed * 7919, true);
    const Observed plain = observe_traffic(seed * 7919, false);
    ASSERT_EQ(merged.events, plain.events) << "seed " << seed;
    ASSERT_EQ(merged.counters.bursts, plain.counters.bursts) << "seed " << seed;
    tenures_saved += plain.counters.tenures - merged.counters.tenures;
  }
  EXPECT_GT(tenures_saved, 10000);
}

// A user's interconnect that translates the address and then returns an address error.
struct TranslatingBus : sc_core::sc_module {
  explicit TranslatingBus(const sc_core::sc_module_name& name) : sc_module(name) {
    target.register_b_transport(this, &TranslatingBus::transport);
  }
  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    payload.set_address(payload.get_address() % 0x1000);
    payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  }

  tlm_utils::simple_target_socket<TranslatingBus> target{"target"};
};

TEST(PciFunction, AbortMessageCitesUntranslatedAddress) {
  Simulation simulation;
  PlainCard card("card", simulation.recorder);
  TranslatingBus bus("bus");
  Initiator config("config");
  Initiator bar("bar");
  card.dma.bind(bus.target);
  config.socket.bind(card.config);
  bar.socket.bind(*card.bars[1]);
  simulation.run([&] {
    Bytes data(4);
    card.transfer(tlm::TLM_READ_COMMAND, 0x80000010, data);
    card.flag_abort(card.request, "the card");
  });
  EXPECT_THAT(simulation.recorder.diagnostics().at(0).message, testing::HasSubstr("0x80000010"));
}

}  // namespace
}  // namespace rc1000::test
