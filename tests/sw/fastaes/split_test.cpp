// Splitting one job among several devices. A round is one batch of input (sw/fastaes/split.h).
#include "sw/fastaes/split.h"

#include "tests/support/rig.h"

namespace rc1000::test {
namespace {

struct Sharing : Rig {
  using Rig::Rig;

  fastaes::Split share(const std::vector<Kind>& kinds, const Bytes& input) {
    std::vector<fastaes::Device*> devices;
    fastaes::Job whole;
    output.clear();
    for (const Kind kind : kinds) {
      whole = job(kind, input, output, key, counter);
      devices.push_back(whole.device);
    }
    return fastaes::run_split(node(), devices, whole);
  }

  Bytes key = noise(32);
  Bytes counter = Bytes(16, 0xFF);
  Bytes output;
};

TEST(Split, OutputMatchesOpenSslAtRoundBoundaries) {
  Sharing rig;
  // The first round ends at 32,768 bytes, and the second at 294,912.
  for (const std::size_t size : {0, 1, 16, 17, 47, 32767, 32768, 32769, 294912, 300001}) {
    const Bytes input = noise(size);
    const fastaes::Split split = rig.share({Kind::kCpu, Kind::kFpga, Kind::kGpu}, input);
    EXPECT_TRUE(rig.output == openssl_ctr(rig.key, rig.counter, input)) << size;
    EXPECT_EQ(split.bytes, size);
    EXPECT_EQ(split.shares[0].bytes + split.shares[1].bytes + split.shares[2].bytes, size);
  }
}

TEST(Split, SharesAreProportionalToDeviceSpeeds) {
  Sharing rig("simulation.fidelity=fast");
  rig.key = noise(16);
  const Bytes input = noise(48 * kMiB);
  const fastaes::Split split = rig.share({Kind::kFpga, Kind::kGpu, Kind::kCpu}, input);
  EXPECT_TRUE(rig.output == openssl_ctr(rig.key, rig.counter, input));
  // The RC1000 paper's Table 4, in Mib/s. The sum is 1559.
  const double rates[] = {198, 1280, 81};
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_NEAR(1.0 * split.shares[i].bytes / input.size(), rates[i] / 1559, 0.005);
  }
  EXPECT_NEAR(48 * 8 / seconds(split.total), 1559, 31);
}

TEST(Split, MismatchOffsetIsRelativeToWholeJobAndRoundIsNotWritten) {
  Sharing rig("fpga.design=" + test_design("not_aes"));
  rig.key = noise(16);
  const fastaes::Split split = rig.share({Kind::kCpu, Kind::kFpga}, noise(100000));
  EXPECT_EQ(split.shares[1].first_mismatch, 16384);  // the first round is shared evenly
  EXPECT_THAT(rig.output, testing::IsEmpty());
}

}  // namespace
}  // namespace rc1000::test
