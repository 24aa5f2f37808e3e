// Jobs in fragments on one GPU, and jobs on several nodes. Rig::crypt() checks the bytes.
#include <fmt/core.h>

#include "tests/support/rig.h"

namespace rc1000::test {
namespace {

class Nodes : public testing::TestWithParam<unsigned> {
 protected:
  static std::string machine(const std::string& more = "") {
    return kPapersGpu + ("cluster.nodes=" + std::to_string(GetParam())) + "," + more;
  }
};

TEST_P(Nodes, AllDevicesMatchOpenSslForUnevenSizes) {
  // The counter carries into its upper half within the second node's share.
  const Bytes counter = hex("0123456789abcdeffffffffffffff000");
  Rig rig(machine("gpu.chunk=10000"));
  for (const Kind kind : {Kind::kGpu, Kind::kFpga, Kind::kCpu}) {
    for (const std::size_t bytes : {0, 1, 16, 17, 48, 63, 128, 129, 1000, 100'003}) {
      const fastaes::Result result =
          rig.crypt(kind, noise(bytes), noise(16 + bytes % 3 * 8), counter).result;
      EXPECT_EQ(result.transfers.gather > RC1000_US, GetParam() > 1 && bytes > 16);
    }
  }
}

TEST_P(Nodes, MultiRoundJobTransferTimeMatchesBandwidth) {
  Rig rig(
      machine("cluster.round=3000008,driver.strategy=overlapped,gpu.chunk=256KiB,simulation."
              "fidelity=fast"));
  const fastaes::Result result = rig.crypt(Kind::kGpu, noise(8 * kMiB + 5)).result;
  // Node 0 keeps its own share. A frame has 1448 bytes of data and 134 of overhead, at 8 ns each.
  const double on_the_wire =
      8.0 * kMiB * (GetParam() - 1) / GetParam() * (1448 + 134) / 1448 * 8e-9;
  for (const rc1000_time phase : {result.transfers.scatter, result.transfers.gather}) {
    EXPECT_GE(seconds(phase), on_the_wire);
    EXPECT_LE(seconds(phase), 1.06 * on_the_wire);
  }
}

INSTANTIATE_TEST_SUITE_P(Cluster, Nodes, testing::Values(1, 2, 3, 5, 8));

TEST(Cluster, TimesAreIndependentOfFidelityAndShortcuts) {
  const auto total = [](const std::string& more) {
    Rig rig(kPapersGpu + ("cluster.nodes=3,network.profile=100gbe," + more));
    return std::pair(rig.crypt(Kind::kFpga, noise(50'000)).result.total,
                     rig.crypt(Kind::kGpu, noise(50'000)).result.total);
  };
  const auto usual = total("");
  EXPECT_EQ(total("simulation.shortcuts=false"), usual);
  EXPECT_EQ(total("simulation.fidelity=pin"), usual);
  EXPECT_EQ(total("simulation.fidelity=fast").second, usual.second);
}

TEST(Cluster, JobUnderNetworkFailureSucceedsOrNamesCause) {
  unsigned failures = 0;
  for (unsigned seed = 0; seed < 120; ++seed) {
    const std::string node = std::to_string(seed % 4);
    const std::string part = seed / 4 % 2 == 0 ? "node" : "link";
    // The job runs from about 1 ms to 5 ms.
    Rig rig(
        fmt::format("{}cluster.nodes=4,simulation.fidelity=fast,fault.node={},"
                    "fault.{}_failure=100%,fault.window={}us..",
                    kPapersGpu, node, part, seed * 45));
    try {
      rig.crypt(Kind::kGpu, noise(200'000));
      EXPECT_THAT(rig.rules(), testing::IsEmpty());
    } catch (const Error& error) {
      ++failures;
      EXPECT_EQ(error.status(), RC1000_E_NETWORK);
      EXPECT_THAT(error.what(), testing::StartsWith(fmt::format("{} {}", part, node)));
      EXPECT_THAT(rig.rules(), testing::ElementsAre("fault-injected"));
    }
  }
  EXPECT_GT(failures, 40);
}

TEST(Cluster, DeviceFailureNamesNodeAndNextJobSucceeds) {
  for (const std::string node : {"0", "2"}) {
    Rig rig(kPapersGpu +
            ("cluster.nodes=4,driver.retries=0,fault.gpu_watchdog=100%,fault.limit=1,fault.node=" +
             node));
    EXPECT_THAT(
        [&] { rig.crypt(Kind::kGpu, noise(1000)); },
        testing::ThrowsMessage<Error>(testing::StartsWith("node " + node + ": the GPU halted")));
    rig.crypt(Kind::kGpu, noise(1000));
  }
}

}  // namespace
}  // namespace rc1000::test
