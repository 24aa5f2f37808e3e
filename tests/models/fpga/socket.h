// A test bench that drives the FPGA's pins, without the rest of the board.
#pragma once

#include "models/fpga/fpga.h"
#include "tests/support/simulation.h"

namespace rc1000::test {

// kCycle runs a datapath in the TLM model of the shell, and kPin runs it in the RTL shell.
enum class Fidelity { kCycle, kPin };

// One FPGA, with a plain memory for each bank. The test drives the pins in place of the board. The
// name means a chip socket, not a TLM socket.
struct Socket : sc_core::sc_module {
  Socket(const sc_core::sc_module_name& name, Recorder& recorder, bool shortcuts = true,
         Hertz memory_hz = 33'000'000, Hertz core_hz = 70'000'000)
      : sc_module(name),
        fpga("fpga", {kUs, shortcuts, 2 * kMs, [this](const char* text) { printed += text; }},
             recorder),
        memory_clock("mclk", memory_hz),
        core_clock("vclk", core_hz) {
    fpga.memory_clock.bind(memory_clock);
    fpga.core_clock.bind(core_clock);
    fpga.reset.bind(reset);
    fpga.configured.bind(configured);
    fpga.bank_request.bind(request);
    fpga.bank_grant.bind(grant);
    fpga.control.bind(control);
    fpga.status.bind(status);
    fpga.gpo.bind(gpo);
    fpga.gpi.bind(busy);
    fpga.host_request.bind(host_request);
    fpga.irq.bind(irq);
    for (unsigned bank = 0; bank < 4; ++bank) {
      fpga.banks[bank].bind(banks[bank].socket);
      banks[bank].bytes = noise(0x10000, bank + 1);
    }
  }

  void load(const std::string& file = RC1000_AES_DESIGN) {
    const fpga::Design design = fpga::load_design(file);
    fpga.configure(fidelity == Fidelity::kPin ? fpga::as_board_design(design) : design);
  }
  void send(const Bytes& bytes) {
    for (const std::uint8_t byte : bytes) control.put(byte);
  }
  Bytes receive(std::size_t count = 1) {
    Bytes bytes(count);
    for (std::uint8_t& byte : bytes) byte = status.get();
    return bytes;
  }
  std::uint8_t answer_to(const Bytes& command) {
    send(command);
    return status.get();
  }
  void send_key() {
    send({std::uint8_t(RC1000_SHELL_LOAD_KEY + RC1000_KEY_SIZE(key.size()))});
    send(key);
  }
  void arm(unsigned lane, std::uint32_t blocks) {
    send({std::uint8_t(RC1000_SHELL_ARM + lane)});
    send(counter);
    send({std::uint8_t(blocks), std::uint8_t(blocks >> 8), std::uint8_t(blocks >> 16)});
  }
  void start(unsigned lanes) { send({std::uint8_t(RC1000_SHELL_START + lanes)}); }
  // Loads the AES design and the key, grants every bank, and arms lane 0.
  void prepare(std::uint32_t blocks) {
    load();
    grant = 0xF;
    send_key();
    arm(0, blocks);
  }
  std::vector<std::uint64_t> timers() {
    EXPECT_EQ(answer_to({RC1000_SHELL_READ_TIMERS}), RC1000_SHELL_READ_TIMERS);
    std::vector<std::uint64_t> values(RC1000_SHELL_TIMERS);
    for (std::uint64_t& value : values) std::memcpy(&value, receive(6).data(), 6);
    return values;
  }
  // The bank as it should be after its first blocks have been encrypted.
  Bytes expected(unsigned bank, std::size_t blocks) const {
    Bytes bytes = noise(0x10000, bank + 1);
    std::ranges::copy(openssl_ctr(key, counter, part(bytes, 0, 16 * blocks)), bytes.begin());
    return bytes;
  }

  fpga::Fpga fpga;
  sc_core::sc_vector<Ram> banks{"banks", 4};
  tlm::tlm_fifo<std::uint8_t> control{"control", 1};
  tlm::tlm_fifo<std::uint8_t> status{"status", 1};
  sc_core::sc_signal<Hertz> memory_clock, core_clock;
  sc_core::sc_signal<bool> reset, configured, gpo, busy, irq;
  sc_core::sc_signal<unsigned> request, grant, host_request;
  Fidelity fidelity = Fidelity::kCycle;
  std::string printed;
  Bytes key = noise(16, 11);
  Bytes counter = noise(16, 12);
};

// Randomly chosen clock rates, shell settings and block counts.
struct RandomSetup {
  Hertz memory_hz, core_hz;
  std::uint8_t depth, access_cycles;
  std::array<unsigned, 4> blocks{};

  explicit RandomSetup(std::minstd_rand& random)
      : memory_hz(rate(random)),
        core_hz(rate(random)),
        depth(2 << random() % 4),
        access_cycles(1 + random() % 3) {
    for (unsigned& count : blocks) count = 1 + random() % 60;
  }

  // Round rates make edges of the two clocks coincide.
  static Hertz rate(std::minstd_rand& random) {
    return random() % 2 == 0 ? (1 + random() % 10) * 10'000'000 : 2'000'000 + random() % 98'000'000;
  }

  void start(Socket& socket) const {
    socket.load();
    socket.grant = 0xF;
    socket.send({RC1000_SHELL_FIFO_DEPTH, depth, RC1000_SHELL_ACCESS_CYCLES, access_cycles});
    socket.send_key();
    for (unsigned lane = 0; lane < 4; ++lane) socket.arm(lane, blocks[lane]);
  }
};

}  // namespace rc1000::test
