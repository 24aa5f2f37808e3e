// Trace records and counters of one lane.
#include "models/fpga/probes/lane_probe.h"

#include <fmt/format.h>

#include <bit>

namespace rc1000::fpga {
namespace {

using Mover = LaneState::Mover;

std::string hex_of(const std::uint8_t* block) {
  return fmt::format("{:02x}", fmt::join(block, block + RC1000_BLOCK_BYTES, ""));
}

}  // namespace

LaneProbe::Fifo::Fifo(Recorder& recorder, const std::string& path)
    : crossings(recorder.track(path, "crossing")),
      occupancy(recorder.counter(path, "level", "block_ps")) {}

LaneProbe::LaneProbe(Recorder& recorder, const std::string& path, unsigned number,
                     const Clocks& clocks, const BankWatcher& bank_watcher)
    : recorder_(recorder),
      number_(number),
      clocks_(clocks),
      bank_watcher_(bank_watcher),
      runs_(recorder.track(path, "lane")),
      blocks_(recorder.track(path, "block")),
      done_(recorder.counter(path, "blocks", "blocks")),
      busy_(recorder.counter(path, "core_busy", "ps")),
      starved_(recorder.counter(path, "starved", "ps")),
      blocked_(recorder.counter(path, "blocked", "ps")),
      signals_(recorder, path, clocks),
      accesses_(recorder.waveform(),
                [this](const BlockAccess& access) {
                  bank_watcher_.shown({{},
                                       access.writes,
                                       address_of(access.block),
                                       RC1000_BLOCK_BYTES,
                                       access.start,
                                       access.end});
                }),
      to_core_(recorder, path + ".to_core"),
      from_core_(recorder, path + ".from_core"),
      detailed_(blocks_.wants_detail(0, kForever)) {
  if (recorder.trace() != nullptr) recorder.trace()->before_flush([this] { describe_run(); });
}

std::uint64_t LaneProbe::address_of(std::uint32_t block) const {
  return std::uint64_t{number_} * RC1000_CARD_BANK_BYTES +
         std::uint64_t{block} * RC1000_BLOCK_BYTES;
}

Cause LaneProbe::started(const LaneState& lane, Picoseconds time, const Cause& cause) {
  lane_ = &lane;
  fast_run_started(lane.blocks(), time, cause);
  signals_.started(time);
  show(time);
  return run_;
}

Cause LaneProbe::fast_run_started(std::uint32_t blocks, Picoseconds time, const Cause& cause) {
  totals_ = {};
  run_ = runs_.add(cause, [&] {
    return Record{.name = "run",
                  .start = time,
                  .local_address = address_of(0),
                  .bytes = std::uint64_t{blocks} * RC1000_BLOCK_BYTES};
  });
  recorder_.fire(trigger::kLaneStart, time);
  recorder_.fire(trigger::kStartOfLane[number_], time);
  return run_;
}

void LaneProbe::fast_run_progressed(std::uint32_t blocks, unsigned access_cycles, Picoseconds from,
                                    Picoseconds until, Picoseconds core_time) {
  constexpr std::uint64_t kAccessesPerBlock = 8;
  const Picoseconds waiting = until - from - core_time;
  done_.spread(from, until, blocks);
  busy_.spread(from, until, core_time);
  starved_.spread(from, until, waiting);
  if (bank_watcher_.accessed) {
    const Picoseconds accessing =
        scale_down(blocks * kAccessesPerBlock * access_cycles, kSecond, clocks_.memory.rate());
    bank_watcher_.accessed({run_, true, address_of(totals_.given), blocks * RC1000_BLOCK_BYTES,
                            earlier_by(until, accessing), until, from, true});
  }
  totals_.given += blocks;
  totals_.starved += scale_down(waiting, clocks_.core.rate(), kSecond);
}

void LaneProbe::fast_run_stopped(bool finished, Picoseconds time) {
  if (Record* run = describe_run(); run != nullptr && !finished) {
    run->details.add("error", "stopped before its end");
  }
  runs_.end(run_, time);
}

void LaneProbe::record_crossing(Fifo& fifo, Picoseconds time, std::uint32_t block) const {
  fifo.crossings.add_detail(run_, fifo.pushes.front(), time, [&] {
    return Record{.name = &fifo == &to_core_ ? "to core" : "from core",
                  .local_address = address_of(block),
                  .bytes = RC1000_BLOCK_BYTES};
  });
  fifo.pushes.pop_front();
}

void LaneProbe::acquired(Edge edge, Picoseconds time, Edge wanted) {
  const bool writes = lane_->holder() == Mover::kWriteBack;
  const std::uint32_t block = writes ? lane_->written() : lane_->fetched();
  totals_.semaphore_wait += edge - wanted;
  if (writes) pop(from_core_, time, block);
  const Picoseconds end = clocks_.memory.time_of(lane_->free_at());
  if (!bank_watcher_.accessed) return;
  if (detailed_)
    return bank_watcher_.accessed({run_, writes, address_of(block), RC1000_BLOCK_BYTES, time, end});
  bank_watcher_.busy[number_].add_time(time, end);
  if (recorder_.shows(time, end))
    accesses_.add(end, [&] { return BlockAccess{time, end, block, writes}; });
}

void LaneProbe::record_batch(const rc1000_datapath_ports& ports, Edge edge, Picoseconds time) {
  const unsigned bit = 1U << number_;
  if ((ports.stalled & bit) != 0) {
    const bool expects = totals_.taken > 0 && totals_.taken < lane_->blocks();
    stalled(expects ? ports.starved[number_] : 0, ports.blocked[number_], edge, time);
  }
  if (((ports.in_taken | ports.out_given) & bit) == 0) return;

  if (totals_.busy_since == kForever) totals_.busy_since = clocks_.core.time_of(edge - 1);
  busy_.add_time(std::exchange(totals_.busy_since, time), time);
  if ((ports.in_taken & bit) != 0) {
    pop(to_core_, time, totals_.taken++);
    if (detailed_) in_core_.push_back({time, std::bit_cast<Block>(ports.in_data[number_])});
  }
  if ((ports.out_given & bit) != 0) {
    push(from_core_, time);
    if (!in_core_.empty()) record_block(ports.out_data[number_], time, totals_.given);
    ++totals_.given;
  }
  show(time);
}

// The datapath's inputs are constant during a batch of cycles, so a stall lasts to the end of the
// batch.
void LaneProbe::stalled(Edge starved, Edge blocked, Edge edge, Picoseconds time) {
  if (starved == 0 && blocked == 0) return;
  const Picoseconds began = clocks_.core.time_of(edge - std::max(starved, blocked));
  busy_.add_time(std::exchange(totals_.busy_since, time), began);
  if (starved > 0) starved_.add_time(clocks_.core.time_of(edge - starved), time);
  if (blocked > 0) blocked_.add_time(clocks_.core.time_of(edge - blocked), time);
  totals_.starved += starved;
  totals_.blocked += blocked;
  totals_.first_stall = std::min(totals_.first_stall, began);
  recorder_.fire(trigger::kStall, began);
  if (showing_) signals_.stalled(began, time, blocked > 0);
}

void LaneProbe::record_block(const std::uint8_t* output, Picoseconds time, std::uint32_t block) {
  blocks_.add_detail(run_, in_core_.front().time, time, [&] {
    Record record{.name = "block", .local_address = address_of(block), .bytes = RC1000_BLOCK_BYTES};
    if (recorder_.redacts_data()) return record;
    record.details.add("in", hex_of(in_core_.front().data.data())).add("out", hex_of(output));
    return record;
  });
  in_core_.pop_front();
}

Record* LaneProbe::describe_run() const {
  Record* run = runs_.find(run_);
  if (run == nullptr) return nullptr;
  run->details = {};
  run->details.add("blocks", lane_ != nullptr ? lane_->written() : totals_.given)
      .add("starved_cycles", totals_.starved)
      .add("blocked_cycles", totals_.blocked)
      .add("semaphore_wait_cycles", totals_.semaphore_wait);
  if (totals_.first_stall != kForever) run->details.add("first_stall_ps", totals_.first_stall);
  return run;
}

void LaneProbe::stopped(Picoseconds time) {
  if (Record* run = describe_run(); run != nullptr && lane_->written() < lane_->blocks()) {
    run->details.add("error", "stopped before its end");
    // The lane was waiting for a core that did not return its blocks, so the time counts as core
    // time.
    busy_.add_time(totals_.busy_since != kForever ? totals_.busy_since : run->start, time);
  }
  runs_.end(run_, time);
  signals_.stopped(*lane_, time);
  for (Fifo* fifo : {&to_core_, &from_core_}) {
    fifo->blocks = 0;
    fifo->pushes.clear();
  }
  in_core_.clear();
  lane_ = nullptr;
}

void LaneProbe::set_showing(bool showing, Picoseconds time) {
  if (std::exchange(showing_, showing) != showing) show(time);
}

}  // namespace rc1000::fpga
