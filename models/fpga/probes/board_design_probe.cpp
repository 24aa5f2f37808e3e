#include "models/fpga/probes/board_design_probe.h"

#include <algorithm>

namespace rc1000::fpga {
namespace {

// In the window, the waveform gets its turn to write after this many cycles of the faster clock.
constexpr std::uint64_t kSliceCycles = 32;

}  // namespace

BoardDesignProbe::BoardDesignProbe(Recorder& recorder, RtlSignals& signals, const Clocks& clocks,
                                   std::function<void()> catch_up)
    : recorder_(recorder),
      waveform_(*recorder.waveform()),
      lag_(waveform_.add_lag()),
      signals_(signals),
      clocks_(clocks) {
  lag_.catch_up = std::move(catch_up);
}

void BoardDesignProbe::loaded(const Design& design, std::uint64_t seed, Picoseconds now) {
  signals_.declare(design);
  showing_ = true;
  if (waveform_.armed() && signals_.shows_edges())
    follower_.emplace(design, rc1000_environment{.seed = seed, .is_replica = 1});
  lag_.reached = reached_ = now;
}

void BoardDesignProbe::unloaded() {
  if (!std::exchange(showing_, false)) return;
  follow(true);  // a trigger may yet come, and this is the last chance to show what went before
  signals_.stop_watching();
  follower_.reset();
  log_.clear();
  words_read_.clear();
  lag_.reached = kForever;
}

Picoseconds BoardDesignProbe::clock(Instance& rtl, rc1000_board_pins& pins, const rc1000_sram& sram,
                                    Picoseconds from, Picoseconds until, std::uint32_t flags) {
  if (!showing_) return rtl.clock(pins, sram, from, until, flags);
  Stretch stretch{clocks_, pins, from, until};
  reached_ = follower_ ? lead(rtl, stretch, sram, flags) : show(rtl, stretch, sram, flags);
  pins = stretch.pins;

  if (rtl.error() != nullptr) {
    waveform_.fire(trigger::kDiagnostic, reached_);
    unloaded();
  }
  settle();
  return reached_;
}

void BoardDesignProbe::settle() {
  if (!showing_) return;
  follow(!waveform_.armed());
  lag_.reached = earlier_by(reached_, waveform_.armed() ? waveform_.options().before : 0);
  if (reached_ > waveform_.shown().to) unloaded();
  if (reached_ >= waveform_.shown().from) recorder_.tick();
}

Picoseconds BoardDesignProbe::lead(Instance& rtl, Stretch& stretch, const rc1000_sram& sram,
                                   std::uint32_t flags) {
  sram_ = &sram;
  const rc1000_sram logged{
      this,
      [](void* context, const rc1000_sram_pins* pins) {
        BoardDesignProbe& self = *static_cast<BoardDesignProbe*>(context);
        self.sram_->read(self.sram_->context, pins);
        std::copy_n(pins->rdata, RC1000_CARD_BANKS, self.words_read_.emplace_back().begin());
      },
      [](void* context, const rc1000_sram_pins* pins, std::uint64_t time) {
        const rc1000_sram& real = *static_cast<BoardDesignProbe*>(context)->sram_;
        return real.commit(real.context, pins, time);
      }};
  log_.push_back(stretch);
  return log_.back().until = rtl.clock(stretch.pins, logged, stretch.from, stretch.until, flags);
}

void BoardDesignProbe::follow(bool to_the_end) {
  const rc1000_sram replayed{
      &words_read_,
      [](void* context, const rc1000_sram_pins* pins) {
        auto& words = *static_cast<decltype(words_read_)*>(context);
        if (words.empty()) return;  // only a design that was wrongly taken for idle asks for more
        std::ranges::copy(words.front(), pins->rdata);
        words.pop_front();
      },
      [](void*, const rc1000_sram_pins*, std::uint64_t) { return 0; }};
  const Picoseconds unwanted =
      waveform_.armed() ? earlier_by(reached_, waveform_.options().before) : 0;
  while (follower_ && !log_.empty()) {
    Stretch& stretch = log_.front();
    if (stretch.from < unwanted) {
      stretch.from =
          follower_->clock(stretch.pins, replayed, stretch.from, std::min(stretch.until, unwanted));
    } else if (to_the_end) {
      lag_.reached = stretch.from = show(*follower_, stretch, replayed, 0);
    } else {
      return;
    }
    if (stretch.from == stretch.until || follower_->error() != nullptr) log_.pop_front();
    if (to_the_end) recorder_.tick();
  }
}

Picoseconds BoardDesignProbe::show(Instance& rtl, Stretch& stretch, const rc1000_sram& sram,
                                   std::uint32_t flags) {
  auto& [clocks, pins, from, until] = stretch;
  const Window& window = waveform_.shown();
  if (from > window.to) signals_.stop_watching();
  if (from > window.to || !signals_.shows_edges()) return rtl.clock(pins, sram, from, until, flags);
  if (from < window.from) return rtl.clock(pins, sram, from, std::min(until, window.from), flags);

  const Hertz faster = std::max(clocks.memory.rate(), clocks.core.rate());
  signals_.watch(rtl, from, [](std::uint64_t time, std::uint32_t) { return time; });
  const Picoseconds reached =
      rtl.clock(pins, sram, from, std::min(until, from + kSliceCycles * kSecond / faster),
                signals_.in_view() ? RC1000_CLOCK_NEVER_REST : flags);
  signals_.draw(clocks, from, reached);
  return reached;
}

}  // namespace rc1000::fpga
