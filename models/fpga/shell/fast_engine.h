// The lanes (one stream of blocks for each SRAM bank) with simulation.fidelity=fast: OpenSSL
// computes the output, at the speed that calibration runs have measured.
//
// A short run is calibrated at its full length. The time of a long run is extrapolated from the
// start-up time and the steady-state period of two short runs. This class assumes that lanes do not
// slow each other, and that key expansion has finished before a lane starts.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "models/fpga/shell/calibration.h"
#include "models/fpga/shell/engine.h"
#include "models/tlm/openssl_ctr.h"

namespace rc1000::fpga {

class FastEngine final : public Engine {
 public:
  FastEngine(Design design, const Context& context);

  void enter_reset(Picoseconds now) override { send(now); }
  void leave_reset(Picoseconds now) override { send(now); }
  void load_key(unsigned size, std::span<const std::uint8_t> key, Picoseconds now) override;
  void load_counter(unsigned lane, std::span<const std::uint8_t> counter, Picoseconds now) override;
  Edge answered_at() const override { return answered_at_; }

  Cause start_lane(unsigned lane, const Lane::Job& job, Edge edge, const Cause& cause) override;
  void stop_lanes(Picoseconds now) override;
  bool running(unsigned lane) const override { return runs_[lane].has_value(); }
  Edge earliest_finish(unsigned lane, Edge done) const override;

  void run_through(Picoseconds time) override;
  void retuned(Picoseconds now) override;
  bool idle() const override { return due_ == kNever; }

  std::string failure() const override { return failure_; }
  void halt() override { due_ = kNever; }

 private:
  // Blocks are written back at a constant rate between the times `from` and `until`. `done_before`
  // blocks had been written at `from`.
  struct Run {
    Lane::Job job;
    OpenSslCtr cipher;
    std::uint32_t done = 0;
    std::uint32_t done_before = 0;
    Picoseconds from = 0;
    Picoseconds until = kForever;
    Picoseconds core_time = 0;  // the part of that time that the core needs; only if recorded
    Picoseconds reached = 0;
  };

  void send(Picoseconds now) {
    due_ = context_.clocks.into_core(now);
    answered_at_ = kNever;
  }
  void plan(unsigned lane, Edge edge);
  Edge memory_clocks_for(unsigned lane, const Conditions& conditions, std::uint32_t blocks);
  void advance(unsigned lane, Picoseconds time);
  void finish(unsigned lane, Picoseconds time);
  LaneProbe* probe(unsigned lane) const;

  Design design_;
  const Context& context_;
  std::vector<std::uint8_t> key_;
  std::array<Block, RC1000_MAX_LANES> counters_{};
  Edge due_ = kNever;  // the core edge at which a message arrives
  Edge answered_at_ = 0;

  std::array<std::optional<Run>, RC1000_MAX_LANES> runs_;
  std::map<std::pair<Conditions, std::uint32_t>, std::array<Edge, RC1000_MAX_LANES>> calibrated_;
  std::string failure_;
};

}  // namespace rc1000::fpga
