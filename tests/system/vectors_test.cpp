// Every known answer in the folder that RC1000_VECTORS names, on the board and the other devices.
#include "tests/support/answers.h"
#include "tests/support/datapaths.h"
#include "tests/support/rig.h"

namespace rc1000::test {
namespace {

class Vectors : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!has_vectors()) GTEST_SKIP() << kHowToGiveVectors;
  }

  void expect_every_answer(Rig& rig, Kind kind) {
    ASSERT_FALSE(answers_.empty());
    for (const Answer& answer : answers_) {
      ASSERT_EQ(rig.crypt(kind, answer.input, answer.key, answer.counter).output, answer.output);
    }
    std::cout << answers_.size() << " answers\n";
  }

  std::vector<Answer> answers_;
};

class DeviceVectors : public Vectors {};

TEST_F(DeviceVectors, GpuAndCpuMatchPublishedAnswers) {
  answers_ = published_answers("aes");
  Rig rig;
  for (const Kind kind : {Kind::kGpu, Kind::kCpu}) expect_every_answer(rig, kind);
}

TEST_P(Vectors, DesignMatchesPublishedAnswersAtEveryFidelity) {
  const std::vector<unsigned> sizes = platform::key_bits(*platform::open_design(GetParam()));
  answers_ = published_answers(is_aes(GetParam()) ? "aes" : GetParam());
  // The Monte Carlo chains are a slow test of the bare RTL.
  std::erase_if(answers_, [&sizes](const Answer& answer) {
    return std::ranges::count(sizes, 8 * answer.key.size()) == 0 || !answer.monte_carlo.empty();
  });
  for (const std::string fidelity : {"fast", "cycle", "pin"}) {
    if (fidelity == "fast" && !is_aes(GetParam())) continue;
    Rig rig("fpga.design=" + GetParam() + ",simulation.fidelity=" + fidelity);
    expect_every_answer(rig, Kind::kFpga);
  }
}

INSTANTIATE_TEST_SUITE_P(Designs, Vectors, testing::ValuesIn(shipped_datapaths()),
                         named_after_design);

}  // namespace
}  // namespace rc1000::test
