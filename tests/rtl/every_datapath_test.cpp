// Tests of each shipped datapath, driven directly through the design ABI (<rc1000/design.h>), with
// random stalls at its input and output.
#include "models/fpga/logic/design.h"
#include "tests/support/ciphers.h"
#include "tests/support/datapaths.h"

namespace rc1000::test {
namespace {

class BareDatapath : public testing::TestWithParam<std::string> {
 protected:
  BareDatapath() { reset(); }

  void reset() {
    ports_ = {.reset = 1};
    rtl_.clock(ports_, 1);
    ports_ = {};
  }

  void load(const Bytes& key, const Bytes& counter) {
    ports_ = {.key_valid = 1};
    std::ranges::copy(key, ports_.key);
    rtl_.clock(ports_, 1000);
    ASSERT_EQ(ports_.key_taken, 1);
    ports_ = {.counter_load = every_lane()};
    for (auto& lane : ports_.counter) std::ranges::copy(counter, lane);
    rtl_.clock(ports_, 1);
    ports_ = {};
  }

  // Sends the data to each lane and collects its output, for at most `cycles`. In each cycle a
  // block is offered with probability 1 / offer_odds, and a result accepted with 1 / accept_odds.
  // Edges are skipped as idle_o allows.
  std::vector<Bytes> stream(const Bytes& data, unsigned offer_odds, unsigned accept_odds,
                            unsigned cycles = 1'000'000) {
    std::vector<std::size_t> sent(design_->lanes);
    std::vector<Bytes> received(design_->lanes);
    const auto is_whole = [&data](const Bytes& output) { return output.size() >= data.size(); };
    for (; cycles > 0 && !std::ranges::all_of(received, is_whole); --cycles) {
      ports_.out_ready = 0;
      for (unsigned lane = 0; lane < design_->lanes; ++lane) {
        if (random_() % accept_odds == 0) ports_.out_ready |= 1U << lane;
        if (sent[lane] == data.size() || random_() % offer_odds != 0) continue;
        ports_.in_valid |= 1U << lane;
        std::copy_n(&data[sent[lane]], 16, ports_.in_data[lane]);
      }
      rtl_.clock(ports_, 1 + random_() % 3);
      ports_.in_valid &= ~ports_.in_taken;
      for (unsigned lane = 0; lane < design_->lanes; ++lane) {
        if ((ports_.in_taken >> lane & 1) != 0) sent[lane] += 16;
        if ((ports_.out_given >> lane & 1) == 0) continue;
        std::ranges::copy(ports_.out_data[lane], std::back_inserter(received[lane]));
      }
      if (rtl_.error() != nullptr) break;
    }
    EXPECT_STREQ(rtl_.error(), nullptr);
    return received;
  }

  void expect_right(unsigned seed, unsigned offer_odds, unsigned accept_odds) {
    const Bytes key = noise(16, seed);
    const Bytes counter = hex("0123456789abcdeffffffffffffffffe");  // carries into the upper half
    const Bytes data = noise(is_naive(GetParam()) ? 4 * 16 : 150 * 16, seed + 100);
    load(key, counter);
    for (const Bytes& output : stream(data, offer_odds, accept_odds)) {
      EXPECT_TRUE(output == expected_ctr(design_->cipher, key, counter, data))
          << offer_odds << ", " << accept_odds;
    }
  }

  std::uint8_t every_lane() const { return (1U << design_->lanes) - 1; }

  fpga::Design design_ = platform::open_design(GetParam());
  fpga::Instance rtl_{design_};
  rc1000_datapath_ports ports_{};
  std::minstd_rand random_{7};
};

TEST_P(BareDatapath, MatchesReferenceUnderRandomBackPressureAndKeyChanges) {
  unsigned seed = 0;
  for (const unsigned offer_odds : {1, 2, 20}) {
    for (const unsigned accept_odds : {1, 2, 20}) expect_right(++seed, offer_odds, accept_odds);
  }
}

TEST_P(BareDatapath, ResetDuringRunBlocksDataUntilKeyIsLoaded) {
  for (unsigned cycles = 1; cycles < 80; cycles += 3) {
    load(noise(16), noise(16, 2));
    stream(noise(100 * 16), 1, 4, cycles);
    reset();
    ports_ = {.in_valid = every_lane(), .out_ready = every_lane()};
    ASSERT_EQ(rtl_.clock(ports_, 3000), 3000);
  }
  expect_right(3, 1, 2);
}

TEST_P(BareDatapath, IsIdleWhenEmpty) {
  expect_right(1, 1, 1);
  rtl_.clock(ports_, 1);
  EXPECT_EQ(ports_.idle, 1);
}

INSTANTIATE_TEST_SUITE_P(Rtl, BareDatapath, testing::ValuesIn(shipped_datapaths()),
                         named_after_design);

}  // namespace
}  // namespace rc1000::test
