// Usage: bench_axi_bare_loop BYTES CYCLES_PER_100_WORDS
//
// The baseline of a bus design: axi_copy.v alone, with eval() at each edge and a plain C++ memory.
// The memory supplies words at the given rate. Prints the seconds and the cycles of one copy.
#include <Vaxi_copy.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <numeric>
#include <vector>

namespace {

constexpr unsigned kBurstWords = 16;

class Bench {
 public:
  Bench(std::size_t words, unsigned pace) : memory_(2 * words), pace_(pace) {
    std::iota(memory_.begin(), memory_.begin() + static_cast<std::ptrdiff_t>(words), 1);
    core_.target = 4 * words;
    core_.bursts = words / kBurstWords;
    core_.m_axi_arready = core_.m_axi_awready = core_.rst = 1;
    cycle();
    core_.rst = 0;
  }

  std::uint64_t copy() {
    std::uint64_t cycles = 0;
    for (core_.start = 1; core_.irq == 0; core_.start = 0, ++cycles) cycle();
    return cycles;
  }
  bool is_copied() const {
    const auto middle = memory_.begin() + static_cast<std::ptrdiff_t>(memory_.size() / 2);
    return std::equal(memory_.begin(), middle, middle);
  }

 private:
  void cycle() {
    credit_ = std::min(credit_ + 100, 2 * pace_);
    core_.m_axi_rvalid = !reads_.empty() && credit_ >= pace_;
    if (core_.m_axi_rvalid != 0) core_.m_axi_rdata = memory_[reads_.front()++];
    core_.m_axi_wready = !writes_.empty();
    core_.clk = 0;
    core_.eval();

    if (core_.m_axi_rvalid != 0) {
      credit_ -= pace_;
      if (reads_.front() % kBurstWords == 0) reads_.pop_front();
    }
    const bool writes = core_.m_axi_wvalid != 0 && core_.m_axi_wready != 0;
    const bool ends_burst = writes && core_.m_axi_wlast != 0;
    if (writes) memory_[writes_.front()++] = core_.m_axi_wdata;
    if (ends_burst) writes_.pop_front();
    if (core_.m_axi_arvalid != 0) reads_.push_back(core_.m_axi_araddr / 4);
    if (core_.m_axi_awvalid != 0) writes_.push_back(core_.m_axi_awaddr / 4);
    core_.clk = 1;
    core_.eval();
    core_.m_axi_bvalid = ends_burst;
  }

  Vaxi_copy core_;
  std::vector<std::uint32_t> memory_;
  std::deque<std::uint32_t> reads_;  // the next word of each burst
  std::deque<std::uint32_t> writes_;
  unsigned pace_;
  unsigned credit_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  Bench bench(std::strtoul(argv[1], nullptr, 10) / 4, std::strtoul(argv[2], nullptr, 10));
  const auto start = std::chrono::steady_clock::now();
  const std::uint64_t cycles = bench.copy();
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  std::printf("%.6f %llu\n", took.count(), static_cast<unsigned long long>(cycles));
  return bench.is_copied() ? 0 : 1;
}
