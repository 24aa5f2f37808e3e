// The RC1000 in a user's SystemC platform: a CPU, a memory and a bus that do not model PCI.
// docs/systemc.md says how to build it.
#include <rc1000/card_module.h>
#include <rc1000/regs/board.h>
#include <rc1000/regs/pci.h>
#include <rc1000/regs/plx9080.h>
#include <rc1000/shell_protocol.h>
#include <tlm_utils/multi_passthrough_initiator_socket.h>
#include <tlm_utils/multi_passthrough_target_socket.h>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <cstdio>
#include <cstring>
#include <vector>

namespace {

using sc_core::SC_NS;
using sc_core::sc_time;

// The address map. The top byte chooses a target, in the order in which they are bound.
constexpr std::uint32_t kRam = 0x0000'0000;
constexpr std::uint32_t kConfig = 0x0100'0000;
constexpr std::uint32_t kPlx = 0x0200'0000;
constexpr std::uint32_t kBoard = 0x0400'0000;

struct Bus : sc_core::sc_module {
  tlm_utils::multi_passthrough_target_socket<Bus> masters{"masters"};
  tlm_utils::multi_passthrough_initiator_socket<Bus> targets{"targets"};

  explicit Bus(const sc_core::sc_module_name& name) : sc_module(name) {
    masters.register_b_transport(this, &Bus::transport);
  }

  void transport(int /*master*/, tlm::tlm_generic_payload& payload, sc_time& delay) {
    const std::uint64_t address = payload.get_address();
    if (address >> 24 >= targets.size())
      return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    const unsigned words = (payload.get_data_length() + 3) / 4;
    delay += sc_time(100 + 10 * words, SC_NS);
    payload.set_address(address & 0xFF'FFFF);
    targets[static_cast<int>(address >> 24)]->b_transport(payload, delay);
    payload.set_address(address);
  }
};

struct Ram : sc_core::sc_module {
  tlm_utils::simple_target_socket<Ram> socket{"socket"};
  std::vector<std::uint8_t> bytes = std::vector<std::uint8_t>(0x10000);

  explicit Ram(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &Ram::transport);
  }

  void transport(tlm::tlm_generic_payload& payload, sc_time& /*delay*/) {
    const std::size_t length = payload.get_data_length();
    if (payload.get_address() + length > bytes.size())
      return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    std::uint8_t* place = &bytes[payload.get_address()];
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), place, length);
    if (payload.is_write()) std::memcpy(place, payload.get_data_ptr(), length);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }
};

// Uses the card to encrypt 4 KiB of zeros, with an all-zero key and counter.
class Cpu : public sc_core::sc_module {
 public:
  tlm_utils::simple_initiator_socket<Cpu> socket{"socket"};
  sc_core::sc_in<bool> interrupt{"interrupt"};

  Cpu(const sc_core::sc_module_name& name, rc1000::CardModule& card)
      : sc_module(name), card_(card) {
    SC_THREAD(run);
  }

 private:
#if SC_VERSION_MAJOR < 3
  SC_HAS_PROCESS(Cpu);
#endif

  std::uint32_t access(tlm::tlm_command command, std::uint32_t address, std::uint32_t value,
                       unsigned bytes) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
    payload.set_data_length(bytes);
    payload.set_streaming_width(bytes);
    sc_time delay;
    socket->b_transport(payload, delay);
    wait(delay);
    if (!payload.is_response_ok()) SC_REPORT_ERROR(name(), payload.get_response_string().c_str());
    return value;
  }
  std::uint32_t read(std::uint32_t address) { return access(tlm::TLM_READ_COMMAND, address, 0, 4); }
  void write(std::uint32_t address, std::uint32_t value, unsigned bytes = 4) {
    access(tlm::TLM_WRITE_COMMAND, address, value, bytes);
  }

  void send(std::uint32_t byte, unsigned times = 1) {
    for (unsigned i = 0; i < times; ++i) {
      while ((read(kBoard + RC1000_BOARD_FPGA_STATE) & RC1000_BOARD_FPGA_STATE_CONTROL_FULL) != 0)
        continue;
      write(kBoard + RC1000_BOARD_CONTROL, byte);
    }
  }

  void transfer(std::uint32_t direction) {
    write(kBoard + RC1000_BOARD_BANK_REQUEST, 1);
    while ((read(kBoard + RC1000_BOARD_BANK_STATUS) & 1) == 0) continue;
    write(kPlx + PLX9080_DMAMODE0, PLX9080_DMAMODE_WIDTH | PLX9080_DMAMODE_BURST |
                                       PLX9080_DMAMODE_DONE_INTERRUPT |
                                       PLX9080_DMAMODE_INTERRUPT_TO_PCI);
    write(kPlx + PLX9080_DMAPADR0, kRam);
    write(kPlx + PLX9080_DMALADR0, RC1000_CARD_LOCAL_SRAM);
    write(kPlx + PLX9080_DMASIZ0, 4096);
    write(kPlx + PLX9080_DMADPR0, direction);
    write(kPlx + PLX9080_DMACSR0, PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START, 1);
    wait(interrupt.posedge_event());
    write(kPlx + PLX9080_DMACSR0, PLX9080_DMACSR_CLEAR_INTERRUPT, 1);
    write(kBoard + RC1000_BOARD_BANK_RELEASE, 1);
  }

  void run() {
    card_.load_design();
    const sc_time start = sc_core::sc_time_stamp();  // NOLINT(performance-*): the time moves on
    write(kConfig + RC1000_PCI_COMMAND, RC1000_PCI_COMMAND_MEMORY | RC1000_PCI_COMMAND_MASTER, 2);
    write(kPlx + PLX9080_INTCSR, PLX9080_INTCSR_PCI_ENABLE | PLX9080_INTCSR_DMA0_ENABLE);
    transfer(0);
    send(RC1000_SHELL_LOAD_KEY);
    send(0, 16);
    send(RC1000_SHELL_ARM + 0);
    send(0, 16);
    for (const std::uint32_t byte : {0, 1, 0}) send(byte);  // 256 blocks
    send(RC1000_SHELL_START + 1);
    while ((read(kBoard + RC1000_BOARD_STATUS) & RC1000_BOARD_STATUS_VALID) == 0) continue;
    transfer(PLX9080_DMADPR_TO_PCI);
    std::printf("4 KiB in %.1f us\n", (sc_core::sc_time_stamp() - start).to_seconds() * 1e6);
  }

  rc1000::CardModule& card_;
};

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
  rc1000::CardModule card("card", "fpga.core_clock=50MHz");
  Cpu cpu("cpu", card);
  Bus bus("bus");
  Ram ram("ram");
  sc_core::sc_signal<bool> interrupt("interrupt");

  cpu.socket.bind(bus.masters);
  card.dma.bind(bus.masters);
  bus.targets.bind(ram.socket);
  bus.targets.bind(card.config);
  bus.targets.bind(card.bar0);
  bus.targets.bind(card.bar2);
  bus.targets.bind(card.bar3);
  card.interrupt.bind(interrupt);
  cpu.interrupt.bind(interrupt);
  sc_core::sc_start();

  for (std::size_t i = 0; i < 16; ++i) std::printf("%02x", ram.bytes[kRam + i]);
  std::printf("\n");
  return card.errors() == 0 ? 0 : 1;
}
