#include "models/fpga/lane_probe.h"

#include <fmt/format.h>

#include <bit>

namespace rc1000::fpga {
namespace {

using Mover = Lane::Mover;

enum MoverState { kIdle, kWaitsForFifo, kWaitsForBank, kMoves };
constexpr const char* kFetchStates[] = {"idle", "no room", "queued", "reading"};
constexpr const char* kWriteBackStates[] = {"idle", "no data", "queued", "writing"};
constexpr const char* kHolders[] = {"free", "fetch", "write-back"};
constexpr const char* kStalls[] = {"none", "starved", "blocked"};

std::string hex_of(const std::uint8_t* block) {
  return fmt::format("{:02x}", fmt::join(block, block + RC1000_BLOCK_BYTES, ""));
}

}  // namespace

LaneProbe::Fifo::Fifo(Recorder& recorder, const std::string& path)
    : crossings(recorder.track(path, "crossing")),
      occupancy(recorder.counter(path, "level", "block_ps")),
      level(recorder.signal(path + "_level", 7)),
      empty(recorder.signal(path + "_empty")),
      full(recorder.signal(path + "_full")) {
  empty.set(0, true);
}

LaneProbe::LaneProbe(Recorder& recorder, const std::string& path, unsigned number,
                     const Clocks& clocks, const AccessWatcher& bank_watcher)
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
      running_(recorder.signal(path + ".running")),
      stall_(recorder.signal(path + ".stall", {"lane_stall", kStalls})),
      semaphore_(recorder.signal(path + ".semaphore", {"semaphore", kHolders})),
      fetch_(recorder.signal(path + ".fetch_mover", {"fetch_mover", kFetchStates})),
      write_back_(
          recorder.signal(path + ".write_back_mover", {"write_back_mover", kWriteBackStates})),
      blocks_fetched_(recorder.signal(path + ".blocks_fetched", 18)),
      blocks_written_(recorder.signal(path + ".blocks_written", 18)),
      to_core_(recorder, path + ".to_core"),
      from_core_(recorder, path + ".from_core"),
      detailed_(blocks_.wants_detail(0, kForever)) {}

std::uint64_t LaneProbe::address_of(std::uint32_t block) const {
  return std::uint64_t{number_} * RC1000_CARD_BANK_BYTES +
         std::uint64_t{block} * RC1000_BLOCK_BYTES;
}

Cause LaneProbe::started(const Lane& lane, Picoseconds time, const Cause& cause) {
  lane_ = &lane;
  totals_ = {};
  run_ = runs_.add(cause, [&] {
    return Record{.name = "run",
                  .start = time,
                  .local_address = address_of(0),
                  .bytes = std::uint64_t{lane.blocks()} * RC1000_BLOCK_BYTES};
  });
  recorder_.fire(trigger::kLaneStart, time);
  recorder_.fire(trigger::kStartOfLane[number_], time);
  running_.set(time, true);
  show(time);
  return run_;
}

void LaneProbe::push(Fifo& fifo, Picoseconds time) const {
  fifo.occupancy.add_time(std::exchange(fifo.changed, time), time, fifo.blocks++);
  if (detailed_) fifo.pushes.push_back(time);
}

void LaneProbe::pop(Fifo& fifo, Picoseconds time, std::uint32_t block) const {
  fifo.occupancy.add_time(std::exchange(fifo.changed, time), time, fifo.blocks--);
  if (!detailed_) return;
  fifo.crossings.add_detail(run_, fifo.pushes.front(), time, [&] {
    return Record{.name = &fifo == &to_core_ ? "to core" : "from core",
                  .local_address = address_of(block),
                  .bytes = RC1000_BLOCK_BYTES};
  });
  fifo.pushes.pop_front();
}

void LaneProbe::released(Mover mover, Picoseconds time) {
  if (mover == Mover::kFetch) push(to_core_, time);
  if (mover == Mover::kWriteBack) done_.add(time, 1);
}

void LaneProbe::acquired(Edge edge, Picoseconds time, Edge wanted) {
  const bool writes = lane_->holder() == Mover::kWriteBack;
  const std::uint32_t block = writes ? lane_->written() : lane_->fetched();
  totals_.semaphore_wait += edge - wanted;
  if (writes) pop(from_core_, time, block);
  if (bank_watcher_) {
    bank_watcher_({run_, writes, address_of(block), RC1000_BLOCK_BYTES, time,
                   clocks_.memory.time_of(lane_->free_at())});
  }
}

void LaneProbe::clocked(const rc1000_datapath_ports& ports, Edge edge, Picoseconds time) {
  const unsigned bit = 1U << number_;
  if (lane_ == nullptr) return;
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
  if ((ports.out_given & bit) != 0) gave(ports.out_data[number_], time);
  show(time);
}

// The datapath's inputs hold for a whole stretch, so a stall that has begun lasts to its end.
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
  if (!showing_) return;
  stall_.set(began, blocked > 0 ? 2 : 1);
  stall_.set(time, 0);
}

