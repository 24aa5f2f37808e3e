// The FPGA with the TLM shell, at its pins.
#include "models/fpga/fpga.h"

#include "tests/models/fpga/flip_flop_lane.h"
#include "tests/support/simulation.h"

namespace rc1000::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::uint8_t error(unsigned code) {
  return RC1000_SHELL_ERROR | code;
}

// One FPGA, with a plain memory for each bank and the test in the board's place.
struct Socket : sc_core::sc_module {
  Socket(const sc_core::sc_module_name& name, Recorder& recorder, bool shortcuts = true,
         Hertz memory_hz = 33'000'000, Hertz core_hz = 70'000'000)
      : sc_module(name),
        fpga("fpga", {kUs, shortcuts}, recorder),
        memory_clock("mclk", memory_hz),
        core_clock("vclk", core_hz) {
    fpga.memory_clock.bind(memory_clock);
    fpga.core_clock.bind(core_clock);
    fpga.reset.bind(reset);
    fpga.configured.bind(configured);
    fpga.bank_request.bind(request);
    fpga.bank_grant.bind(grant);
    fpga.control.bind(control);
    fpga.status.bind(status);
    fpga.gpo.bind(gpo);
    fpga.gpi.bind(busy);
    for (unsigned bank = 0; bank < 4; ++bank) {
      fpga.banks[bank].bind(banks[bank].socket);
      banks[bank].bytes = noise(0x10000, bank + 1);
    }
  }

  void load(const std::string& file = RC1000_AES_DESIGN) {
    fpga.configure(fpga::load_design(file));
  }
  void send(const Bytes& bytes) {
    for (const std::uint8_t byte : bytes) control.put(byte);
  }
  Bytes receive(std::size_t count = 1) {
    Bytes bytes(count);
    for (std::uint8_t& byte : bytes) byte = status.get();
    return bytes;
  }
  std::uint8_t answer_to(const Bytes& command) {
    send(command);
    return status.get();
  }
  void send_key() {
    send({std::uint8_t(RC1000_SHELL_LOAD_KEY + key.size() / 8 - 2)});
    send(key);
  }
  void arm(unsigned lane, std::uint32_t blocks) {
    send({std::uint8_t(RC1000_SHELL_ARM + lane)});
    send(counter);
    send({std::uint8_t(blocks), std::uint8_t(blocks >> 8), std::uint8_t(blocks >> 16)});
  }
  void start(unsigned lanes) { send({std::uint8_t(RC1000_SHELL_START + lanes)}); }
  void prepare(std::uint32_t blocks) {
    load();
    grant = 0xF;
    send_key();
    arm(0, blocks);
  }
  std::vector<std::uint64_t> timers() {
    EXPECT_EQ(answer_to({RC1000_SHELL_READ_TIMERS}), RC1000_SHELL_READ_TIMERS);
    std::vector<std::uint64_t> values(RC1000_SHELL_TIMERS);
    for (std::uint64_t& value : values) std::memcpy(&value, receive(6).data(), 6);
    return values;
  }
  // The bank as it should be after its first blocks have been encrypted.
  Bytes expected(unsigned bank, std::size_t blocks) const {
    Bytes bytes = noise(0x10000, bank + 1);
    std::ranges::copy(openssl_ctr(key, counter, part(bytes, 0, 16 * blocks)), bytes.begin());
    return bytes;
  }

  fpga::Fpga fpga;
  sc_core::sc_vector<Ram> banks{"banks", 4};
  tlm::tlm_fifo<std::uint8_t> control{"control", 1};
  tlm::tlm_fifo<std::uint8_t> status{"status", 1};
  sc_core::sc_signal<Hertz> memory_clock, core_clock;
  sc_core::sc_signal<bool> reset, configured, gpo, busy;
  sc_core::sc_signal<unsigned> request, grant;
  Bytes key = noise(16, 11);
  Bytes counter = noise(16, 12);
};

class Fpga : public testing::Test, public Simulation {
 protected:
  Socket socket{"socket", recorder};
};

TEST_F(Fpga, IsDeafUntilItIsConfiguredAndThenIdentifiesItsDesign) {
  run([&] {
    socket.send({RC1000_SHELL_IDENTIFY});
    wait_for(kMs);
    EXPECT_FALSE(socket.configured);
    socket.load();
    EXPECT_EQ(now(), kMs + kUs);
    EXPECT_THAT(socket.receive(5),
                ElementsAre(RC1000_SHELL_IDENTIFY, 1, RC1000_CIPHER_AES, 4, 0b111));
    EXPECT_TRUE(socket.configured);
  });
}

