// One job divided among several cards. Rig::crypt() checks each output against the reference.
#include <fmt/core.h>

#include "sw/fastaes/split.h"
#include "tests/system/scenarios.h"

namespace rc1000::test {
namespace {

using CardWork = fastaes::Device::CardWork;

std::string with_cards(unsigned count, const std::string& more = "seed=1") {
  return fmt::format("check.all=abort,pci.cards={},{}", count, more);
}

std::vector<std::uint64_t> bytes_by_card(const fastaes::Result& result) {
  std::vector<std::uint64_t> bytes;
  bytes.reserve(result.processing.cards.size());
  for (const CardWork& card : result.processing.cards) bytes.push_back(card.bytes);
  return bytes;
}

// Each driver strategy, with separate interrupt lines and with a shared one.
constexpr const char* kCardModes[] = {
    "driver.strategy=serial", "driver.strategy=serial,pci.interrupt_lines=1",
    "driver.strategy=overlapped", "driver.strategy=overlapped,pci.interrupt_lines=1"};

TEST(SharedJob, MatchesOpenSslForOddSizesAndCounterWrap) {
  for (const unsigned cards : {2, 3, 4}) {
    for (const char* mode : kCardModes) {
      SCOPED_TRACE(with_cards(cards, mode));
      Rig rig(with_cards(cards, mode));
      for (const std::size_t size : {0, 1, 16, 17, 33, 48, 49, 65, 255, 257, 4097, 20001}) {
        rig.crypt(Kind::kFpga, noise(size), noise(16 + size % 3 * 8, size));
      }
      // Of 48 blocks, the wrap is inside the first share, between two shares, and in the last.
      for (const std::string low : {"fd", "f0", "e8", "d1"}) {
        rig.crypt(Kind::kFpga, noise(768), noise(16), hex(std::string(30, 'f') + low));
      }
      EXPECT_THAT(rig.rules(), testing::IsEmpty());
    }
  }
}

TEST(SharedJob, ResultReportsBytesPerCard) {
  Rig rig(with_cards(4));
  EXPECT_THAT(bytes_by_card(rig.crypt(Kind::kFpga, noise(100)).result),
              testing::ElementsAre(32, 32, 32, 4));
  const fastaes::Result result = rig.crypt(Kind::kFpga, noise(17)).result;
  EXPECT_THAT(bytes_by_card(result), testing::ElementsAre(16, 1, 0, 0));
  EXPECT_EQ(result.processing.cards[3].total, 0);
  EXPECT_EQ(result.processing.lanes.size(), 16);
}

TEST(SharedJob, InputLargerThanAllBanksUsesSeveralChunks) {
  Rig rig(with_cards(2, "simulation.fidelity=fast"));
  EXPECT_THAT(bytes_by_card(rig.crypt(Kind::kFpga, noise(16 * kMiB + 17)).result),
              testing::ElementsAre(8 * kMiB + 16, 8 * kMiB + 1));
}

TEST(SharedJob, KeyChangesReachEveryCard) {
  const Bytes input = noise(1000);
  for (const std::uint64_t blocks_per_key : {2, 7}) {
    const auto output_with = [&](unsigned cards) {
      Rig rig(with_cards(cards));
      Bytes output;
      fastaes::Job job = rig.job(Kind::kFpga, input, output);
      job.blocks_per_key = blocks_per_key;
      EXPECT_EQ(fastaes::run(rig.node(), {&job, 1})[0].first_mismatch, std::nullopt);
      return output;
    };
    EXPECT_EQ(output_with(3), output_with(1));
  }
}

TEST(SharedJob, WorksWithOtherDesignsAndPinFidelity) {
  for (const std::string& more :
       {std::string("fpga.design=serpent"), "fpga.design=" + test_design("aes_two_lanes"),
        std::string("simulation.fidelity=pin"), std::string("host.bounce_buffers=true")}) {
    Rig(with_cards(3, more)).crypt(Kind::kFpga, noise(5001));
  }
}

TEST(SharedJob, UsesEveryCardOfEveryNodeAndSharesWithOtherDevices) {
  Rig rig(with_cards(2, "cluster.nodes=2"));
  EXPECT_THAT(bytes_by_card(rig.crypt(Kind::kFpga, noise(4001)).result),
              testing::ElementsAre(1008, 1008, 1008, 977));

  const Bytes input = noise(100'001);
  Bytes output;
  const fastaes::Job job = rig.job(Kind::kFpga, input, output);
  const std::array devices = {job.device, rig.job(Kind::kCpu, input, output).device};
  const fastaes::Result share = fastaes::run_split(rig.node(), devices, job).shares[0];
  EXPECT_TRUE(output == openssl_ctr(noise(16, 2), noise(16, 3), input));
  const auto bytes = bytes_by_card(share);
  EXPECT_EQ(bytes.at(0) + bytes.at(1) + bytes.at(2) + bytes.at(3), share.bytes);
}

TEST(SharedJob, ProcessingScalesWithCardCountAndTotalApproachesBusLimit) {
  const auto result_with = [](unsigned cards, const std::string& strategy) {
    return Rig(with_cards(cards, "simulation.fidelity=fast,driver.strategy=" + strategy))
        .crypt(Kind::kFpga, noise(2 * kMiB))
        .result;
  };
  const fastaes::Result one = result_with(1, "serial");
  // A card that is alone on the bus takes 33 clocks for a burst. When cards alternate, one's idle
  // clocks overlap the other's burst, which then takes 32. No number of cards can do better.
  const double bus = seconds(one.transfers.upload + one.transfers.download) * 32 / 33;
  for (const unsigned cards : {2, 4}) {
    const fastaes::Result result = result_with(cards, "serial");
    const double processing = seconds(one.processing.busy) / cards;
    EXPECT_NEAR(seconds(result.processing.busy) / processing, 1, 0.001);
    EXPECT_NEAR(seconds(result.transfers.upload + result.transfers.download) / bus, 1, 0.02);
    EXPECT_NEAR(seconds(result.total) / (bus + processing), 1, 0.02);
    for (const CardWork& card : result.processing.cards) {
      EXPECT_LE(card.upload + card.processing + card.download, card.total);
      EXPECT_LE(card.total, result.total);
      EXPECT_NEAR(seconds(card.total) / seconds(result.total), 1, 0.01);
    }
    EXPECT_NEAR(seconds(result_with(cards, "overlapped").total) / bus, 1, 0.02);
  }
}

TEST(SharedJob, TimesAreIdenticalWithoutShortcuts) {
  const auto times = [](const std::string& settings) {
    const fastaes::Result result = Rig(settings).crypt(Kind::kFpga, noise(30001)).result;
    Times seen;
    add(seen, result);
    for (const CardWork& card : result.processing.cards) {
      seen.insert(seen.end(), {card.upload, card.processing, card.download, card.total});
    }
    return seen;
  };
  for (unsigned seed = 1; seed <= 8; ++seed) {
    // Random clocks may exceed the parts' ratings, so the checker keeps its default policies.
    const std::string settings = fmt::format("pci.cards={},{},{}", 2 + seed % 3,
                                             random_settings(seed), kCardModes[seed % 4]);
    EXPECT_EQ(times(settings), times(settings + ",simulation.shortcuts=false")) << settings;
  }
}

TEST(SharedJob, RecoversFromInjectedFaultsWithNoOtherDiagnostic) {
  for (const char* mode : kCardModes) {
    for (const char* fault :
         {"retry_storm", "master_abort", "target_abort", "parity_error", "dma_stall",
          "late_interrupt", "lost_interrupt", "spurious_interrupt", "slow_grant"}) {
      std::string settings =
          with_cards(3, fmt::format("{},fault.limit=2,fault.{}=100%", mode, fault));
      // The driver detects a stall by a timeout, which it reports.
      if (std::string_view(fault) == "dma_stall") settings += ",check.timeout=warn";
      SCOPED_TRACE(settings);
      Rig rig(settings);
      rig.crypt(Kind::kFpga, noise(70001));
      EXPECT_THAT(rig.rules(), testing::Contains("fault-injected"));
      EXPECT_THAT(rig.rules(), testing::Each(testing::AnyOf("fault-injected", "timeout")));
    }
  }
}

TEST(SharedJob, FailureNamesCardAndNextJobSucceeds) {
  Rig rig(
      with_cards(3, "fault.device=board1,fault.master_abort=100%,fault.limit=1,driver.retries=0"));
  EXPECT_THAT([&] { rig.crypt(Kind::kFpga, noise(9999)); },
              testing::ThrowsMessage<std::runtime_error>(testing::StartsWith("card 1: ")));
  const fastaes::Result result = rig.crypt(Kind::kFpga, noise(9999)).result;
  EXPECT_LT(result.processing.busy, result.total);
}

TEST(SharedJob, CardRemovalAtAnyTimeFailsJobAndNamesCard) {
  for (const char* mode : kCardModes) {
    const fastaes::Result whole = Rig(with_cards(3, mode)).crypt(Kind::kFpga, noise(30000)).result;
    for (unsigned step = 0; step < 12; ++step) {
      Rig rig(with_cards(
          3, fmt::format("{},fault.device=board1,fault.surprise_removal=100%,fault.window={}ns..",
                         mode, (whole.start + whole.total * step / 12) / RC1000_NS)));
      EXPECT_THAT([&] { rig.crypt(Kind::kFpga, noise(30000)); },
                  testing::ThrowsMessage<std::runtime_error>(
                      testing::MatchesRegex("card 1: .*has been removed.*")));
      EXPECT_THAT(rig.rules(), testing::ElementsAre("fault-injected")) << mode << " " << step;
    }
  }
}

}  // namespace
}  // namespace rc1000::test