void LaneProbe::gave(const std::uint8_t* data, Picoseconds time) {
  push(from_core_, time);
  const std::uint32_t block = totals_.given++;
  if (in_core_.empty()) return;
  blocks_.add_detail(run_, in_core_.front().time, time, [&] {
    Record record{.name = "block", .local_address = address_of(block), .bytes = RC1000_BLOCK_BYTES};
    record.details.add("in", hex_of(in_core_.front().data.data())).add("out", hex_of(data));
    return record;
  });
  in_core_.pop_front();
}

void LaneProbe::stopped(Picoseconds time) {
  if (Record* run = runs_.find(run_)) {
    run->details.add("blocks", lane_->written())
        .add("starved_cycles", totals_.starved)
        .add("blocked_cycles", totals_.blocked)
        .add("semaphore_wait_cycles", totals_.semaphore_wait);
    if (totals_.first_stall != kForever) run->details.add("first_stall_ps", totals_.first_stall);
    if (lane_->written() < lane_->blocks()) run->details.add("error", "stopped before its end");
  }
  runs_.end(run_, time);

  running_.set(time, false);
  blocks_fetched_.set(time, lane_->fetched());
  blocks_written_.set(time, lane_->written());
  // A reset comes before what was drawn ahead, so that is drawn over.
  for (const Picoseconds when : {time, std::max(time, drawn_until_)}) {
    for (const Signal* signal : {&semaphore_, &fetch_, &write_back_}) signal->set(when, 0);
    for (const Fifo* fifo : {&to_core_, &from_core_}) {
      fifo->level.set(when, 0);
      fifo->empty.set(when, true);
      fifo->full.set(when, false);
    }
  }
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

// Each flag is as its own side sees it: `empty` the reader, and `full` the writer. What an edge can
// act on changed at the edge before.
void LaneProbe::draw(Picoseconds time) {
  semaphore_.set(time, lane_->holder());
  blocks_fetched_.set(time, lane_->fetched());
  blocks_written_.set(time, lane_->written());
  draw_mover(fetch_, Mover::kFetch, time);
  draw_mover(write_back_, Mover::kWriteBack, time);

  const auto draw_fifo = [&](const Fifo& fifo, const Channel& channel, const Clock& writer,
                             const Clock& reader) {
    const auto before = [](Edge edge) { return edge == kNever || edge == 0 ? edge : edge - 1; };
    fifo.level.set(time, fifo.blocks);
    draw_until(fifo.empty, time, 1, 0, reader, before(channel.readable_at()));
    draw_until(fifo.full, time, 1, 0, writer, before(channel.writable_at()));
  };
  draw_fifo(to_core_, lane_->to_core, clocks_.memory, clocks_.core);
  draw_fifo(from_core_, lane_->from_core, clocks_.core, clocks_.memory);
}

void LaneProbe::draw_mover(const Signal& signal, Mover mover, Picoseconds time) {
  if (lane_->holder() == mover) return signal.set(time, kMoves);
  if (mover == Mover::kFetch && lane_->fetched() == lane_->blocks()) return signal.set(time, kIdle);
  const Edge possible = lane_->possible_at(mover);
  draw_until(signal, time, kWaitsForFifo, kWaitsForBank, clocks_.memory,
             possible < lane_->free_at() ? possible : kNever);
}

void LaneProbe::draw_until(const Signal& signal, Picoseconds time, unsigned before, unsigned after,
                           const Clock& clock, Edge change) {
  const bool pending = change == kNever || change > clock.edge_by(time);
  signal.set(time, pending ? before : after);
  if (!pending || change == kNever) return;
  signal.set(clock.time_of(change), after);
  drawn_until_ = std::max(drawn_until_, clock.time_of(change));
}

}  // namespace rc1000::fpga
