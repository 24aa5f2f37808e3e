// Baseline: the whole FPGA as it is usually bound to SystemC. `verilator --sc` of the very RTL that
// `--fidelity pin` runs, an sc_clock for each domain, an sc_signal for every pin, and a clocked
// SC_METHOD for the SRAM. There is no bus, and the host is a thread at the control port.
#include <Vshell.h>
#include <rc1000/shell_protocol.h>

#include <initializer_list>
#include <systemc>

#include "sw/bench/workload.h"

using namespace rc1000::bench;
using namespace sc_core;

namespace {

class Board : public sc_module {
 public:
  Board(const sc_module_name& name, Workload& workload) : sc_module(name), workload_(workload) {
    fpga_.mclk_i(memory_clock_);
    fpga_.vclk_i(core_clock_);
    fpga_.rst_ni(reset_n_);
    fpga_.bank_req_o(banks_);
    fpga_.bank_gnt_i(banks_);
    fpga_.sram_en_o(enable_);
    fpga_.sram_we_o(write_);
    fpga_.sram_be_o(byte_enables_);
    fpga_.sram_addr_o(address_);
    fpga_.sram_wdata_o(write_data_);
    fpga_.sram_rdata_i(read_data_);
    fpga_.control_valid_i(control_valid_);
    fpga_.control_data_i(control_data_);
    fpga_.control_ready_o(control_ready_);
    fpga_.status_valid_o(status_valid_);
    fpga_.status_data_o(status_data_);
    fpga_.status_ready_i(status_ready_);
    fpga_.gpo_i(gpo_);
    fpga_.gpi_o(gpi_);
    fpga_.idle_o(idle_);

    SC_THREAD(host);
    SC_METHOD(sram);
    sensitive << memory_clock_.negedge_event();
  }

 private:
  SC_HAS_PROCESS(Board);

  static constexpr unsigned kAddressBits = 19;

  void sram() {
    if (enable_ == 0) return;
    const auto& address = address_.read();
    const __uint128_t addresses = static_cast<__uint128_t>(address.get_word(2)) << 64 |
                                  std::uint64_t{address.get_word(1)} << 32 | address.get_word(0);
    for (unsigned bank = 0; bank < kLanes; ++bank) {
      if ((enable_ >> bank & 1U) == 0) continue;
      std::uint32_t& word =
          workload_.bank(bank)[(addresses >> (kAddressBits * bank)) % (1U << kAddressBits)];
      if ((write_ >> bank & 1U) != 0) {
        word = write_data_.read().get_word(bank);
      } else {
        words_read_.set_word(bank, word);
      }
    }
    read_data_ = words_read_;
  }

  void send(std::initializer_list<std::uint32_t> bytes) {
    for (const std::uint32_t byte : bytes) {
      control_data_ = byte & 0xFF;
      control_valid_ = true;
      do {
        wait(memory_clock_.posedge_event());
      } while (!control_ready_);
      control_valid_ = false;
    }
  }

  void host() {
    wait(1, SC_US);
    reset_n_ = true;
    status_ready_ = true;
    send({RC1000_SHELL_LOAD_KEY, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const std::uint32_t counter = workload_.first_counter(lane);
      send({RC1000_SHELL_ARM + lane, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
      send({counter >> 24, counter >> 16, counter >> 8, counter});
      send({kLaneBlocks, kLaneBlocks >> 8, kLaneBlocks >> 16});
    }
    send({RC1000_SHELL_START + kAllLanes});
    wait(gpi_.negedge_event());
    sc_pause();
  }

  Workload& workload_;
  sc_clock memory_clock_{"mclk", 30304, SC_PS};
  sc_clock core_clock_{"vclk", 14286, SC_PS};
  Vshell fpga_{"fpga"};
  sc_dt::sc_bv<32 * kLanes> words_read_;
  sc_signal<bool> reset_n_, control_valid_, control_ready_, status_valid_, status_ready_;
  sc_signal<bool> gpo_, gpi_, idle_;
  sc_signal<std::uint32_t> banks_, enable_, write_, byte_enables_, control_data_, status_data_;
  sc_signal<sc_dt::sc_bv<kAddressBits * kLanes>> address_;
  sc_signal<sc_dt::sc_bv<32 * kLanes>> write_data_, read_data_;
};

}  // namespace

__attribute__((visibility("default"))) int sc_main(int /*argc*/, char** /*argv*/) {
  Verilated::defaultContextp()->threads(1);
  Workload workload;
  const Board board("board", workload);
  return workload.measure([] { sc_start(100, SC_MS); });
}
