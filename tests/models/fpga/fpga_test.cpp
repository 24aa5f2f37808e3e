// Tests of the FPGA with a datapath, in both versions of the shell (the logic around a datapath):
// the TLM model and the RTL. A lane streams the blocks of one SRAM bank through the datapath.
#include "tests/models/fpga/flip_flop_lane.h"
#include "tests/models/fpga/socket.h"

namespace rc1000::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::uint8_t error(unsigned code) {
  return RC1000_SHELL_ERROR | code;
}

class Fpga : public testing::TestWithParam<Fidelity>, public Simulation {
 protected:
  Fpga() { socket.fidelity = GetParam(); }

  Socket socket{"socket", recorder};
};

INSTANTIATE_TEST_SUITE_P(In, Fpga, testing::Values(Fidelity::kCycle, Fidelity::kPin),
                         [](const auto& info) {
                           return info.index == 0 ? "TlmShell" : "RtlShell";
                         });

TEST_P(Fpga, AnswersIdentifyOnlyAfterConfiguration) {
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

TEST_P(Fpga, LaneWaitsForBankWhileOtherLanesRunAndTimersExcludeWait) {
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

TEST_P(Fpga, BackPressureLimitsFetchingToFifoDepth) {
  run([&] {
    socket.core_clock = 400'000;
    socket.prepare(100);
    socket.send({RC1000_SHELL_FIFO_DEPTH, 16});
    wait_for(kMs);
    socket.start(1);
    wait_for(50 * kUs);  // less than one block's time
    socket.timers();     // makes the FPGA catch up
    const Ram::Access last = socket.banks[0].log.back();
    EXPECT_EQ(last.address + last.bytes, (16 + 1) * 16) << "the FIFO, and one block in the core";
  });
}

TEST_P(Fpga, RejectsBadCommandsWithErrorCodesAndContinues) {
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

TEST_P(Fpga, ResetDuringRunReleasesBanksAndClearsKey) {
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

TEST_P(Fpga, WarnsOnceOfClocksTooFastForRealHardware) {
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

TEST_P(Fpga, DatapathFailureIsReportedAndReleasesBank) {
  run([&] {
    for (const auto& [mark, reason] :
         {std::pair("dead0001", "not_aes.sv:[0-9]+: .*a poisoned block"),
          {"dead0002", "not_aes.sv:[0-9]+: .finish"},
          {"dead0003", "not_aes.sv:[0-9]+: Assertion failed"},
          {"dead0004", "lane 0 is offered a block, and in_ready_o has been low for 65536 core"},
          {"dead0005", "lane 0 holds 1 of its blocks, and out_valid_o has been low for 65536 core"},
          {"dead0006", "lane 0 gave out more blocks than it took in"}}) {
      socket.load(test_design("not_aes"));
      socket.grant = 1;
      socket.banks[0].store(32, hex(mark));
      socket.send_key();
      socket.arm(0, 10);
      socket.start(1);
      wait_for(1100 * kUs);  // 65536 core clocks, and 4096 memory clocks
      EXPECT_EQ(socket.request, 0);
      EXPECT_THAT(recorder.diagnostics().back().message, testing::ContainsRegex(reason));
      // The RTL shell has stopped along with its datapath.
      if (GetParam() == Fidelity::kPin) continue;
      EXPECT_EQ(socket.status.get(), error(RC1000_SHELL_DESIGN_FAULT));
    }
  });
  EXPECT_THAT(rules(), testing::AllOf(testing::SizeIs(6), testing::Each("design-fault")));
}

TEST_P(Fpga, KeyHandshakeTimeoutIsReported) {
  run([&] {
    socket.load(test_design("not_aes"));
    socket.key = hex("dead0007000000000000000000000000");
    socket.send_key();
    wait_for(900 * kUs);
    EXPECT_TRUE(rules().empty());
    wait_for(200 * kUs);
  });
  EXPECT_THAT(recorder.diagnostics().at(0).message,
              HasSubstr("key_ready_o has been low for 65536"));
}

TEST_P(Fpga, SlowestBankWithFastestCoreCausesNoTimeout) {
  run([&] {
    socket.memory_clock = 400'000;
    socket.core_clock = 71'800'000;
    socket.prepare(100);
    socket.send({RC1000_SHELL_ACCESS_CYCLES, 16});
    EXPECT_EQ(socket.answer_to({RC1000_SHELL_START + 1}), RC1000_SHELL_DONE + 1);
  });
  EXPECT_TRUE(rules().empty());
}

TEST(FpgaShortcuts, TlmShellWakesRarelyEvenWithSecondFpga) {
  Simulation simulation;
  Socket socket("socket", simulation.recorder);
  Socket other("other", simulation.recorder, true, 31'000'000, 67'000'000);
  const auto work = [](Socket& on) {
    on.prepare(4096);
    wait_for(kSecond);
    on.answer_to({RC1000_SHELL_START + 1});
  };
  simulation.run([&] { work(socket); }, [&] { work(other); });
  // Some 64,000 memory clocks of work each. Most of these wake-ups are for the 38 command bytes.
  EXPECT_LT(socket.fpga.wakeups(), 200);
  EXPECT_LT(other.fpga.wakeups(), 200);
}

TEST(FpgaShortcuts, LaneFinishTimesMatchFlipFlopModel) {
  std::minstd_rand random(2024);
  for (int trial = 0; trial < 200; ++trial) {
    const RandomSetup setup(random);
    Simulation simulation;
    Socket socket("socket", simulation.recorder, true, setup.memory_hz, setup.core_hz);
    Picoseconds started = 0;
    std::array<Picoseconds, 4> finished{};
    simulation.run([&] {
      setup.start(socket);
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
      FlipFlopLane plain(setup.blocks[lane], setup.depth, setup.access_cycles);
      ASSERT_EQ(finished[lane], plain.finish(Clock(setup.memory_hz), Clock(setup.core_hz), started))
          << "trial " << trial << ", lane " << lane;
      ASSERT_EQ(socket.banks[lane].bytes, socket.expected(lane, setup.blocks[lane]));
    }
  }
}

TEST(FpgaShortcuts, RtlFailureHasSameTimeAndDataWithoutShortcuts) {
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

}  // namespace
}  // namespace rc1000::test
