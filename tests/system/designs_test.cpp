// Each shipped datapath (cipher core) on the board, with the common driver, at every fidelity.
#include <fmt/core.h>
#include <rc1000/card.h>

#include "tests/support/card.h"
#include "tests/support/datapaths.h"

namespace rc1000::test {
namespace {

class OnTheBoard : public testing::TestWithParam<std::string> {
 protected:
  // Rig::crypt() checks the bytes.
  rc1000_time total_of(std::size_t bytes, const std::string& settings) {
    Rig rig("check.all=abort,fpga.design=" + GetParam() + "," + settings);
    return rig.crypt(Kind::kFpga, noise(bytes)).result.total;
  }

  void expect_fidelities_agree(std::size_t bytes, const std::string& settings) {
    const rc1000_time cycle = total_of(bytes, settings);
    EXPECT_EQ(total_of(bytes, settings + ",simulation.fidelity=pin"), cycle);
    if (!is_aes(GetParam())) return;
    EXPECT_NEAR(total_of(bytes, settings + ",simulation.fidelity=fast"), cycle, 0.01 * cycle);
  }

  std::size_t more_than_a_chunk() const {
    return platform::open_design(GetParam())->lanes * std::size_t{RC1000_CARD_BANK_BYTES} + 5003;
  }
};

// At this core clock, a bank can supply a block every two and a half core cycles.
TEST_P(OnTheBoard, FidelitiesAgreeOnMultiChunkJob) {
  expect_fidelities_agree(is_naive(GetParam()) ? 2003 : more_than_a_chunk(),
                          "fpga.core_clock=10MHz");
}

TEST_P(OnTheBoard, FidelitiesAgreeWithSlowBanksAndShallowFifos) {
  expect_fidelities_agree(is_naive(GetParam()) ? 403 : 20'003,
                          "fpga.memory_clock=3MHz,fpga.fifo_depth=2,driver.strategy=overlapped");
}

INSTANTIATE_TEST_SUITE_P(Designs, OnTheBoard, testing::ValuesIn(shipped_datapaths()),
                         named_after_design);

class FinalistOnTheBoard : public testing::TestWithParam<std::string> {};

// At the slowest core clock, key expansion is still running when the lane starts.
TEST_P(FinalistOnTheBoard, JobIsIndependentOfPreviousKey) {
  for (const std::string settings : {"simulation.fidelity=cycle", "simulation.fidelity=pin"}) {
    for (const std::string clock : {"400kHz", "17MHz"}) {
      Rig rig(fmt::format("check.all=abort,fpga.design={},fpga.core_clock={},{}", GetParam(), clock,
                          settings));
      unsigned seed = 0;
      for (const std::size_t bytes : {32, 16, 32, 24, 16, 16, 24, 32}) {
        ++seed;
        rig.crypt(Kind::kFpga, noise(40, seed), noise(bytes, seed + 100));
      }
    }
  }
}

// At 400 kHz, key expansion takes up to 175 us.
TEST_P(FinalistOnTheBoard, ResetDuringKeyExpansionDoesNotAffectNextJob) {
  for (const std::string fidelity : {"cycle", "pin"}) {
    Card card("fpga.core_clock=400kHz,fpga.design=" + GetParam() +
              ",simulation.fidelity=" + fidelity);
    const Bytes data = noise(40);
    Bytes unused;
    fastaes::Device* device = card.job(Kind::kFpga, data, unused).device;
    for (unsigned wait = 0; wait < 200; wait += 1 + wait / 8) {
      device->set_key(noise(32, wait + 1));
      ASSERT_OK(rc1000_delay(card.node(), wait * RC1000_US));
      Card::set(card.board, RC1000_BOARD_FPGA_RESET, RC1000_BOARD_FPGA_RESET_ASSERT);
      ASSERT_OK(rc1000_delay(card.node(), 20 * RC1000_US));
      Card::set(card.board, RC1000_BOARD_FPGA_RESET, 0);
      card.crypt(Kind::kFpga, data, noise(16, wait + 500));
    }
    EXPECT_THAT(card.rules(), testing::IsEmpty());
  }
}

INSTANTIATE_TEST_SUITE_P(Designs, FinalistOnTheBoard, testing::ValuesIn(finalists()),
                         named_after_design);

TEST(NaiveCore, DriverTimeoutAllowsFullChunks) {
  Rig rig("fpga.design=aes-polyphony-naive,simulation.fidelity=fast,check.all=abort");
  const fastaes::Result result = rig.crypt(Kind::kFpga, noise(5 * kMiB)).result;
  EXPECT_GT(seconds(result.total), 5.0 * kMiB / 16 * 2000 / 70e6);
}

}  // namespace
}  // namespace rc1000::test
