// Part of each design file (a shared library with the Verilated RTL). Implements the design ABI and
// the clock loop for RTL that drives the FPGA's pins directly: a board design or a bus design. mclk
// is the memory clock, and vclk is the core clock.
//
// The behaviour depends only on the time and the inputs, and not on how the caller divides the time
// into calls.
#pragma once

#include <rc1000/design.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "models/fpga/design_file/clock_edges.h"
#include "models/fpga/design_file/jitter.h"
#include "models/fpga/design_file/rtl_instance.h"

namespace rc1000::design_file {

// Serves the pins that only a board design has: the ports, GPO, GPI and idle_o.
template <typename Model>
class PortPins {
 public:
  static constexpr std::uint32_t kKind = RC1000_DESIGN_BOARD;
  static constexpr bool kHasRegisteredSramPins = false;

  PortPins(Model& model, const RtlContext& /*context*/) : model_(model) {}

  // Returns whether an input has changed.
  bool drive(const rc1000_board_pins& pins) {
    bool changed = false;
    const auto set = [&changed](CData& pin, CData value) {
      changed = std::exchange(pin, value) != value || changed;
    };
    set(model_.control_valid_i, pins.control_valid);
    set(model_.control_data_i, pins.control_data);
    set(model_.status_ready_i, pins.status_ready);
    set(model_.gpo_i, pins.gpo);
    if (pins.reset != 0) gpi_ = 0;
    return changed;
  }

  // These run just before and just after a rising edge of mclk, and return whether the simulator
  // must see that edge.
  bool sample_transfers(rc1000_board_pins& pins) {
    pins.control_taken = model_.control_valid_i & model_.control_ready_o;
    pins.status_given = model_.status_valid_o & model_.status_ready_i;
    pins.status_data = model_.status_data_o;
    return (pins.control_taken | pins.status_given) != 0;
  }
  bool sample_levels() {
    const CData gpi = model_.rst_ni ? model_.gpi_o : 0;
    return std::exchange(gpi_, gpi) != gpi;
  }

  void publish(rc1000_board_pins& pins) const { pins.gpi = gpi_; }
  void core_clock_rose(std::uint64_t /*time_ps*/) {}
  bool is_idle() const { return model_.idle_o != 0; }
  void became_active() {}
  void copy_state(const PortPins& from) { gpi_ = from.gpi_; }

 private:
  Model& model_;
  CData gpi_ = 0;
};

// `Pins` is PortPins or BusPins.
template <typename Model, typename Pins>
class BoardInstance : public RtlInstance<Model> {
 public:
  using RtlInstance<Model>::RtlInstance;

  std::uint64_t clock(rc1000_board_pins& pins, const rc1000_sram& sram, std::uint64_t from,
                      std::uint64_t until, std::uint32_t flags) noexcept {
    time_ = from;
    pins.control_taken = pins.status_given = 0;
    this->guarded([&] {
      this->choose_evaluation(flags);
      drive(pins);
      if (is_idle() && (flags & RC1000_CLOCK_NO_IDLE_SKIP) == 0) {
        skip_idle_time(pins, until);
      } else {
        run(pins, sram, until);
      }
    });
    pins.bank_req = bank_req_;
    own_pins_.publish(pins);
    pins.is_idle = is_idle();
    return time_;
  }

  std::uint64_t copy_state(BoardInstance& from) noexcept {
    time_ = from.time_;
    sram_ = from.sram_;
    sram_.wdata = model_.sram_wdata_o.data();
    sram_.rdata = model_.sram_rdata_i.data();
    address_ = from.address_;
    read_data_pending_ = from.read_data_pending_;
    edge_delayed_ = from.edge_delayed_;
    bank_req_ = from.bank_req_;
    own_pins_.copy_state(from.own_pins_);
    vclks_ = from.vclks_;
    idle_mclks_ = from.idle_mclks_;
    idle_vclks_ = from.idle_vclks_;
    return RtlInstance<Model>::copy_state(from);
  }

 private:
  using RtlInstance<Model>::model_;

