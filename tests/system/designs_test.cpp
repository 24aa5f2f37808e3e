// Each shipped datapath on the board, under the one driver, at every fidelity.
#include <rc1000/card.h>

#include "tests/support/datapaths.h"
#include "tests/support/rig.h"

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
    EXPECT_NEAR(total_of(bytes, settings + ",simulation.fidelity=fast"), cycle, 0.01 * cycle);
  }

  std::size_t more_than_a_chunk() const {
    return platform::open_design(GetParam())->lanes * std::size_t{RC1000_CARD_BANK_BYTES} + 5003;
  }
};

// At this clock a core has two and a half cycles for each block that its bank can give.
TEST_P(OnTheBoard, ItRunsAJobOfSeveralChunksAlikeAtAllThreeFidelities) {
  expect_fidelities_agree(is_naive(GetParam()) ? 2003 : more_than_a_chunk(),
                          "fpga.core_clock=10MHz");
}

TEST_P(OnTheBoard, TheyAlsoAgreeWhenTheBanksHoldItBackThroughShallowFifos) {
  expect_fidelities_agree(is_naive(GetParam()) ? 403 : 20'003,
                          "fpga.memory_clock=3MHz,fpga.fifo_depth=2,driver.strategy=overlapped");
}

INSTANTIATE_TEST_SUITE_P(Designs, OnTheBoard, testing::ValuesIn(shipped_datapaths()),
                         named_after_design);

TEST(NaiveCore, TheDriverWaitsLongEnoughForItsWholeChunks) {
  Rig rig("fpga.design=aes-polyphony-naive,simulation.fidelity=fast,check.all=abort");
  const fastaes::Result result = rig.crypt(Kind::kFpga, noise(5 * kMiB)).result;
  EXPECT_GT(seconds(result.total), 5.0 * kMiB / 16 * 2000 / 70e6);
}

}  // namespace
}  // namespace rc1000::test
