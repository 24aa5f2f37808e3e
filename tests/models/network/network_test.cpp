// Tests of interfaces, links and the switch against calculated times. At 1 Gb/s a byte takes 8 ns.
#include "platform/machine/network.h"

#include "tests/support/simulation.h"

namespace rc1000::test {
namespace {

class Ethernet : public testing::Test, public Simulation {
 protected:
  // The time to send one full frame (payload and overhead), and the latency of link, switch and
  // link.
  static constexpr Picoseconds kFrame = (1000 + 250) * 8 * kNs;
  static constexpr Picoseconds kFlight = 5 * kUs + 3 * kUs + 5 * kUs;

  void build(const std::string& more = "") {
    platform::Settings settings;
    settings.assign_all(
        "cluster.nodes=4,network.frame_payload=1000,network.frame_overhead=250,"
        "network.latency=5us,network.switch_latency=3us," +
        more);
    network = std::make_unique<platform::Network>("network", settings, recorder);
  }

  // Sends a message, and returns the time at which all of it has arrived.
  Picoseconds deliver(unsigned from, unsigned to, std::size_t bytes) {
    const Bytes data = noise(bytes, from + 1);
    Bytes received(bytes);
    const std::uint64_t message = ++messages;
    network->interface_of(to).expect(message, received);
    EXPECT_TRUE(network->interface_of(from).send(to, message, data, {}));
    EXPECT_TRUE(received == data);
    return now();
  }

  std::unique_ptr<platform::Network> network;
  std::uint64_t messages = 0;
};

TEST_F(Ethernet, ShortFrameIsSerialisedOnBothLinks) {
  build();
  run([&] { EXPECT_EQ(deliver(0, 2, 50), 2 * (50 + 250) * 8 * kNs + kFlight); });
}

TEST_F(Ethernet, StoreAndForwardAddsOneFrameTimeToLongMessage) {
  build();
  run([&] { EXPECT_EQ(deliver(1, 3, 320'000), (320 + 1) * kFrame + kFlight); });
}

TEST_F(Ethernet, CableLatencyAppliesOncePerMessage) {
  build("network.latency=1s");
  run([&] { EXPECT_EQ(deliver(1, 3, 320'000), (320 + 1) * kFrame + 2000 * kMs + 3 * kUs); });
}

TEST_F(Ethernet, OppositeDirectionsAndOtherNodePairsDoNotInterfere) {
  build();
  const auto alone = [&](unsigned from, unsigned to) {
    return [=, this] { EXPECT_EQ(deliver(from, to, 320'000), 321 * kFrame + kFlight); };
  };
  run(alone(0, 1), alone(1, 0), alone(2, 3), alone(3, 2));
}

TEST_F(Ethernet, SendersToOneNodeAlternateAndSaturateLink) {
  build();
  std::vector<Picoseconds> ends;
  const auto from = [&](unsigned node) {
    return [&, node] { ends.push_back(deliver(node, 0, 320'000)); };
  };
  run(from(1), from(2), from(3));
  const Picoseconds last = (3 * 320 + 1) * kFrame + kFlight;
  EXPECT_THAT(ends, testing::ElementsAre(last - 64 * kFrame, last - 32 * kFrame, last));
}

TEST_F(Ethernet, MessagesFromOneNodeShareOneLink) {
  build();
  Picoseconds last = 0;
  run([&] { last = deliver(0, 1, 320'000); }, [&] { last = deliver(0, 2, 320'000); });
  EXPECT_EQ(last, (2 * 320 + 1) * kFrame + kFlight);
}

TEST_F(Ethernet, MessageWithoutBufferOrDestinationIsLost) {
  build();
  run([&] {
    Bytes room(10);
    network->interface_of(1).expect(1, room);
    EXPECT_FALSE(network->interface_of(0).send(1, 1, noise(11), {}));
    EXPECT_FALSE(network->interface_of(0).send(1, 2, noise(1), {}));
    EXPECT_FALSE(network->interface_of(0).send_control(4, {}));
    EXPECT_EQ(room, Bytes(10));
  });
}

TEST_F(Ethernet, FailedLinkDropsBothDirectionsWhileOtherLinksWork) {
  build("fault.link_failure=100%,fault.node=2,fault.window=1ms..");
  run([&] {
    deliver(0, 2, 100);
    wait_until(kMs);
    EXPECT_FALSE(network->interface_of(0).send_control(2, {}));
    EXPECT_FALSE(network->interface_of(2).send_control(1, {}));
    deliver(0, 1, 100);
  });
  EXPECT_THAT(network->outage_of(2),
              testing::Optional(testing::Field(&platform::Network::Outage::since, kMs)));
  EXPECT_FALSE(network->outage_of(0));
}

}  // namespace
}  // namespace rc1000::test
