// Counter-mode jobs (sw/fastaes/job.h) on every device. Rig::crypt() checks each output against
// OpenSSL.
#include "sw/fastaes/expectation.h"
#include "tests/support/rig.h"

namespace rc1000::test {
namespace {

using testing::Each;
using testing::HasSubstr;

class EveryDevice : public testing::TestWithParam<Kind> {
 protected:
  void TearDown() override { EXPECT_THAT(rig.rules(), testing::IsEmpty()); }

  Rig rig;
};

TEST_P(EveryDevice, MatchesOpenSslAtSmallSizesAndPageBoundaries) {
  for (std::size_t size = 0; size <= 130; ++size) rig.crypt(GetParam(), noise(size));
  for (const std::size_t size : {4095, 4096, 4097, 16383, 16384, 16385, 16401}) {
    rig.crypt(GetParam(), noise(size));
  }
}

TEST_P(EveryDevice, MatchesOpenSslAtBankSizeBoundaries) {
  for (const std::size_t edge : {2 * kMiB, 4 * kMiB, 6 * kMiB}) {
    for (const int offset : {-1, 0, 1}) rig.crypt(GetParam(), noise(edge + offset));
  }
}

TEST_P(EveryDevice, MatchesOpenSslAtChunkBoundaries) {
  // From 48 bytes short, one lane after another reaches the end of its bank.
  for (const int offset : {-64, -48, -33, -16, -1, 0, 1, 16, 17}) {
    rig.crypt(GetParam(), noise(8 * kMiB + offset));
  }
  rig.crypt(GetParam(), noise(16 * kMiB + 1));
}

TEST_P(EveryDevice, CarriesTheCounterPast32And64And128BitsWithEveryKeySize) {
  for (const std::size_t key_bytes : {16, 24, 32}) {
    for (const char* high :
         {"0123456789abcdef01234567", "0123456789abcdefffffffff", "ffffffffffffffffffffffff"}) {
      // 40 blocks are 10 a lane, so the carry falls inside a lane, between two, and in the last.
      for (const char* low : {"fffffffd", "fffffff6", "ffffffd9"}) {
        rig.crypt(GetParam(), noise(640), noise(key_bytes), hex(std::string(high) + low));
      }
    }
  }
}

TEST_P(EveryDevice, CarriesTheCounterBetweenChunks) {
  rig.crypt(GetParam(), noise(8 * kMiB + 99), noise(16), hex("fffffffffffffffffffffffffff80000"));
}

TEST_P(EveryDevice, MatchesNistSp80038ATestVector) {
  const Bytes plaintext = hex("6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51");
  EXPECT_EQ(rig.crypt(GetParam(), plaintext, hex("2b7e151628aed2a6abf7158809cf4f3c"),
                      hex("f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff"))
                .output,
            hex("874d6191b620e3261bef6864990db6ce9806f66b7970fdff8617187bb9fffdff"));
}

std::string device_name(const testing::TestParamInfo<Kind>& info) {
  return std::array{"Fpga", "Gpu", "Cpu"}[static_cast<int>(info.param)];
}

INSTANTIATE_TEST_SUITE_P(Job, EveryDevice, testing::Values(Kind::kFpga, Kind::kGpu, Kind::kCpu),
                         device_name);

TEST(Job, GpuAcceptsAnyChunkSizeButSmallChunksAreSlower) {
  const auto time_with = [](const char* chunk) {
    Rig rig(std::string("gpu.chunk=") + chunk);
    for (const std::size_t size : {991, 992, 993, 1984}) rig.crypt(Kind::kGpu, noise(size));
    return rig.crypt(Kind::kGpu, noise(36 * kKiB)).result.processing.busy;
  };
  // 36 KiB exactly fill the GPU's three compute units, and a smaller launch takes as long. Chunks
  // of 1000 bytes are rounded down to 992, so 36 KiB need 38 launches.
  EXPECT_EQ(time_with("1000B"), 38 * time_with("36KiB"));
}

TEST(Job, OverlappedDriverMatchesOpenSslAtSmallSizesAndAcrossChunks) {
  for (const std::string& design : {std::string("aes"), test_design("aes_two_lanes")}) {
    Rig rig("driver.strategy=overlapped,fpga.design=" + design);
    for (std::size_t size = 0; size <= 130; ++size) rig.crypt(Kind::kFpga, noise(size));
    rig.crypt(Kind::kFpga, noise(design == "aes" ? 70001 : 4 * kMiB + 70001));
    EXPECT_THAT(rig.rules(), testing::IsEmpty());
  }
}

TEST(Job, SmallJobUsesAllFourLanes) {
  const auto result = Rig().crypt(Kind::kFpga, noise(64)).result;
  EXPECT_THAT(result.processing.lanes,
              testing::AllOf(testing::SizeIs(4), Each(result.processing.busy)));
  EXPECT_LT(result.processing.busy, RC1000_US);
}

TEST(Job, TwoLaneDesignUsesTwoBanksAndRejectsUnsupportedKeySize) {
  Rig rig("fpga.design=" + test_design("aes_two_lanes"));
  const auto result = rig.crypt(Kind::kFpga, noise(4 * kMiB + 33)).result;
  EXPECT_EQ(result.processing.lanes.size(), 2);
  // The busiest lane has a full bank of 131,072 blocks and then 2 more, at 33 cycles and 50 MHz.
  EXPECT_NEAR(seconds(result.processing.busy), 131074 * 33 / 50e6, 1e-5);
  EXPECT_THAT([&] { rig.crypt(Kind::kFpga, noise(16), noise(32)); },
              testing::ThrowsMessage<Error>(HasSubstr("does not take 256-bit keys")));
}

TEST(Job, WrongOutputIsDetectedAndNotWritten) {
  Rig rig("fpga.design=" + test_design("not_aes"));
  const Bytes input = noise(3 * kMiB);
  Bytes output;
  const fastaes::Job job = rig.job(Kind::kFpga, input, output);
  EXPECT_EQ(fastaes::run(rig.node(), {&job, 1})[0].first_mismatch, 0);
  EXPECT_TRUE(output.empty());
}

TEST(Job, DevicesStartTogetherAndDoNotSlowEachOther) {
  const Bytes input = noise(kMiB);
  Rig rig;
  std::array<Bytes, 3> outputs;
  const std::array jobs = {rig.job(Kind::kFpga, input, outputs[0]),
                           rig.job(Kind::kGpu, input, outputs[1]),
                           rig.job(Kind::kCpu, input, outputs[2])};
  const auto results = fastaes::run(rig.node(), jobs);
  EXPECT_LT(rc1000_now(rig.node()) - results[0].start, results[2].total + RC1000_MS);
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(results[i].start, results[0].start);
    const Outcome alone = rig.crypt(static_cast<Kind>(i), input);
    EXPECT_TRUE(outputs[i] == alone.output);
    EXPECT_NEAR(results[i].total, alone.result.total, RC1000_US);  // the clocks' phases differ
  }
}

TEST(Job, CallbackExceptionPropagatesAndDevicesStayUsable) {
  Rig rig;
  const Bytes input = noise(100);
  Bytes output;
  std::array jobs = {rig.job(Kind::kFpga, input, output), rig.job(Kind::kCpu, input, output)};
  jobs[1].write = [](auto) { throw std::length_error("full"); };
  EXPECT_THROW(fastaes::run(rig.node(), jobs), std::length_error);
  rig.crypt(Kind::kFpga, input);
}

TEST(Expectation, LocatesMismatchByByteInSmallChunkAndByPageInLargeChunk) {
  constexpr std::size_t kLarge = fastaes::Expectation::kMaxBytesCopied + 100;
  fastaes::Expectation expected(kLarge);
  for (const auto& [bytes, found] :
       {std::pair<std::size_t, std::size_t>(kLarge, kLarge - 100), {5000, 4999}}) {
    const Bytes input(bytes);
    expected.compute(input, fastaes::open_reference(RC1000_CIPHER_AES, noise(16), {}));
    Bytes output = openssl_ctr(noise(16), Bytes(16), input);
    EXPECT_EQ(expected.first_difference(output), std::nullopt);
    output.back() ^= 1;
    EXPECT_EQ(expected.first_difference(output), found);
  }
}

}  // namespace
}  // namespace rc1000::test
