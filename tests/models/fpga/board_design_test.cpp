// Tests of board designs (RTL that drives the FPGA's pins directly), with and without shortcuts
// (the simulator's speed optimisations). Most use the test design tests/rtl/faulty.sv.
#include "tests/models/fpga/socket.h"
#include "tests/support/faulty.h"

namespace rc1000::test {
namespace {

class BoardDesign : public testing::TestWithParam<bool>, public Simulation {
 protected:
  void load() { socket.load(test_design("faulty")); }
  std::string last_message() const {
    return recorder.diagnostics().empty() ? "" : recorder.diagnostics().back().message;
  }

  Socket socket{"socket", recorder, GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Run, BoardDesign, testing::Bool(),
                         [](const auto& info) { return info.param ? "Fast" : "Plain"; });

TEST_P(BoardDesign, GetsBothEdgesOfBothClocksAtAnyRatioAndPhase) {
  std::minstd_rand random(5);
  run([&] {
    load();
    for (int trial = 0; trial < 200; ++trial) {
      const Hertz memory_hz = 40'000'000 + random() % 60'000'000;
      const Hertz core_hz = trial % 10 == 0 ? memory_hz : 400'000 + random() % 99'600'000;
      socket.memory_clock = memory_hz;
      wait_for(random() % kUs + 1);
      socket.core_clock = core_hz;
      wait_for(5 * kUs);
      for (const std::uint8_t task : {faulty::kCountRises, faulty::kCountFalls}) {
        EXPECT_NEAR(socket.answer_to({task}), 100.0 * core_hz / memory_hz, 1.001) << trial;
        wait_for(5 * kUs);
      }
    }
  });
}

TEST_P(BoardDesign, ShortResetPulseIsExtendedToSixteenEdgesOfBothClocks) {
  run([&] {
    socket.core_clock = 400'000;
    wait_for(kNs);
    load();
    EXPECT_EQ(socket.answer_to({faulty::kCountReset}), 16);
    socket.reset = true;
    wait_for(kNs);
    socket.reset = false;
    EXPECT_EQ(socket.answer_to({faulty::kCountReset}), 32);
  });
}

TEST_P(BoardDesign, ConfigurationAppliesAsynchronousResetBeforeEnablingAssertions) {
  run([&] {
    load();
    EXPECT_EQ(socket.answer_to({faulty::kShowRing}), 0xA5);
  });
  EXPECT_TRUE(rules().empty());
}

TEST_P(BoardDesign, AccessesSramWithinOneCycleAndHonoursByteEnables) {
  socket.banks[0].store(0, std::uint32_t{0x321});
  socket.banks[1].store(4 * 0x321, hex("a1b2c3d4"));
  socket.banks[3].store(4, hex("11223344"));
  run([&] {
    load();
    socket.send({faulty::kLookUp});
    wait_for(kMs);
    EXPECT_EQ(socket.request, 0b1011);
    socket.grant = 0b1011;
    EXPECT_EQ(socket.status.get(), 0xa1);
    EXPECT_EQ(socket.request, 0);
  });
  EXPECT_EQ(socket.banks[3].slice(4, 4), hex("11b2c344"));
  EXPECT_TRUE(rules().empty());
}

TEST_P(BoardDesign, SeesGpoAndDrivesGpi) {
  run([&] {
    load();
    wait_for(kMs);
    EXPECT_TRUE(socket.busy);
    socket.gpo = true;
    const Clock clock(33'000'000);
    const Picoseconds next_edge = clock.time_of(clock.edge_after(now()) + 1);
    sc_core::wait(socket.busy.negedge_event());
    EXPECT_EQ(now(), next_edge) << "one edge registers GPO, and GPI changes at the next";
  });
}

TEST_P(BoardDesign, UngrantedBankReadsAllOnesAndLosesWritesAndIsReportedOnce) {
  run([&] {
    load();
    EXPECT_EQ(socket.answer_to({faulty::kReadUngranted}), 0xFF);
    EXPECT_THAT(last_message(), testing::HasSubstr("faulty read word 0x123 of SRAM bank 2"));
    load();
    socket.answer_to({faulty::kWriteUngranted});
    EXPECT_THAT(last_message(), testing::HasSubstr("faulty wrote to word 0x123 of SRAM bank 2"));
  });
  EXPECT_THAT(rules(), testing::ElementsAre("bank-not-owned", "bank-not-owned"));
  EXPECT_TRUE(socket.banks[2].log.empty());
}

TEST_P(BoardDesign, RtlStopIsReportedAtNextEdgeAndClearedByReload) {
  run([&] {
    for (const auto& [task, reason] : {std::pair(faulty::kFinish, ".finish"),
                                       {faulty::kFatal, "the host requested a fatal error"},
                                       {faulty::kAssert, "Assertion failed in faulty"},
                                       {faulty::kFatalOnVclk, "between two memory clocks"}}) {
      load();
      socket.send({task});
      sc_core::wait(socket.control.ok_to_put());
      const Picoseconds taken = now();
      wait_for(kMs);
      EXPECT_THAT(last_message(),
                  testing::ContainsRegex(std::string("faulty.sv:[0-9]+: .*") + reason));
      // 30303 ps is one period of the 33 MHz memory clock.
      EXPECT_NEAR(recorder.diagnostics().back().time_ps - taken, 30303, 1);
      EXPECT_EQ(socket.fpga.describe(), "the design faulty has stopped");
    }
    load();
    EXPECT_EQ(socket.answer_to({faulty::kCountReset}), 16);
  });
  EXPECT_EQ(socket.printed, "");
}

TEST_P(BoardDesign, PrintsSimulatedTime) {
  run([&] {
    load();
    wait_until(kMs - 70 * kNs);  // one edge offers the byte, one takes it, and the third is at 1 ms
    socket.answer_to({faulty::kPrint});
  });
  EXPECT_EQ(socket.printed, "it is 1000000000\n");
}

TEST_P(BoardDesign, UnresponsiveDesignIsHaltedOnlyWhenNoEventIsPending) {
  sc_core::sc_spawn([&] {
    load();
    socket.send({faulty::kSpin});
    wait_for(5 * kMs);  // the limit is 2 ms
  });
  sc_core::sc_start();
  EXPECT_THAT(rules(), testing::ElementsAre("design-silent"));
  EXPECT_EQ(now(), Clock(33'000'000).time_of(41 * 4096));  // the first inspection after 5 ms
}

TEST_P(BoardDesign, WrongIdleSignalIsDetectedOnlyWithoutShortcuts) {
  run([&] {
    load();
    socket.send({faulty::kFeignIdle});
    wait_for(kMs);
    EXPECT_EQ(socket.fpga.describe(), "the design faulty is idle, and has no status byte waiting");
    socket.gpo = true;
    wait_for(kUs);
  });
  EXPECT_EQ(last_message().find("although idle_o was high") != std::string::npos, !GetParam());
}

TEST(BoardDesignShortcuts, ProcessSleepsWhenIdleAndWakesOncePerInspectionWhenBusy) {
  Simulation simulation;
  Socket socket("socket", simulation.recorder);
  simulation.run([&] {
    socket.load(test_design("faulty"));
    wait_for(1000 * kSecond);
    EXPECT_LT(socket.fpga.wakeups(), 20);
    socket.send({faulty::kSpin});
    wait_for(10 * kMs);
  });
  // 10 ms is 330,000 memory clocks, and a busy design wakes the FPGA's process every 4096.
  EXPECT_NEAR(socket.fpga.wakeups(), 330'000.0 / 4096, 30);
}

TEST(BoardDesignShortcuts, TwoFpgasHaveIndependentTiming) {
  const auto times = [](bool first, bool second) {
    Simulation simulation;
    Socket one("one", simulation.recorder);
    Socket two("two", simulation.recorder, true, 31'000'000, 67'000'000);
    std::array<Picoseconds, 2> finished{};
    const auto work = [](Socket& on, Picoseconds& end) {
      on.fidelity = Fidelity::kPin;
      on.prepare(1000);
      on.answer_to({RC1000_SHELL_START + 1});
      end = now();
      EXPECT_EQ(on.banks[0].bytes, on.expected(0, 1000));
    };
    simulation.run([&] { first ? work(one, finished[0]) : void(); },
                   [&] { second ? work(two, finished[1]) : void(); });
    return finished;
  };
  EXPECT_THAT(times(true, true),
              testing::ElementsAre(times(true, false)[0], times(false, true)[1]));
}

TEST(BlurExample, MatchesSoftwareReference) {
  constexpr int kWidth = 301;
  constexpr int kHeight = 77;
  Simulation simulation;
  Socket socket("socket", simulation.recorder);
  simulation.run([&] {
    socket.load(RC1000_BLUR_DESIGN);
    socket.grant = 0b0011;
    EXPECT_EQ(socket.answer_to({kWidth % 256, kWidth / 256, kHeight, 0}), 1);
  });
  Bytes expected = noise(0x10000, 2);
  for (int y = 0; y < kHeight - 2; ++y) {
    for (int x = 0; x < kWidth - 2; ++x) {
      int sum = 0;
      for (int n = 0; n < 9; ++n) {
        sum += socket.banks[0].bytes[(y + n / 3) * kWidth + x + n % 3] << (n / 3 % 2 + n % 3 % 2);
      }
      expected[y * (kWidth - 2) + x] = sum / 16;
    }
  }
  EXPECT_TRUE(socket.banks[1].bytes == expected);
  EXPECT_TRUE(simulation.rules().empty());
}

}  // namespace
}  // namespace rc1000::test