TEST_F(Fpga, ALaneWaitsForItsBankWhileOthersRunAndTheTimersCountOnlyWork) {
  run([&] {
    socket.prepare(1000);
    socket.arm(2, 500);
    socket.grant = 0b0001;
    socket.start(0b0101);
    EXPECT_EQ(socket.status.get(), RC1000_SHELL_DONE + 0b0001);
    EXPECT_EQ(socket.request, 0b0100);
    EXPECT_TRUE(socket.banks[2].log.empty());
    wait_for(kMs);
    socket.grant = 0b0100;
    EXPECT_EQ(socket.status.get(), RC1000_SHELL_DONE + 0b0100);
    EXPECT_EQ(socket.request, 0);

    // 33 core clocks a block, and a fetch, a write-back and two crossings that do not overlap.
    const auto timers = socket.timers();
    EXPECT_NEAR(timers[1], 1000 * 33 * 33 / 70.0 + 12, 2);
    EXPECT_NEAR(timers[3], 500 * 33 * 33 / 70.0 + 12, 2);
    EXPECT_THAT(timers, ElementsAre(timers[1] + timers[3], timers[1], 0, timers[3], 0));
  });
  EXPECT_EQ(socket.banks[0].bytes, socket.expected(0, 1000));
  EXPECT_EQ(socket.banks[2].bytes, socket.expected(2, 500));
  EXPECT_TRUE(rules().empty());
}

TEST_F(Fpga, BackPressureStopsTheFetchMoverAFifoAhead) {
  run([&] {
    socket.core_clock = 400'000;
    socket.prepare(100);
    socket.send({RC1000_SHELL_FIFO_DEPTH, 16});
    wait_for(kMs);
    socket.start(1);
    wait_for(50 * kUs);  // less than one block's time
    socket.timers();     // makes the FPGA catch up
    EXPECT_EQ(socket.banks[0].log.size(), 16 + 1) << "the FIFO, and one block in the core";
  });
}

TEST_F(Fpga, RefusesEachBadCommandWithItsCodeAndCarriesOn) {
  run([&] {
    socket.load();
    EXPECT_EQ(socket.answer_to({0x77}), error(RC1000_SHELL_UNKNOWN_COMMAND));
    EXPECT_EQ(socket.answer_to({RC1000_SHELL_FIFO_DEPTH, 3}), error(RC1000_SHELL_BAD_ARGUMENT));
    EXPECT_EQ(socket.answer_to({RC1000_SHELL_FIFO_DEPTH, 128}), error(RC1000_SHELL_BAD_ARGUMENT));
    EXPECT_EQ(socket.answer_to({RC1000_SHELL_ACCESS_CYCLES, 0}), error(RC1000_SHELL_BAD_ARGUMENT));
    EXPECT_EQ(socket.answer_to({RC1000_SHELL_LOAD_KEY + 3}), error(RC1000_SHELL_BAD_ARGUMENT));
    for (const auto& [lane, blocks] : {std::pair(4, 1), {0, 0}, {0, 131073}}) {
      socket.arm(lane, blocks);
      EXPECT_EQ(socket.status.get(), error(RC1000_SHELL_BAD_ARGUMENT));
    }
    socket.arm(0, 10);
    EXPECT_EQ(socket.answer_to({RC1000_SHELL_START + 1}), error(RC1000_SHELL_NO_KEY));
    socket.send_key();
    EXPECT_EQ(socket.answer_to({RC1000_SHELL_START + 3}), error(RC1000_SHELL_NOT_ARMED));
    socket.start(1);
    socket.send_key();
    EXPECT_EQ(socket.status.get(), error(RC1000_SHELL_LANE_BUSY));
    socket.arm(0, 1);
    EXPECT_EQ(socket.status.get(), error(RC1000_SHELL_LANE_BUSY));
    socket.grant = 1;
    EXPECT_EQ(socket.status.get(), RC1000_SHELL_DONE + 1);
  });
  EXPECT_EQ(socket.banks[0].bytes, socket.expected(0, 10));
}

