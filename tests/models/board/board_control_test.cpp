// Tests of the board's registers: clocks, bank requests, ports and reset.
#include "models/board/board_control.h"

#include <rc1000/regs/board.h>

#include "tests/models/fpga/socket.h"
#include "tests/support/simulation.h"

namespace rc1000::test {
namespace {

using testing::ElementsAre;

class BoardControl : public testing::Test, public Simulation {
 protected:
  BoardControl() {
    cpu.socket.bind(control.registers);
    control.interrupt.bind(interrupt);
    control.memory_clock.bind(memory_clock);
    control.core_clock.bind(core_clock);
    control.local_reset.bind(local_reset);
    control.fpga_reset.bind(reset);
    control.fpga_configured.bind(configured);
    control.fpga_irq.bind(fpga_irq);
    control.host_request.bind(request);
    control.host_grant.bind(host_grant);
    control.fpga_grant.bind(fpga_grant);
  }

  void set(unsigned offset, std::uint32_t value) {
    cpu.write(offset, value);
    wait_for(kNs);
  }

  Socket socket{"socket", recorder};
  board::BoardControl control{"control", {33'000'000, 70'000'000}, socket.fpga, recorder};
  Initiator cpu{"cpu"};
  sc_core::sc_signal<bool> interrupt, local_reset, reset, configured, fpga_irq;
  sc_core::sc_signal<Hertz> memory_clock, core_clock;
  sc_core::sc_signal<unsigned> request, host_grant, fpga_grant;
};

TEST_F(BoardControl, ClockRejectsFrequenciesOutsideGeneratorRange) {
  run([&] {
    EXPECT_EQ(core_clock, 70'000'000);
    set(RC1000_BOARD_VCLK, 400'001);
    set(RC1000_BOARD_MCLK, 100'000'001);
    EXPECT_EQ(core_clock, 400'001);
    EXPECT_EQ(memory_clock, 33'000'000);
    EXPECT_EQ(cpu.read(RC1000_BOARD_MCLK), 33'000'000);
  });
  EXPECT_THAT(rules(), ElementsAre("clock-out-of-range"));
}

TEST_F(BoardControl, BankRequestsAccumulateAndInterruptWhenAllAreGranted) {
  run([&] {
    set(RC1000_BOARD_IRQ_ENABLE, RC1000_BOARD_IRQ_BANKS_GRANTED);
    set(RC1000_BOARD_BANK_REQUEST, 0b0001);
    host_grant = 0b0001;
    fpga_grant = 0b1000;
    set(RC1000_BOARD_BANK_REQUEST, 0b1000);
    EXPECT_EQ(request, 0b1001);
    // 0x881: the host waits for bank 3 (0x800), the FPGA owns it (0x80), and the host owns bank 0.
    EXPECT_EQ(cpu.read(RC1000_BOARD_BANK_STATUS), 0x881);
    EXPECT_FALSE(interrupt);
    set(RC1000_BOARD_BANK_RELEASE, 0b1000);
    EXPECT_TRUE(interrupt);
  });
}

TEST_F(BoardControl, ControlPortBuffersOneByte) {
  run([&] {
    configured = true;
    set(RC1000_BOARD_IRQ_ENABLE, RC1000_BOARD_IRQ_CONTROL_EMPTY);
    set(RC1000_BOARD_CONTROL, 0x11);
    EXPECT_EQ(cpu.read(RC1000_BOARD_FPGA_STATE),
              RC1000_BOARD_FPGA_STATE_CONTROL_FULL | RC1000_BOARD_FPGA_STATE_CONFIGURED);
    EXPECT_FALSE(interrupt);
    set(RC1000_BOARD_CONTROL, 0x22);
    EXPECT_EQ(control.control_port.get(), 0x11);
    wait_for(kNs);
    EXPECT_TRUE(interrupt);
  });
  EXPECT_THAT(rules(), ElementsAre("control-port-overrun"));
}

TEST_F(BoardControl, StatusPortIsEmptiedByReadButNotByDebugRead) {
  run([&] {
    control.status_port.put(0x81);
    set(RC1000_BOARD_IRQ_ENABLE, RC1000_BOARD_IRQ_STATUS_FULL);
    // 0x181 is the byte with the VALID flag, 0x100.
    EXPECT_EQ(cpu.peek(RC1000_BOARD_STATUS), 0x181);
    EXPECT_TRUE(interrupt);
    EXPECT_EQ(cpu.read(RC1000_BOARD_STATUS), 0x181);
    wait_for(kNs);
    EXPECT_FALSE(interrupt);
    EXPECT_EQ(cpu.read(RC1000_BOARD_STATUS), 0);
  });
}

TEST_F(BoardControl, ResetEmptiesBothPorts) {
  run([&] {
    control.status_port.put(1);
    set(RC1000_BOARD_CONTROL, 2);
    set(RC1000_BOARD_FPGA_RESET, RC1000_BOARD_FPGA_RESET_ASSERT);
    EXPECT_TRUE(reset);
    EXPECT_EQ(cpu.read(RC1000_BOARD_FPGA_STATE), 0);
  });
}

}  // namespace
}  // namespace rc1000::test