  static constexpr unsigned kBanks = RC1000_CARD_BANKS;
  static constexpr unsigned kAddressBits = 19;
  // Enough for an input to pass a synchroniser and lower idle_o, and for a whole reset.
  static constexpr std::uint64_t kEdgesBeforeIdle = 16;

  bool is_idle() const { return std::min(idle_mclks_, idle_vclks_) >= kEdgesBeforeIdle; }
  void restart_idle_count() { idle_mclks_ = idle_vclks_ = 0; }
  void became_active() {
    restart_idle_count();
    own_pins_.became_active();
  }
  void evaluate() {
    RtlInstance<Model>::evaluate(time_, time_, 0);
    read_data_pending_ = false;
  }

  void drive(const rc1000_board_pins& pins) {
    bool changed = model_.rst_ni == pins.reset;
    this->drive_reset(pins.reset != 0);
    changed = std::exchange(model_.bank_gnt_i, pins.bank_gnt) != pins.bank_gnt || changed;
    changed = own_pins_.drive(pins) || changed;
    if (pins.reset != 0) bank_req_ = 0;
    if (!changed) return;
    became_active();
    evaluate();
  }

  // Sets the clocks to their levels at `until`. This may cause an edge, which an idle design
  // ignores.
  void skip_idle_time(const rc1000_board_pins& pins, std::uint64_t until) {
    time_ = until;
    edge_delayed_ = false;
    for (const auto& [clock, pin] :
         {std::pair(pins.mclk, &model_.mclk_i), std::pair(pins.vclk, &model_.vclk_i)}) {
      const ClockEdges edges(clock, until);
      if (edges.next_rises() || edges.had_risen()) *pin = !edges.next_rises();
    }
    evaluate();
  }

  void run(rc1000_board_pins& pins, const rc1000_sram& sram, std::uint64_t until) {
    ClockEdges mclk(pins.mclk, time_);
    ClockEdges vclk(pins.vclk, time_);
    for (;;) {
      time_ = std::min(mclk.next(), vclk.next());
      if (time_ > until) break;
      const bool mclk_rises = mclk.next() == time_ && mclk.next_rises();
      const bool was_idle = mclk_rises && is_idle();
      const bool transfers = mclk_rises && model_.rst_ni && sample(pins, sram);
      bool needs_evaluation = false;
      bool vclk_rises = false;
      if (vclk.next() == time_) {
        const bool rises = vclk.next_rises();
        vclk.advance();
        vclks_ += rises ? 1 : 0;
        if (pins.jitter.probability == 0 || !delays_edge(pins.jitter, rises, mclk, vclk)) {
          needs_evaluation = this->set_clock(model_.vclk_i, rises);
          vclk_rises = rises;
        }
      }
      if (mclk.next() == time_) {
        if (!mclk_rises && model_.rst_ni) drive_read_data(sram);
        needs_evaluation = this->set_clock(model_.mclk_i, mclk_rises) || needs_evaluation;
        mclk.advance();
      }
      if (needs_evaluation) evaluate();
      if (vclk_rises) own_pins_.core_clock_rose(time_);
      if (edge_delayed_ && mclk_rises) deliver_delayed_edge();
      if (mclk_rises && (sample_levels(transfers) || is_idle() != was_idle)) return;
    }
    time_ = until;
  }

  // Returns whether jitter delays the current edge of vclk until after the next rising edge of
  // mclk. The synchronisers of both domains then see the two edges in the opposite order.
  bool delays_edge(const rc1000_jitter& jitter, bool rises, const ClockEdges& mclk,
                   const ClockEdges& vclk) {
    if (edge_delayed_) deliver_delayed_edge();  // only after a change of rate
    edge_delayed_ =
        rises && mclk.next_rises() && mclk.next() < vclk.next() && jitter_applies(jitter, time_);
    return edge_delayed_;
  }
  void deliver_delayed_edge() {
    edge_delayed_ = false;
    if (this->set_clock(model_.vclk_i, true)) evaluate();
    own_pins_.core_clock_rose(time_);
  }

