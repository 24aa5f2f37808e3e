// Captures a board design's signals, including those from before a trigger.
#include "models/fpga/probes/board_design_probe.h"

#include <algorithm>

namespace rc1000::fpga {
namespace {

// Inside the capture window, the waveform is flushed after this many cycles of the faster clock.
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

void BoardDesignProbe::loaded(const Design& design, Instance& main,
                              const rc1000_environment& environment, bool shortcuts,
                              Picoseconds now) {
  signals_.declare(design);
  showing_ = true;
  main_ = &main;
  if (waveform_.armed() && signals_.shows_edges()) replica_.emplace(design, environment, shortcuts);
  lag_.reached = lag_.earliest_trigger = reached_ = now;
}

void BoardDesignProbe::unloaded() {
  if (!std::exchange(showing_, false)) return;
  replay(true);  // a trigger may still fire, so write out the pre-trigger history now
  signals_.stop_watching();
  replica_.reset();
  log_.clear();
  words_read_.clear();
  lag_.reached = lag_.earliest_trigger = kForever;
}

Picoseconds BoardDesignProbe::clock(rc1000_board_pins& pins, const rc1000_sram& sram,
                                    Picoseconds from, Picoseconds until, std::uint32_t flags) {
  Instance& rtl = *main_;
  if (!showing_) return rtl.clock(pins, sram, from, until, flags);
  Batch batch{clocks_, pins, from, until};
  reached_ = replica_ ? run_and_log(rtl, batch, sram, flags) : show(rtl, batch, sram, flags);
  pins = batch.pins;

  if (rtl.error() != nullptr) {
    waveform_.fire(trigger::kDiagnostic, reached_);
    unloaded();
  }
  settle();
  return reached_;
}

void BoardDesignProbe::settle() {
  if (!showing_) return;
  lag_.earliest_trigger = reached_;
  if (waveform_.armed() && replica_ && replica_->takes_snapshots()) {
    const auto skipped = replica_->follow(*main_, reached_, {log_.size(), words_read_.size()},
                                          waveform_.needed_from(), clocks_);
    log_.pop_front(skipped.batches);
    words_read_.pop_front(skipped.sram_reads);
  } else {
    replay(!waveform_.armed());
    signals_.write_if_last(*main_, clocks_, reached_);
  }
  lag_.reached = waveform_.armed() ? waveform_.needed_from() : reached_;
  if (reached_ > waveform_.shown().to) unloaded();
  if (reached_ < waveform_.shown().from) return;
  if (replica_ && waveform_.armed()) {
    // The log can be replayed for a closing waveform only after this batch has returned.
    recorder_.tick_without_signals();
  } else {
    recorder_.tick();
  }
}

Picoseconds BoardDesignProbe::run_and_log(Instance& rtl, Batch& batch, const rc1000_sram& sram,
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
  log_.emplace_back(batch);
  return log_.back().until = rtl.clock(batch.pins, logged, batch.from, batch.until, flags);
}

void BoardDesignProbe::replay(bool to_the_end) {
  const rc1000_sram replayed{&words_read_,
                             [](void* context, const rc1000_sram_pins* pins) {
                               auto& words = *static_cast<decltype(words_read_)*>(context);
                               if (words.empty())
                                 return;  // only a design that wrongly signalled idle reads more
                               std::ranges::copy(words.front(), pins->rdata);
                               words.pop_front();
                             },
                             [](void*, const rc1000_sram_pins*, std::uint64_t) { return 0; }};
  const Picoseconds unwanted = waveform_.needed_from();
  while (replica_ && !log_.empty()) {
    Batch& batch = log_.front();
    if (batch.from < unwanted) {
      batch.from =
          replica_->rtl().clock(batch.pins, replayed, batch.from, std::min(batch.until, unwanted));
    } else if (to_the_end) {
      lag_.reached = batch.from = show(replica_->rtl(), batch, replayed, 0);
    } else {
      return;
    }
    if (batch.from == batch.until || replica_->rtl().error() != nullptr) log_.pop_front();
    if (to_the_end) recorder_.tick();
  }
}

Picoseconds BoardDesignProbe::show(Instance& rtl, Batch& batch, const rc1000_sram& sram,
                                   std::uint32_t flags) {
  auto& [clocks, pins, from, until] = batch;
  const Window& window = waveform_.shown();
  if (from > window.to) signals_.stop_watching();
  if (from > window.to || !signals_.shows_edges()) return rtl.clock(pins, sram, from, until, flags);
  if (from < window.from) return rtl.clock(pins, sram, from, std::min(until, window.from), flags);

  const Hertz faster = std::max(clocks.memory.rate(), clocks.core.rate());
  signals_.watch(rtl, from, [](std::uint64_t time, std::uint32_t) { return time; });
  const Picoseconds reached =
      rtl.clock(pins, sram, from, std::min(until, from + kSliceCycles * kSecond / faster),
                signals_.in_view() ? RC1000_CLOCK_NO_IDLE_SKIP : flags);
  signals_.write_signals(clocks, from, reached);
  return reached;
}

}  // namespace rc1000::fpga
