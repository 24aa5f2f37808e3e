#include "models/fpga/core_domain.h"

#include <algorithm>
#include <bit>

namespace rc1000::fpga {

CoreDomain::CoreDomain(Design design, std::span<Lane> lanes, const Clocks& clocks, Picoseconds now,
                       bool shortcuts, DatapathProbe* probe)
    : datapath_(std::move(design)),
      lanes_(lanes),
      clocks_(clocks),
      shortcuts_(shortcuts),
      probe_(probe),
      edge_(clocks.core.edge_by(now)) {
  reset(now);
}

bool CoreDomain::at_rest() const {
  return ports_.idle != 0 &&
         std::min({reset_due_, key_due_, std::ranges::min(counter_due_)}) == kNever;
}

void CoreDomain::reset(Picoseconds now) {
  reset_due_ = across(now, clocks_.core);
  key_due_ = kNever;
  counter_due_.fill(kNever);
}

void CoreDomain::load_key(unsigned size, std::span<const std::uint8_t> key, Picoseconds now) {
  ports_.key_size = static_cast<std::uint8_t>(size);
  std::fill(std::ranges::copy(key, ports_.key).out, std::end(ports_.key), 0);
  key_due_ = across(now, clocks_.core);
}

void CoreDomain::load_counter(unsigned lane, std::span<const std::uint8_t> counter,
                              Picoseconds now) {
  std::ranges::copy(counter, ports_.counter[lane]);
  counter_due_[lane] = across(now, clocks_.core);
}

void CoreDomain::run_through(Picoseconds time) {
  const Edge last = clocks_.core.edge_by(time);
  const std::uint32_t flags = shortcuts_ ? 0 : RC1000_CLOCK_NEVER_REST;
  while (edge_ < last) {
    const Edge steady_through = drive_inputs();
    const Edge stop = shortcuts_ ? std::min(last, steady_through) : edge_ + 1;
    const Edge given = probe_ != nullptr
                           ? probe_->clock(datapath_, ports_, edge_, stop - edge_, flags)
                           : datapath_.clock(ports_, stop - edge_, flags);
    if (given == 0) break;
    edge_ += given;

    // What happens in one domain cannot reach the other within an edge, so the lanes may catch up
    // first, and then learn of the handshakes.
    const Picoseconds reached = clocks_.core.time_of(edge_);
    const Edge memory_edge = clocks_.memory.edge_by(reached);
    advance_lanes(memory_edge);
    take_outputs(memory_edge, reached);
  }
  advance_lanes(clocks_.memory.edge_by(time));
  if (probe_ != nullptr) probe_->settle();
}

void CoreDomain::advance_lanes(Edge memory_edge) {
  for (Lane& lane : lanes_) lane.advance_through(memory_edge);
}

bool CoreDomain::arrived(Edge due, Edge& change) const {
  if (due <= edge_ + 1) return true;
  change = std::min(change, due);
  return false;
}

// Sets the ports for the next edge. Returns the last edge for which they hold, short of a
// handshake.
Edge CoreDomain::drive_inputs() {
  ports_.key_valid = ports_.counter_load = ports_.in_valid = ports_.out_ready = 0;
  Edge change = kNever;
  ports_.reset = arrived(reset_due_, change) ? 1 : 0;
  if (reset_due_ == kNever) {
    ports_.key_valid = arrived(key_due_, change) ? 1 : 0;
    for (unsigned number = 0; number < lanes_.size(); ++number) {
      if (arrived(counter_due_[number], change)) ports_.counter_load |= 1U << number;
      if (key_due_ == kNever && counter_due_[number] == kNever) drive_streams(number, change);
    }
  }
  const bool pulse = ports_.reset != 0 || ports_.counter_load != 0;
  return pulse ? edge_ + 1 : change - 1;
}

void CoreDomain::drive_streams(unsigned number, Edge& change) {
  const Lane& lane = lanes_[number];
  if (!lane.running()) return;
  const Edge readable = lane.to_core.readable_at();
  const Edge writable = lane.from_core.writable_at();
  if (arrived(readable, change)) {
    ports_.in_valid |= 1U << number;
    std::ranges::copy(lane.to_core.front(), ports_.in_data[number]);
  }
  if (arrived(writable, change)) ports_.out_ready |= 1U << number;

  // An empty or a full channel stays so until the movers' next action has crossed over.
  if (readable == kNever || writable == kNever) {
    const Edge action = lane.next_action();
    if (action != kNever) {
      change = std::min(change, across(clocks_.memory.time_of(action), clocks_.core));
    }
  }
}

void CoreDomain::take_outputs(Edge memory_edge, Picoseconds time) {
  if (ports_.reset != 0) reset_due_ = kNever;
  if (ports_.key_taken != 0) key_due_ = kNever;
  const Edge seen = memory_edge + 1 + kSynchroniserStages;
  for (unsigned number = 0; number < lanes_.size(); ++number) {
    const unsigned bit = 1U << number;
    Lane& lane = lanes_[number];
    if ((ports_.counter_load & bit) != 0) counter_due_[number] = kNever;
    if ((ports_.in_taken & bit) != 0) lane.to_core.pop(seen);
    if ((ports_.out_given & bit) != 0) {
      lane.from_core.push(std::bit_cast<Block>(ports_.out_data[number]), seen);
    }
    if (LaneProbe* probe = lane.probe()) probe->clocked(ports_, edge_, time);
  }
}

}  // namespace rc1000::fpga