  // Copies the SRAM pins. Returns whether an enable or an address has changed.
  bool latch_sram_pins() {
    const auto& address = model_.sram_addr_o;
    if (sram_.en == model_.sram_en_o && sram_.we == model_.sram_we_o && address_[0] == address[0] &&
        address_[1] == address[1] && address_[2] == address[2]) {
      return false;
    }
    sram_.en = model_.sram_en_o;
    sram_.we = model_.sram_we_o;
    address_ = {address[0], address[1], address[2]};
    const __uint128_t all =
        (static_cast<__uint128_t>(address[2]) << 64) | (QData{address[1]} << 32) | address[0];
    for (unsigned bank = 0; bank < kBanks; ++bank) {
      sram_.addr[bank] = static_cast<IData>(all >> (kAddressBits * bank)) & VL_MASK_I(kAddressBits);
    }
    return true;
  }

  bool reads() const { return (sram_.en & ~sram_.we) != 0; }

  void drive_read_data(const rc1000_sram& sram) {
    latch_sram_pins();
    if (!reads()) return;
    sram.read(sram.context, &sram_);
    read_data_pending_ = !Pins::kHasRegisteredSramPins;
  }

  // Samples the outputs just before a rising edge of mclk. Returns whether clock() must return
  // after this edge.
  bool sample(rc1000_board_pins& pins, const rc1000_sram& sram) {
    if (read_data_pending_) evaluate();
    if constexpr (Pins::kHasRegisteredSramPins) latch_sram_pins();
    // An address may depend combinationally on an input, or on another bank's read data.
    for (unsigned pass = 0;
         pass < kBanks && !Pins::kHasRegisteredSramPins && latch_sram_pins() && reads(); ++pass) {
      sram.read(sram.context, &sram_);
      evaluate();
    }
    bool rejected = false;
    if (sram_.en != 0) {
      became_active();
      sram_.be = model_.sram_be_o;
      rejected = sram.commit(sram.context, &sram_, time_) != 0;
    }
    return own_pins_.sample_transfers(pins) || rejected;
  }

  // Samples the level outputs just after a rising edge of mclk. Returns whether clock() must
  // return.
  bool sample_levels(bool transferred) {
    const CData bank_req = model_.rst_ni ? model_.bank_req_o : 0;
    const bool has_activity = own_pins_.sample_levels() || transferred || bank_req != bank_req_;
    bank_req_ = bank_req;
    idle_vclks_ += idle_mclks_ > 0 ? vclks_ : 0;
    vclks_ = 0;
    ++idle_mclks_;
    if (has_activity) own_pins_.became_active();
    if (has_activity || !own_pins_.is_idle()) restart_idle_count();
    return has_activity;
  }

  // copy_state() must copy each of these.
  std::uint64_t time_ = 0;
  rc1000_sram_pins sram_{.wdata = model_.sram_wdata_o.data(), .rdata = model_.sram_rdata_i.data()};
  std::array<IData, 3> address_{};  // packed as in sram_addr_o
  bool read_data_pending_ = false;  // the model has not been evaluated with new read data
  bool edge_delayed_ = false;
  CData bank_req_ = 0;
  Pins own_pins_{model_, this->context_};

  // Counts of rising edges: of vclk in this cycle of mclk, and of each clock since the design
  // became idle.
  std::uint64_t vclks_ = 0;
  std::uint64_t idle_mclks_ = 0;
  std::uint64_t idle_vclks_ = 0;
};

template <typename Model, typename Pins = PortPins<Model>>
rc1000_design as_board_design(rc1000_design design) {
  using Instance = BoardInstance<Model, Pins>;
  design.kind = Pins::kKind;
  design.clock_board = [](rc1000_instance* instance, rc1000_board_pins* pins,
                          const rc1000_sram* sram, std::uint64_t from_ps, std::uint64_t until_ps,
                          std::uint32_t flags) {
    return reinterpret_cast<Instance*>(instance)->clock(*pins, *sram, from_ps, until_ps, flags);
  };
  return with_instances<Instance>(design);
}

}  // namespace rc1000::design_file
