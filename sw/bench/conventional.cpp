// Baseline: the processing phase as it is usually bound to SystemC. `verilator --sc`, an sc_clock
// for each domain, an sc_signal for every wire, and a clocked SC_METHOD for each SRAM, each pair of
// movers and the datapath's side of the FIFOs. There is no bus and no host.
#include <Vdesign.h>

#include <array>
#include <systemc>

#include "sw/bench/workload.h"

using namespace rc1000::bench;
using namespace sc_core;

namespace {

using Block = std::array<std::uint32_t, kBlockWords>;
using Wide = sc_dt::sc_bv<128 * kLanes>;
constexpr unsigned kDepth = 4;

// A two-clock FIFO. Each side passes the other's pointer through two flip-flops.
struct Fifo {
  std::array<Block, kDepth> slots{};
  sc_signal<unsigned> pushed;
  sc_signal<unsigned> popped;
  std::array<sc_signal<unsigned>, 2> pushed_seen;
  std::array<sc_signal<unsigned>, 2> popped_seen;

  void clock_writer() {
    popped_seen[0] = popped;
    popped_seen[1] = popped_seen[0];
  }
  void clock_reader() {
    pushed_seen[0] = pushed;
    pushed_seen[1] = pushed_seen[0];
  }
};

// A bank and the two movers that share it, a word each memory clock.
class Lane : public sc_module {
 public:
  Fifo to_core;
  Fifo from_core;
  sc_signal<bool> done;

  Lane(const sc_module_name& name, sc_clock& clock, std::uint32_t* bank)
      : sc_module(name), bank_(bank) {
    SC_METHOD(sram);
    sensitive << clock.posedge_event();
    SC_METHOD(movers);
    sensitive << clock.posedge_event();
  }

 private:
  SC_HAS_PROCESS(Lane);

  void sram() {
    if (!enable_) return;
    if (write_) {
      bank_[address_] = write_data_;
    } else {
      read_data_ = bank_[address_];
    }
  }

  void movers() {
    to_core.clock_writer();
    from_core.clock_reader();
    read_pending_ = enable_ && !write_;
    if (read_pending_) {
      to_core.slots[received_ / kBlockWords % kDepth][received_ % kBlockWords] = read_data_;
      to_core.pushed = ++received_ / kBlockWords;
    }
    done = written_ == kLaneBlocks * kBlockWords;

    const bool mid_fetch = fetched_ % kBlockWords != 0;
    const bool writes = !mid_fetch && written_ / kBlockWords != from_core.pushed_seen[1];
    const bool fetches = mid_fetch || (fetched_ < kLaneBlocks * kBlockWords &&
                                       fetched_ / kBlockWords - to_core.popped_seen[1] < kDepth);
    enable_ = writes || fetches;
    write_ = writes;
    if (writes) {
      address_ = written_;
      write_data_ = from_core.slots[written_ / kBlockWords % kDepth][written_ % kBlockWords];
      from_core.popped = ++written_ / kBlockWords;
    } else if (fetches) {
      address_ = fetched_++;
    }
  }

  std::uint32_t* bank_;
  std::uint32_t fetched_ = 0;  // words
  std::uint32_t received_ = 0;
  std::uint32_t written_ = 0;
  sc_signal<bool> enable_;
  sc_signal<bool> write_;
  sc_signal<bool> read_pending_;
  sc_signal<std::uint32_t> address_;
  sc_signal<std::uint32_t> write_data_;
  sc_signal<std::uint32_t> read_data_;
};

class Fpga : public sc_module {
 public:
  Fpga(const sc_module_name& name, Workload& workload) : sc_module(name) {
    lanes_.init(kLanes, [&](const char* lane_name, std::size_t lane) {
      return new Lane(lane_name, memory_clock_, workload.bank(lane));
    });
    datapath_.clk_i(core_clock_);
    datapath_.rst_ni(reset_n_);
    datapath_.key_valid_i(key_valid_);
    datapath_.key_ready_o(key_ready_);
    datapath_.key_size_i(key_size_);
    datapath_.key_i(key_);
    datapath_.counter_load_i(counter_load_);
    datapath_.counter_i(counter_);
    datapath_.in_valid_i(in_valid_);
    datapath_.in_ready_o(in_ready_);
    datapath_.in_data_i(in_data_);
    datapath_.out_valid_o(out_valid_);
    datapath_.out_ready_i(out_ready_);
    datapath_.out_data_o(out_data_);
    datapath_.idle_o(idle_);

    SC_THREAD(control);
    SC_METHOD(streams);
    sensitive << core_clock_.posedge_event();
  }

 private:
  SC_HAS_PROCESS(Fpga);

  void control() {
    wait(core_clock_.posedge_event());
    Wide counters;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      counters.set_word(lane * kBlockWords, Workload::first_counter(lane));
    }
    counter_ = counters;
    counter_load_ = kAllLanes;
    key_valid_ = true;
    reset_n_ = true;
    wait(core_clock_.posedge_event());
    counter_load_ = 0;
    key_valid_ = false;
    for (Lane& lane : lanes_) {
      if (!lane.done) wait(lane.done.posedge_event());
    }
    sc_pause();
  }

  void streams() {
    std::uint32_t in_valid = 0;
    std::uint32_t out_ready = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      Fifo& in = lanes_[lane].to_core;
      Fifo& out = lanes_[lane].from_core;
      in.clock_reader();
      out.clock_writer();
      const unsigned popped = in.popped + ((in_valid_ & in_ready_) >> lane & 1U);
      unsigned pushed = out.pushed;
      if (((out_valid_ & out_ready_) >> lane & 1U) != 0) {
        Block& block = out.slots[pushed++ % kDepth];
        for (unsigned n = 0; n < kBlockWords; ++n) {
          block[n] = __builtin_bswap32(out_data_.read().get_word(port_word(lane, n)));
        }
      }
      in.popped = popped;
      out.pushed = pushed;
      if (popped != in.pushed_seen[1]) in_valid |= 1U << lane;
      if (pushed - out.popped_seen[1] < kDepth) out_ready |= 1U << lane;
      for (unsigned n = 0; n < kBlockWords; ++n) {
        heads_.set_word(port_word(lane, n), __builtin_bswap32(in.slots[popped % kDepth][n]));
      }
    }
    in_valid_ = in_valid;
    out_ready_ = out_ready;
    in_data_ = heads_;
  }

  sc_clock memory_clock_{"mclk", 30303, SC_PS};
  sc_clock core_clock_{"vclk", 14286, SC_PS};
  sc_vector<Lane> lanes_{"lanes"};
  Vdesign datapath_{"datapath"};
  Wide heads_;
  sc_signal<bool> reset_n_, key_valid_, key_ready_, idle_;
  sc_signal<std::uint32_t> key_size_, counter_load_, in_valid_, in_ready_, out_valid_, out_ready_;
  sc_signal<sc_dt::sc_bv<256>> key_;
  sc_signal<Wide> counter_, in_data_, out_data_;
};

}  // namespace

__attribute__((visibility("default"))) int sc_main(int /*argc*/, char** /*argv*/) {
  Verilated::defaultContextp()->threads(1);
  Workload workload;
  const Fpga fpga("fpga", workload);
  return workload.measure([] { sc_start(); });
}
