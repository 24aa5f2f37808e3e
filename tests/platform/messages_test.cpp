// Messages between nodes, and the checker's reports about them.
#include <rc1000/card.h>

#include "sw/fastaes/device_group.h"
#include "tests/support/rig.h"

namespace rc1000::test {
namespace {

constexpr rc1000_time kNoTimeout = RC1000_FOREVER;

class Messages : public testing::Test {
 protected:
  void open(const std::string& more = "") {
    rig = std::make_unique<Rig>("cluster.nodes=3," + more);
  }
  rc1000_node* node(unsigned number) const { return rig->node(number); }
  void on(unsigned number, std::function<void()> work) {
    group.start(node(number), std::move(work));
  }
  void TearDown() override { group.finish(); }

  std::unique_ptr<Rig> rig;
  fastaes::DeviceGroup group;
  const Bytes data = noise(100'000);
  Bytes room = Bytes(200'000);
  rc1000_message message{};
};

TEST_F(Messages, MessageArrivesIntactAfterThreeLatenciesPlusFrameTime) {
  open("host.call_time=1ns");
  on(2, [this] {
    EXPECT_OK(rc1000_receive(node(2), 0, 7, room.data(), room.size(), kNoTimeout, &message));
  });
  const rc1000_time start = rc1000_now(node(0));
  ASSERT_OK(rc1000_send(node(0), 2, 7, data.data(), data.size(), kNoTimeout));
  // The offer and its acceptance (32 bytes, over two links each), the data in 70 frames, and one
  // more full frame (1448 bytes) that the switch stores. Each frame has 134 bytes of overhead.
  const double wire_bytes = 2 * 2 * (32 + 134) + 100'000 + 70 * 134 + 1448 + 134;
  EXPECT_NEAR(seconds(rc1000_now(node(0)) - start), 10e-6 + 3 * 14e-6 + wire_bytes * 8e-9, 3e-9);
  ASSERT_OK(rc1000_delay(node(0), RC1000_US));
  EXPECT_EQ(std::pair(message.from, message.bytes), std::pair(0U, data.size()));
  EXPECT_TRUE(part(room, 0, data.size()) == data);
}

TEST_F(Messages, TimeoutReportShowsActiveSenderAsNotWaiting) {
  open();
  on(1, [this] { EXPECT_OK(rc1000_send(node(1), 2, 0, data.data(), data.size(), kNoTimeout)); });
  on(2, [this] {
    EXPECT_OK(rc1000_receive(node(2), 1, 0, room.data(), room.size(), kNoTimeout, nullptr));
  });
  ASSERT_OK(rc1000_delay(node(0), 400 * RC1000_US));  // the transfer takes about 900 us
  EXPECT_EQ(rc1000_timed_out(node(0), "late"), RC1000_E_TIMEOUT);
  EXPECT_THAT(rig->diagnostics().at(0).state,
              testing::Contains(testing::HasSubstr("thread1 is in rc1000_send()")));
}

TEST_F(Messages, AreMatchedByTagAndSenderAndOtherwiseArriveInOrder) {
  open();
  for (const auto& [from, tag, bytes] : {std::tuple(1, 5, 10), {2, 5, 20}, {2, 6, 0}, {2, 5, 40}}) {
    on(from, [this, from = from, tag = tag, bytes = bytes] {
      EXPECT_OK(rc1000_send(node(from), 0, tag, data.data(), bytes, kNoTimeout));
    });
    ASSERT_OK(rc1000_delay(node(0), RC1000_MS));
  }
  for (const auto& [from, tag, bytes] : {std::tuple(RC1000_ANY_NODE, 6, 0),
                                         {2, 5, 20},
                                         {RC1000_ANY_NODE, 5, 10},
                                         {RC1000_ANY_NODE, 5, 40}}) {
    ASSERT_OK(rc1000_receive(node(0), from, tag, room.data(), room.size(), kNoTimeout, &message));
    EXPECT_EQ(message.bytes, bytes);
  }
}

TEST_F(Messages, OversizedMessageIsRejectedAndStaysQueued) {
  open();
  on(1, [this] { EXPECT_OK(rc1000_send(node(1), 0, 0, data.data(), 11, kNoTimeout)); });
  EXPECT_FAILS(rc1000_receive(node(0), 1, 0, room.data(), 10, kNoTimeout, &message),
               RC1000_E_ARGUMENT, "has 11 bytes, and the buffer has room for 10");
  EXPECT_EQ(std::pair(message.from, message.bytes), std::pair(1U, std::size_t{11}));
  EXPECT_OK(rc1000_receive(node(0), 1, 0, room.data(), 11, kNoTimeout, nullptr));
}

TEST_F(Messages, TimedOutSendIsNeverReceived) {
  open();
  EXPECT_FAILS(rc1000_send(node(0), 1, 3, data.data(), 5, RC1000_MS), RC1000_E_TIMEOUT,
               "tag 3 by node 1");
  EXPECT_FAILS(rc1000_receive(node(1), 0, 3, room.data(), 5, RC1000_MS, nullptr), RC1000_E_TIMEOUT,
               "tag 3 from node 0");
}

TEST_F(Messages, MutualSendReportsDeadlock) {
  open();
  on(1, [this] {
    EXPECT_EQ(rc1000_send(node(1), 0, 2, data.data(), 5, kNoTimeout), RC1000_E_DEADLOCK);
  });
  EXPECT_FAILS(rc1000_send(node(0), 1, 1, data.data(), 5, kNoTimeout), RC1000_E_DEADLOCK,
               "can never end");
  EXPECT_THAT(
      rig->diagnostics().at(0).state,
      testing::Contains(testing::ContainsRegex("^node 1: thread1 has waited .* tag 2 by node 0")));
}

TEST_F(Messages, BadArgumentsAreNamed) {
  open();
  const auto send = [this](unsigned to, const void* bytes, std::size_t count) {
    return rc1000_send(node(0), to, 0, bytes, count, kNoTimeout);
  };
  EXPECT_FAILS(send(0, data.data(), 1), RC1000_E_ARGUMENT, "with itself");
  EXPECT_FAILS(send(3, data.data(), 1), RC1000_E_ARGUMENT, "no node 3");
  EXPECT_FAILS(send(RC1000_ANY_NODE, data.data(), 1), RC1000_E_ARGUMENT, "to one node");
  EXPECT_FAILS(send(1, nullptr, 1), RC1000_E_ARGUMENT, "`data` is null");
  EXPECT_FAILS(send(1, data.data(), SIZE_MAX), RC1000_E_ARGUMENT, "not all memory");
  EXPECT_FAILS(rc1000_receive(node(0), 1, 0, const_cast<char*>("constant"), 4, kNoTimeout, nullptr),
               RC1000_E_ARGUMENT, "not all memory");
  rig.reset();
  open("cluster.nodes=1");
  EXPECT_FAILS(send(1, data.data(), 1), RC1000_E_ARGUMENT, "set cluster.nodes");
}

TEST_F(Messages, FailedNodeGetsErrorImmediatelyAndPeersAfterTimeout) {
  open("fault.node_failure=100%,fault.node=1,network.timeout=50ms");
  const auto expect_failure_after = [this](unsigned number, unsigned from, double time) {
    EXPECT_FAILS(rc1000_receive(node(number), from, 0, room.data(), 9, kNoTimeout, nullptr),
                 RC1000_E_NETWORK, "node 1 has failed");
    EXPECT_NEAR(seconds(rc1000_now(node(number))), time, 1e-3);
  };
  on(1, [=] { expect_failure_after(1, 0, 0); });
  on(2, [=] { expect_failure_after(2, 1, 50e-3); });
  EXPECT_FAILS(rc1000_send(node(0), 1, 0, data.data(), 9, kNoTimeout), RC1000_E_NETWORK,
               "node 1 has failed");
  EXPECT_THAT(rig->rules(), testing::ElementsAre("fault-injected"));
}

TEST_F(Messages, NodeFailingDuringTransferGetsErrorImmediately) {
  for (const unsigned sender : {0, 1}) {
    rig.reset();
    open("fault.node_failure=100%,fault.node=1,fault.window=500us..,network.timeout=50ms");
    const auto take_part = [&](unsigned number, double time) {
      EXPECT_FAILS(number == sender ? rc1000_send(node(number), 1 - number, 0, data.data(),
                                                  data.size(), kNoTimeout)
                                    : rc1000_receive(node(number), sender, 0, room.data(),
                                                     room.size(), kNoTimeout, nullptr),
                   RC1000_E_NETWORK, "node 1 has failed");
      EXPECT_NEAR(seconds(rc1000_now(node(number))), time, 1e-3);
    };
    fastaes::DeviceGroup other;
    other.start(node(1), [&] { take_part(1, 0); });
    take_part(0, 50e-3);
    other.finish();
  }
}

TEST_F(Messages, CallTimeoutPrecedesOutageAndWildcardReceiveReportsOutage) {
  open("fault.link_failure=100%,fault.node=1,network.timeout=50ms");
  const rc1000_time start = rc1000_now(node(0));
  EXPECT_FAILS(rc1000_send(node(0), 1, 0, data.data(), 9, RC1000_MS), RC1000_E_TIMEOUT,
               "by node 1");
  EXPECT_FAILS(rc1000_receive(node(0), 1, 0, room.data(), 9, RC1000_MS, nullptr), RC1000_E_TIMEOUT,
               "from node 1");
  EXPECT_NEAR(seconds(rc1000_now(node(0)) - start), 2e-3, 1e-4);
  EXPECT_THAT(rig->diagnostics().back().state, testing::Contains(testing::StartsWith("link 1, ")));

  on(2, [this] { EXPECT_OK(rc1000_send(node(2), 0, 0, data.data(), 9, kNoTimeout)); });
  const auto receive = [this] {
    return rc1000_receive(node(0), RC1000_ANY_NODE, 0, room.data(), 9, kNoTimeout, nullptr);
  };
  EXPECT_OK(receive());
  EXPECT_FAILS(receive(), RC1000_E_NETWORK, "link 1, ");
  EXPECT_NEAR(seconds(rc1000_now(node(0)) - start), 50e-3, 1e-4);
}

TEST_F(Messages, SendWithZeroTimeoutReachesWaitingReceiver) {
  open();
  on(1, [this] { EXPECT_OK(rc1000_receive(node(1), 0, 0, room.data(), 9, kNoTimeout, nullptr)); });
  ASSERT_OK(rc1000_delay(node(0), RC1000_MS));
  EXPECT_OK(rc1000_send(node(0), 1, 0, data.data(), 9, 0));
}

TEST_F(Messages, PollIsNotEndlessWhileMessageIsInFlight) {
  open("check.poll_limit=1000,network.bandwidth=10Mb/s");
  bool arrived = false;
  on(1, [this] { EXPECT_OK(rc1000_send(node(1), 2, 0, data.data(), data.size(), kNoTimeout)); });
  on(2, [&] {
    arrived =
        rc1000_receive(node(2), 1, 0, room.data(), room.size(), kNoTimeout, nullptr) == RC1000_OK;
  });
  while (!arrived) ASSERT_OK(rc1000_delay(node(0), RC1000_US));
}

TEST_F(Messages, NodesHaveSeparateCardsAndMemory) {
  open();
  std::array<std::uint8_t*, 3> srams{};
  std::array<std::uint64_t, 3> addresses{};
  for (unsigned number = 0; number < 3; ++number) {
    rc1000_device* card = nullptr;
    void* memory = nullptr;
    ASSERT_OK(
        rc1000_find_device(node(number), RC1000_CARD_VENDOR_ID, RC1000_CARD_DEVICE_ID, 0, &card));
    ASSERT_OK(rc1000_sram_pointer(card, &memory));
    srams[number] = static_cast<std::uint8_t*>(memory);
    ASSERT_OK(rc1000_dma_alloc(card, 16, &memory, &addresses[number]));
  }
  srams[1][0] = 0xAB;
  EXPECT_EQ(srams[0][0] | srams[2][0], 0);
  EXPECT_THAT(addresses, testing::Each(addresses[0]));
}

}  // namespace
}  // namespace rc1000::test
