// Compares the TLM model of the shell (the logic around a datapath) with the RTL shell, each with
// and without shortcuts (the simulator's speed optimisations). All four combinations must produce
// the same bytes at the same picoseconds.
#include "tests/models/fpga/socket.h"

namespace rc1000::test {
namespace {

// Each change of an output with its time, and what the banks hold in the end.
using History = std::pair<std::vector<std::string>, std::vector<Bytes>>;

// Returns a random command. Most are well formed, but some have an invalid opcode or operand.
Bytes random_command(std::minstd_rand& random) {
  const auto below = [&random](unsigned limit) { return std::uint8_t(random() % limit); };
  Bytes command;
  switch (below(16)) {
    case 0:
      return {below(6)};
    case 1:
      return {below(256)};
    case 2:
      return {RC1000_SHELL_FIFO_DEPTH, std::uint8_t((1 << below(8)) + below(5) / 4)};
    case 3:
      return {RC1000_SHELL_ACCESS_CYCLES, below(below(2) == 0 ? 4 : 18)};
    case 4:
      return {RC1000_SHELL_READ_TIMERS};
    case 5:
    case 6:
      command = noise(17 + 8 * below(3), random());
      command[0] = RC1000_SHELL_LOAD_KEY + (command.size() - 17) / 8;
      return command;
    case 7:
    case 8:
    case 9:
      return {std::uint8_t(RC1000_SHELL_START + below(16))};
    default:
      command = noise(17, random());
      command[0] = RC1000_SHELL_ARM + below(5);
      command.insert(command.end(),
                     {std::uint8_t(8 * below(12)), 0, std::uint8_t(below(20) / 19 * 3)});
      if (below(2) == 0) command.push_back(RC1000_SHELL_START + (1 << command[0] % 4));
      return command;
  }
}

// Sends random commands while clock rates change, grants are delayed, the status port is left full,
// and the FPGA is reset or reloaded.
History disturbed_run(const std::string& design, unsigned seed, Fidelity fidelity, bool shortcuts) {
  std::minstd_rand random(seed * 7919);
  const RandomSetup setup(random);
  Simulation simulation;
  Socket socket("socket", simulation.recorder, shortcuts, setup.memory_hz, setup.core_hz);
  socket.fidelity = fidelity;
  History history;
  const auto note = [&history](const char* what, unsigned value) {
    history.first.push_back(std::to_string(now()) + what + std::to_string(value));
  };
  sc_core::sc_spawn([&] {
    for (;;) {
      sc_core::wait(socket.request.value_changed_event() | socket.busy.value_changed_event());
      note(" request and gpi ", socket.request * 10 + socket.busy);
    }
  });
  for (tlm::tlm_fifo<std::uint8_t>* port : {&socket.control, &socket.status}) {
    sc_core::sc_spawn([&, port] {
      for (;;) {
        sc_core::wait(port == &socket.control ? port->ok_to_put() : port->ok_to_get());
        note(port == &socket.control ? " taken " : " sent ", 0);
      }
    });
  }

  simulation.run([&] {
    socket.load(design);
    Bytes unsent = {RC1000_SHELL_LOAD_KEY};
    unsent.resize(1 + 16);
    for (int step = 0; step < 1500; ++step) {
      wait_for(random() % (random() % 8 == 0 ? kUs : 100 * kNs) + 1);
      if (unsent.empty()) unsent = random_command(random);
      if (socket.control.nb_put(unsent.front())) unsent.erase(unsent.begin());
      if (std::uint8_t byte = 0; random() % 4 != 0 && socket.status.nb_get(byte)) {
        note(" status ", byte);
      }
      if (random() % 4 == 0) socket.grant = socket.request & (socket.grant | random());
      const unsigned event = random() % 1000;
      if (event < 3) socket.core_clock = RandomSetup::rate(random);
      if (event >= 3 && event < 6) socket.memory_clock = RandomSetup::rate(random);
      socket.reset = event == 6 || (socket.reset && event < 800);
      if (event == 7) socket.load(design);
      if (event == 6 || event == 7) unsent.clear();
    }
    socket.reset = true;
    wait_for(kUs);
  });
  for (const Ram& bank : socket.banks) history.second.push_back(bank.bytes);
  for (const Diagnostic& found : simulation.recorder.diagnostics()) {
    if (is_error(found)) history.first.push_back(found.message);
  }
  return history;
}

void expect_one_history(const std::string& design, unsigned first_seed, unsigned seeds) {
  unsigned runs_with_work = 0;
  for (unsigned seed = first_seed; seed < first_seed + seeds; ++seed) {
    const History rtl = disturbed_run(design, seed, Fidelity::kPin, false);
    runs_with_work += rtl.second[0] != noise(0x10000, 1) ? 1 : 0;
    for (const auto& [fidelity, shortcuts] :
         {std::pair(Fidelity::kPin, true), {Fidelity::kCycle, true}, {Fidelity::kCycle, false}}) {
      SCOPED_TRACE(testing::Message()
                   << design << ", seed " << seed << ", pin " << (fidelity == Fidelity::kPin)
                   << ", shortcuts " << shortcuts);
      const History other = disturbed_run(design, seed, fidelity, shortcuts);
      const auto [ours, theirs] = std::ranges::mismatch(rtl.first, other.first);
      ASSERT_EQ(ours == rtl.first.end() ? "the end" : *ours,
                theirs == other.first.end() ? "the end" : *theirs);
      ASSERT_TRUE(rtl.second == other.second);
    }
  }
  EXPECT_GT(runs_with_work, seeds / 2);
}

TEST(TwoShells, AgreeExactlyUnderRandomCommandsAndClocksAndResets) {
  expect_one_history(RC1000_AES_DESIGN, 1, 100);
}

TEST(TwoShells, AgreeForKeylessTwoLaneSingleCycleDatapath) {
  expect_one_history(RC1000_ROT13_DESIGN, 1000, 50);
}

TEST(TwoShells, AgreeForDatapathThatFillsOutputFifo) {
  expect_one_history(test_design("bursty"), 2000, 50);
}

TEST(SlowTwoShells, AgreeOverManyMoreSeeds) {
  expect_one_history(RC1000_AES_DESIGN, 10000, 2000);
}

}  // namespace
}  // namespace rc1000::test