TEST_F(Fpga, AResetInMidRunFreesTheBanksAndForgetsTheKey) {
  run([&] {
    socket.prepare(1000);
    socket.start(1);
    wait_for(100 * kUs);
    EXPECT_EQ(socket.answer_to({RC1000_SHELL_RESET}), RC1000_SHELL_RESET);
    EXPECT_EQ(socket.request, 0);
    socket.arm(1, 20);
    EXPECT_EQ(socket.answer_to({RC1000_SHELL_START + 2}), error(RC1000_SHELL_NO_KEY));
    socket.key = noise(32, 5);
    socket.send_key();
    EXPECT_EQ(socket.answer_to({RC1000_SHELL_START + 2}), RC1000_SHELL_DONE + 2);
  });
  EXPECT_EQ(socket.banks[1].bytes, socket.expected(1, 20));
}

TEST_F(Fpga, WarnsOnceOfClocksThatRealPartsWouldMiss) {
  const auto rules_after = [&](Hertz memory_hz, std::uint8_t access_cycles, Hertz core_hz) {
    socket.memory_clock = memory_hz;
    socket.core_clock = core_hz;
    socket.prepare(1);
    socket.send({RC1000_SHELL_ACCESS_CYCLES, access_cycles});
    socket.answer_to({RC1000_SHELL_START + 1});
    return rules();
  };
  run([&] {
    EXPECT_THAT(rules_after(66'000'000, 2, 71'800'000), ElementsAre());
    EXPECT_THAT(rules_after(33'000'001, 1, 71'800'000), ElementsAre("sram-access-too-fast"));
    EXPECT_THAT(rules_after(33'000'001, 1, 71'800'001),
                ElementsAre("sram-access-too-fast", "core-clock-above-rating"));
  });
}

TEST_F(Fpga, EachWayThatRtlCanStopIsReportedAndTheShellSaysSo) {
  run([&] {
    for (const auto& [mark, reason] : {std::pair("dead0001", "a poisoned block"),
                                       {"dead0002", "$finish"},
                                       {"dead0003", "Assertion failed"}}) {
      socket.load(test_design("not_aes"));
      socket.grant = 1;
      socket.banks[0].store(32, hex(mark));
      socket.send_key();
      socket.arm(0, 10);
      EXPECT_EQ(socket.answer_to({RC1000_SHELL_START + 1}), error(RC1000_SHELL_DESIGN_FAULT));
      EXPECT_EQ(socket.request, 0);
      EXPECT_THAT(recorder.diagnostics().back().message,
                  testing::AllOf(HasSubstr("not_aes.sv:"), HasSubstr(reason)));
    }
  });
}

TEST_F(Fpga, SleepsWhenIdleAndIsNotHeldBackByAnotherFpga) {
  Socket other("other", recorder, true, 31'000'000, 67'000'000);
  const auto work = [](Socket& on) {
    on.prepare(4096);
    wait_for(kSecond);
    on.answer_to({RC1000_SHELL_START + 1});
  };
  run([&] { work(socket); }, [&] { work(other); });
  // Some 64,000 memory clocks of work each. Most of these wake-ups are for the 38 command bytes.
  EXPECT_LT(socket.fpga.wakeups(), 200);
  EXPECT_LT(other.fpga.wakeups(), 200);
}

struct Spread {
  Hertz memory_hz, core_hz;
  std::uint8_t depth, access_cycles;
  std::array<unsigned, 4> blocks{};

  explicit Spread(std::minstd_rand& random)
      : memory_hz(rate(random)),
        core_hz(rate(random)),
        depth(2 << random() % 4),
        access_cycles(1 + random() % 3) {
    for (unsigned& count : blocks) count = 1 + random() % 60;
  }

  // Round rates make edges of the two clocks coincide.
  static Hertz rate(std::minstd_rand& random) {
    return random() % 2 == 0 ? (1 + random() % 10) * 10'000'000 : 2'000'000 + random() % 98'000'000;
  }

  void start(Socket& socket) const {
    socket.load();
    socket.grant = 0xF;
    socket.send({RC1000_SHELL_FIFO_DEPTH, depth, RC1000_SHELL_ACCESS_CYCLES, access_cycles});
    socket.send_key();
    for (unsigned lane = 0; lane < 4; ++lane) socket.arm(lane, blocks[lane]);
  }
};

