#include "sw/jobs/core_timing.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "sw/jobs/bare_rtl.h"

namespace rc1000::jobs {
namespace {

// A core whose pipeline forms a loop outputs its blocks in bursts. This many block-to-block
// intervals contain a whole number of bursts for every configuration of aes_family.
constexpr std::uint64_t kIntervalsTimed = 240;
// For more blocks than this with one key, the time is extrapolated from the rate of the second half
// of these blocks.
constexpr std::uint64_t kMaxBlocksTimed = 2 * kIntervalsTimed * RC1000_MAX_LANES;
constexpr std::uint64_t kMaxCyclesWithoutAHandshake = 65536;
constexpr std::uint64_t kMaxBlocksInside = 65536;

// A lane's handshakes. `taken` and `given` count its input and output blocks. The other fields are
// cycle numbers.
struct LaneTimes {
  std::uint64_t taken = 0;
  std::uint64_t first_taken = 0;
  std::uint64_t given = 0;
  std::uint64_t first_given = 0;
  std::uint64_t last_given = 0;  // of those that are timed
  std::uint64_t last_handshake = 0;
};

class BareCore {
 public:
  explicit BareCore(const rc1000_design& design) : rtl_(design), lanes_(design.lanes) {}

  // Resets the core, and loads the counter and then the key. In this order, loading the counter
  // uses no cycle of the key set-up. Returns the number of edges up to and including the one that
  // accepts the key.
  std::uint64_t prepare(bool with_key, std::uint8_t key_size = RC1000_KEY_128) {
    ports_ = {.reset = 1};
    rtl_.clock(ports_, 16);
    ports_ = {.counter_load = every_lane()};
    rtl_.clock(ports_, 1);
    ports_ = {.key_valid = 1, .key_size = key_size};
    if (with_key) clock_until_handshake();
    return std::exchange(cycle_, 0);
  }

  // Divides the blocks evenly among the lanes. Returns the number of edges up to and including the
  // one that outputs the last block.
  std::uint64_t process_blocks(std::uint64_t blocks) {
    for (;;) {
      ports_ = {.out_ready = every_lane()};
      std::uint64_t given = 0;
      for (unsigned number = 0; number < lanes_.size(); ++number) {
        const bool has_input = lanes_[number].taken * lanes_.size() + number < blocks;
        if (has_input) ports_.in_valid |= 1U << number;
        given += lanes_[number].given;
      }
      if (given == blocks) return cycle_;
      clock_until_handshake();
      for (unsigned number = 0; number < lanes_.size(); ++number) record_handshakes(number);
    }
  }

  const std::vector<LaneTimes>& stream() {
    ports_ = {.in_valid = every_lane(), .out_ready = every_lane()};
    while (std::ranges::min(lanes_, {}, &LaneTimes::given).given <= kIntervalsTimed) {
      clock_until_handshake();
      for (unsigned number = 0; number < lanes_.size(); ++number) record_handshakes(number);
    }
    return lanes_;
  }

 private:
  std::uint8_t every_lane() const { return (1U << lanes_.size()) - 1; }

  void clock_until_handshake() {
    cycle_ += rtl_.clock(ports_, kMaxCyclesWithoutAHandshake);
    if ((ports_.key_taken | ports_.in_taken | ports_.out_given) == 0) {
      rtl_.fail("it does not respond");
    }
  }

  void record_handshakes(unsigned number) {
    LaneTimes& lane = lanes_[number];
    const unsigned bit = 1U << number;
    // Other lanes may continue while this one has stopped.
    if (cycle_ - lane.last_handshake > kMaxCyclesWithoutAHandshake)
      rtl_.fail("a lane does not respond");
    if (((ports_.in_taken | ports_.out_given) & bit) != 0) lane.last_handshake = cycle_;
    if ((ports_.in_taken & bit) != 0) {
      if (lane.taken++ == 0) lane.first_taken = cycle_;
      if (lane.taken - lane.given > kMaxBlocksInside) rtl_.fail("it takes blocks and gives none");
    }
    if ((ports_.out_given & bit) != 0) {
      if (lane.given++ == 0) lane.first_given = cycle_;
      if (lane.given > lane.taken) rtl_.fail("it gives more blocks than it takes");
      if (lane.given <= kIntervalsTimed + 1) lane.last_given = cycle_;
    }
  }

  BareRtl rtl_;
  std::vector<LaneTimes> lanes_;
  rc1000_datapath_ports ports_{};
  std::uint64_t cycle_ = 0;
};

}  // namespace

bool can_be_timed(const rc1000_design& design) {
  return design.kind == RC1000_DESIGN_DATAPATH &&
         (design.key_sizes == 0 || (design.key_sizes >> RC1000_KEY_128 & 1U) != 0);
}

CoreTiming time_core(const rc1000_design& design) {
  if (!can_be_timed(design)) {
    throw bad_input("the design {} is not a datapath for 128-bit keys", design.name);
  }
  BareCore core(design);
  core.prepare(design.key_sizes != 0);
  CoreTiming timing;
  std::uint64_t key_setup = 0;
  for (const LaneTimes& lane : core.stream()) {
    timing.cycles_per_block =
        std::max(timing.cycles_per_block,
                 static_cast<double>(lane.last_given - lane.first_given) / kIntervalsTimed);
    timing.latency_cycles = std::max(timing.latency_cycles, lane.first_given - lane.first_taken);
    key_setup = std::max(key_setup, lane.first_taken);
  }
  if (design.key_sizes != 0) timing.key_setup_cycles = key_setup;
  return timing;
}

std::uint64_t cycles_under_one_key(const rc1000_design& design, std::size_t key_bytes,
                                   std::uint64_t blocks) {
  if (blocks == 0) return 0;
  if (blocks > kMaxBlocksTimed) {
    constexpr std::uint64_t kHalf = kMaxBlocksTimed / 2;
    const std::uint64_t whole = cycles_under_one_key(design, key_bytes, kMaxBlocksTimed);
    const std::uint64_t second_half = whole - cycles_under_one_key(design, key_bytes, kHalf);
    return whole + second_half * (blocks - kMaxBlocksTimed) / kHalf;
  }
  BareCore core(design);
  const std::uint64_t for_the_key = core.prepare(true, RC1000_KEY_SIZE(key_bytes));
  return for_the_key + core.process_blocks(blocks);
}

}  // namespace rc1000::jobs
