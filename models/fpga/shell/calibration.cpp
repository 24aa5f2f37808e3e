// A short, isolated run of a datapath that measures the timing for simulation.fidelity=fast.
#include "models/fpga/shell/calibration.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "models/fpga/probes/probes.h"
#include "models/fpga/shell/core_domain.h"
#include "models/tlm/openssl_ctr.h"

namespace rc1000::fpga {
namespace {

// A driver loads the cipher key long before it starts a lane, so key expansion gets this many core
// edges before the measurement.
constexpr Edge kKeyExpansionEdges = 1024;

class ScratchBank : public Bank {
 public:
  std::vector<std::uint8_t> bytes;

  void fill(std::uint32_t blocks) {
    bytes.resize(std::size_t{blocks} * RC1000_BLOCK_BYTES);
    std::iota(bytes.begin(), bytes.end(), 0);
    direct_ = bytes.data();
  }

 private:
  void transport(bool, std::uint64_t, void*, std::size_t) override {
    throw Error(RC1000_E_INTERNAL, "a scratch bank is used before it is filled");
  }
};

class Calibration {
 public:
  Calibration(const Design& design, const Conditions& conditions, const rc1000_jitter& jitter)
      : lanes_(design->lanes),
        conditions_(conditions),
        clocks_{Clock(conditions.memory_clock), Clock(conditions.core_clock), jitter},
        key_(conditions.key_bytes, 0xA5),
        core_(design, context_, 0) {}

  void prepare(std::uint32_t blocks) {
    settle(kResetEdges);
    core_.leave_reset(time());
    settle(0);
    core_.load_key(static_cast<unsigned>(RC1000_KEY_SIZE(key_.size())), key_, time());
    settle(kKeyExpansionEdges);
    for (unsigned lane = 0; lane < lanes_; ++lane) {
      banks_[lane].fill(blocks);
      core_.load_counter(lane, counter_for(lane), time());
      settle(0);
    }
  }

  std::array<Edge, RC1000_MAX_LANES> run(std::uint32_t blocks) {
    const Edge start = edge_;
    std::array<Edge, RC1000_MAX_LANES> taken{};
    for (unsigned lane = 0; lane < lanes_; ++lane) {
      core_.start_lane(lane, {blocks, conditions_.fifo_depth, conditions_.access_cycles}, start,
                       {});
    }
    for (;;) {
      Edge next = kNever;
      for (unsigned lane = 0; lane < lanes_; ++lane) {
        if (core_.running(lane)) {
          next = std::min(next, core_.earliest_finish(lane, edge_));
        } else if (taken[lane] == 0) {
          taken[lane] = edge_ - start;
        }
      }
      if (next == kNever) return taken;
      go_to(next);
    }
  }

  void check_output(std::uint32_t blocks) {
    for (unsigned lane = 0; lane < lanes_; ++lane) {
      ScratchBank expected;
      expected.fill(blocks);
      OpenSslCtr(key_, counter_for(lane)).crypt(expected.bytes);
      if (expected.bytes == banks_[lane].bytes) continue;
      throw Error(RC1000_E_DEVICE,
                  "its output is not AES-CTR, so OpenSSL cannot replace it at the fast fidelity");
    }
  }

 private:
  static Block counter_for(unsigned lane) { return {static_cast<std::uint8_t>(lane)}; }

  Picoseconds time() const { return clocks_.memory.time_of(edge_); }

  void go_to(Edge edge) {
    edge_ = edge;
    core_.run_through(time());
    if (const std::string failure = core_.failure(); !failure.empty()) {
      throw Error(RC1000_E_DEVICE, "{}", failure);
    }
  }

  // Runs until the last message is acknowledged, and then for `core_edges` more.
  void settle(Edge core_edges) {
    while (core_.answered_at() > edge_) go_to(edge_ + 1);
    go_to(clocks_.memory.edge_after(
        clocks_.core.time_of(clocks_.core.edge_after(time()) + core_edges)));
  }

  unsigned lanes_;
  Conditions conditions_;
  Clocks clocks_;
  std::vector<std::uint8_t> key_;
  std::array<ScratchBank, RC1000_CARD_BANKS> banks_;
  Recorder null_recorder_;
  Probes probes_{null_recorder_, "", clocks_, {}};
  Context context_{
      clocks_, {&banks_[0], &banks_[1], &banks_[2], &banks_[3]}, null_recorder_, probes_, {}, true};
  CoreDomain core_;
  Edge edge_ = 0;
};

}  // namespace

std::array<Edge, RC1000_MAX_LANES> calibrate(const Design& design, const Conditions& conditions,
                                             const rc1000_jitter& jitter, std::uint32_t blocks) {
  Calibration calibration(design, conditions, jitter);
  calibration.prepare(blocks);
  const auto taken = calibration.run(blocks);
  calibration.check_output(blocks);
  return taken;
}

}  // namespace rc1000::fpga