TEST(FpgaShortcuts, EveryLaneFinishesAtTheVeryEdgeThatRealFlipFlopsGive) {
  std::minstd_rand random(2024);
  for (int trial = 0; trial < 200; ++trial) {
    const Spread spread(random);
    Simulation simulation;
    Socket socket("socket", simulation.recorder, true, spread.memory_hz, spread.core_hz);
    Picoseconds started = 0;
    std::array<Picoseconds, 4> finished{};
    simulation.run([&] {
      spread.start(socket);
      wait_for(100 * kUs);  // the other model has no key schedule
      socket.start(0xF);
      sc_core::wait(socket.busy.posedge_event());
      started = now();
      for (unsigned held = 0xF; held != 0; held = socket.request) {
        sc_core::wait(socket.request.value_changed_event());
        for (unsigned lane = 0; lane < 4; ++lane) {
          if ((held >> lane & 1) != 0) finished[lane] = now();
        }
      }
    });
    for (unsigned lane = 0; lane < 4; ++lane) {
      FlipFlopLane plain(spread.blocks[lane], spread.depth, spread.access_cycles);
      ASSERT_EQ(finished[lane],
                plain.finish(Clock(spread.memory_hz), Clock(spread.core_hz), started))
          << "trial " << trial << ", lane " << lane;
      ASSERT_EQ(socket.banks[lane].bytes, socket.expected(lane, spread.blocks[lane]));
    }
  }
}

// A run that is disturbed at random: timers polled, clocks changed, and a reset or a new design.
std::pair<std::vector<std::uint64_t>, std::vector<Bytes>> disturbed_run(unsigned seed,
                                                                        bool shortcuts) {
  std::minstd_rand random(seed);
  const Spread spread(random);
  Simulation simulation;
  Socket socket("socket", simulation.recorder, shortcuts, spread.memory_hz, spread.core_hz);
  std::vector<std::uint64_t> seen;
  simulation.run([&] {
    spread.start(socket);
    socket.start(0xF);
    for (int step = 0; step < 40; ++step) {
      wait_for(random() % (3 * kUs) + 1);
      std::uint8_t byte = 0;
      seen.push_back(socket.request << 16 | socket.status.nb_get(byte) << 8);
      seen.push_back(byte);
      switch (random() % 12) {
        case 0:
          socket.core_clock = Spread::rate(random);
          break;
        case 1:
          socket.memory_clock = Spread::rate(random);
          break;
        case 2:
          socket.control.nb_put(step % 2 == 0 ? RC1000_SHELL_READ_TIMERS : RC1000_SHELL_IDENTIFY);
          break;
        default:
          socket.reset = step > 15 && seed % 3 == 0 && step % 5 == 0;
          if (step == 20 && seed % 3 == 1) socket.load();
      }
    }
    socket.reset = true;
    wait_for(kUs);
  });
  std::vector<Bytes> banks;
  for (const Ram& bank : socket.banks) banks.push_back(bank.bytes);
  return {seen, banks};
}

TEST(FpgaShortcuts, SteppingEveryEdgeGivesTheSameWithPollingRetuningAndResets) {
  for (unsigned seed = 1; seed <= 150; ++seed) {
    ASSERT_TRUE(disturbed_run(seed * 7919, true) == disturbed_run(seed * 7919, false)) << seed;
  }
}

TEST(FpgaShortcuts, AFailureOfTheRtlIsReportedAtTheSameTimeAndLeavesTheSameBytes) {
  const auto failure = [](bool shortcuts) {
    Simulation simulation;
    Socket socket("socket", simulation.recorder, shortcuts);
    socket.banks[0].store(160, hex("dead0001"));
    simulation.run([&] {
      socket.load(test_design("not_aes"));
      socket.grant = 1;
      socket.send_key();
      socket.arm(0, 4096);
      socket.answer_to({RC1000_SHELL_START + 1});
    });
    EXPECT_LT(now(), 125 * kUs);  // 4096 memory clocks
    return std::tuple(now(), simulation.recorder.diagnostics().at(0).time_ps,
                      socket.banks[0].bytes);
  };
  EXPECT_TRUE(failure(true) == failure(false));
}

TEST(DesignFile, WhatIsNotADesignIsRefusedWithTheReason) {
  const auto refusal = [](const std::string& file) -> std::string {
    try {
      fpga::load_design(file);
    } catch (const fpga::DesignError& refused) {
      return refused.what();
    }
    return "loaded";
  };
  EXPECT_THAT(refusal("no/such.so"), HasSubstr("no/such.so does not exist"));
  EXPECT_THAT(refusal(RC1000_SOURCE_DIR "/rtl"), HasSubstr("is not a regular file"));
  EXPECT_THAT(refusal(RC1000_SOURCE_DIR "/rtl/aes/aes_core.sv"), HasSubstr("cannot be loaded"));
  EXPECT_THAT(refusal(test_design("no_entry")), HasSubstr("is a library, but not a design"));
  EXPECT_THAT(refusal(test_design("other_abi")), HasSubstr("version 2 of the design ABI"));
}

}  // namespace
}  // namespace rc1000::test
