// Tests of the PCIe link's timing and aborts.
#include "models/pci/express_link.h"

#include "tests/models/pci/plain_card.h"

namespace rc1000::test {
namespace {

// The link carries one byte per nanosecond. 256 bytes are two packets, so 296 bytes on the wire.
class ExpressLink : public testing::Test, public Simulation {
 protected:
  ExpressLink() {
    link.attach_host(cpu.socket, memory.socket, {});
    link.attach(first, 0);
    link.attach(second, 1);
  }

  Picoseconds time_of(PlainCard& card, tlm::tlm_command command) {
    const Picoseconds start = now();
    card.transfer(command, 0, data);
    return (now() - start) / kNs;
  }

  pci::ExpressLink link{"link", {1'000'000'000, 500 * kNs}, recorder};
  Initiator cpu{"cpu"};
  Ram memory{"memory"};
  PlainCard first{"first", recorder};
  PlainCard second{"second", recorder};
  Bytes data = noise(256);
};

TEST_F(ExpressLink, LatencyAppliesOnceToWriteAndTwiceToRead) {
  run([&] {
    EXPECT_EQ(time_of(first, tlm::TLM_WRITE_COMMAND), 296 + 500);
    EXPECT_EQ(memory.slice(0, 256), data);
    EXPECT_EQ(time_of(first, tlm::TLM_READ_COMMAND), 20 + 500 + 296 + 500);
  });
}

TEST_F(ExpressLink, PipelinedTransfersQueueInOneDirectionAndOverlapInOppositeDirections) {
  first.request.transaction.pipelined = second.request.transaction.pipelined = true;
  Picoseconds together = 0;
  const auto add = [&](PlainCard& card, tlm::tlm_command command) {
    const Picoseconds time = time_of(card, command);
    together += time;
  };
  run([&] { add(first, tlm::TLM_WRITE_COMMAND); }, [&] { add(second, tlm::TLM_READ_COMMAND); });
  EXPECT_EQ(together, 296 + 296);
  together = 0;
  run([&] { add(first, tlm::TLM_WRITE_COMMAND); }, [&] { add(second, tlm::TLM_WRITE_COMMAND); });
  EXPECT_EQ(together, 296 + 2 * 296);
}

TEST_F(ExpressLink, UnmappedAddressReadsAllOnes) {
  run([&] { EXPECT_EQ(cpu.read(0xF0000000), UINT32_MAX); });
  EXPECT_EQ(cpu.response(), tlm::TLM_ADDRESS_ERROR_RESPONSE);
}

}  // namespace
}  // namespace rc1000::test
