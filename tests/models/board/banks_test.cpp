// Tests of the SRAM together with the bank arbiter and the local bus.
#include "models/board/bank_arbiter.h"
#include "models/board/local_bus.h"
#include "models/board/sram.h"
#include "tests/support/simulation.h"

namespace rc1000::test {
namespace {

using testing::ElementsAre;

constexpr Picoseconds kLatency = 100 * kNs;

class Banks : public testing::Test, public Simulation {
 protected:
  Banks() {
    arbiter.host_request.bind(host_request);
    arbiter.fpga_request.bind(fpga_request);
    arbiter.host_grant.bind(host_grant);
    arbiter.fpga_grant.bind(fpga_grant);
    sram.host_grant.bind(host_grant);
    sram.fpga_grant.bind(fpga_grant);
    host.socket.bind(local_bus.master);
    local_bus.map(RC1000_CARD_LOCAL_SRAM, RC1000_CARD_SRAM_BYTES, sram.host);
    local_bus.map(RC1000_CARD_LOCAL_BOARD, 256, registers.socket);
    for (unsigned bank = 0; bank < 4; ++bank) fpga[bank].socket.bind(sram.fpga[bank]);
  }

  static void ask(sc_core::sc_signal<unsigned>& request, unsigned banks) {
    request = banks;
    wait_for(kLatency + 1);
  }

  board::BankArbiter arbiter{"arbiter", {kLatency}, recorder};
  board::Sram sram{"sram", recorder};
  board::LocalBus local_bus{"local_bus", recorder};
  Ram registers{"registers", 256};
  Initiator host{"host"};
  sc_core::sc_vector<Initiator> fpga{"fpga", 4};
  sc_core::sc_signal<unsigned> host_request, fpga_request, host_grant, fpga_grant;
};

TEST_F(Banks, FirstRequesterGetsBankAfterLatencyAndIsNotPreempted) {
  run([&] {
    fpga_request = 0b0011;
    wait_for(kLatency - 1);
    EXPECT_EQ(fpga_grant, 0);
    ask(host_request, 0b0110);
    EXPECT_EQ(fpga_grant, 0b0011);
    EXPECT_EQ(host_grant, 0b0100);

    fpga_request = 0;
    wait_for(1);
    EXPECT_EQ(fpga_grant, 0);
    EXPECT_EQ(host_grant, 0b0100);
    wait_for(kLatency);
    EXPECT_EQ(host_grant, 0b0110);
  });
}

TEST_F(Banks, HostWinsTieEvenWhenDeltaCyclesLater) {
  run([&] {
    fpga_request = 1;
    for (int delta = 0; delta < 3; ++delta) sc_core::wait(sc_core::SC_ZERO_TIME);
    ask(host_request, 1);
    EXPECT_EQ(host_grant, 1);
    EXPECT_EQ(fpga_grant, 0);
  });
}

TEST_F(Banks, HostSeesOneRangeAndFpgaSeesFourBanks) {
  run([&] {
    ask(host_request, 0xF);
    host.write_bytes(2 * RC1000_CARD_BANK_BYTES - 4, hex("0100000002000000"));
    ask(host_request, 0);
    ask(fpga_request, 0xF);
    EXPECT_EQ(fpga[1].read(RC1000_CARD_BANK_BYTES - 4), 1);
    EXPECT_EQ(fpga[2].read(0), 2);
    fpga[1].read(RC1000_CARD_BANK_BYTES);
    EXPECT_EQ(fpga[1].response(), tlm::TLM_ADDRESS_ERROR_RESPONSE);
  });
  EXPECT_TRUE(rules().empty());
}

TEST_F(Banks, UnownedBankLosesWritesAndReadsAllOnes) {
  run([&] {
    ask(host_request, 0b01);
    host.write_bytes(RC1000_CARD_BANK_BYTES - 2, hex("11223344"));
    EXPECT_EQ(host.read_bytes(RC1000_CARD_BANK_BYTES - 2, 4), hex("1122ffff"));
    EXPECT_EQ(host.peek(RC1000_CARD_BANK_BYTES - 2), 0x2211);
  });
  EXPECT_THAT(rules(), testing::Each("bank-not-owned"));
  EXPECT_THAT(recorder.diagnostics().at(0).message,
              testing::HasSubstr("the host wrote to SRAM bank 1"));
}

TEST_F(Banks, DmiIsValidOnlyWhileFpgaOwnsBank) {
  run([&] {
    tlm::tlm_dmi dmi;
    EXPECT_FALSE(fpga[2].socket->get_direct_mem_ptr(fpga[2].request, dmi));
    ask(fpga_request, 0b0100);
    ASSERT_TRUE(fpga[2].socket->get_direct_mem_ptr(fpga[2].request, dmi));
    dmi.get_dmi_ptr()[dmi.get_end_address()] = 0x5A;
    EXPECT_EQ(host.peek(3 * RC1000_CARD_BANK_BYTES - 1), 0x5A);
    ask(fpga_request, 0b0110);
    EXPECT_EQ(fpga[2].invalidations, 0);
    ask(fpga_request, 0b0010);
    EXPECT_EQ(fpga[2].invalidations, 1);
  });
}

TEST_F(Banks, LocalBusMapsRegistersAfterSramAndReportsUnmappedAddresses) {
  run([&] {
    host.write(RC1000_CARD_LOCAL_BOARD + 8, 0x33);
    EXPECT_EQ(registers.bytes[8], 0x33);
    EXPECT_EQ(host.read(RC1000_CARD_LOCAL_BOARD + 256), UINT32_MAX);
  });
  EXPECT_THAT(rules(), ElementsAre("local-address-unmapped"));
}

}  // namespace
}  // namespace rc1000::test
