// Clocks the datapath, and exchanges blocks and messages with it.
#include "models/fpga/shell/core_domain.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "models/fpga/probes/probes.h"

namespace rc1000::fpga {
namespace {

std::vector<Lane> lanes_in(const Context& context, unsigned count) {
  std::deque<LaneProbe>& probes = context.probes.lanes;
  std::vector<Lane> lanes;
  lanes.reserve(count);
  for (unsigned number = 0; number < count; ++number) {
    lanes.emplace_back(*context.banks[number], context.clocks,
                       probes.empty() ? nullptr : &probes[number]);
  }
  return lanes;
}

}  // namespace

CoreDomain::CoreDomain(const Design& design, const Context& context, Picoseconds now)
    : datapath_(design, context.environment),
      lanes_(lanes_in(context, design->lanes)),
      clocks_(context.clocks),
      shortcuts_(context.shortcuts),
      probe_(context.probes.datapath ? &*context.probes.datapath : nullptr),
      edge_(clocks_.core.edge_by(now)),
      last_transfer_(edge_) {
  if (probe_ != nullptr) probe_->loaded(design, datapath_, context, now);
  send(Message::kEnterReset, now);
}

void CoreDomain::send(Message message, Picoseconds now) {
  message_ = message;
  due_ = clocks_.into_core(now);
  answered_at_ = kNever;
  if (message == Message::kKey) last_transfer_ = edge_;
}

void CoreDomain::load_key(unsigned size, std::span<const std::uint8_t> key, Picoseconds now) {
  ports_.key_size = static_cast<std::uint8_t>(size);
  std::fill(std::ranges::copy(key, ports_.key).out, std::end(ports_.key), 0);
  was_sent_key_ = true;
  send(Message::kKey, now);
}

void CoreDomain::load_counter(unsigned lane, std::span<const std::uint8_t> counter,
                              Picoseconds now) {
  std::ranges::copy(counter, ports_.counter[lane]);
  counter_lane_ = lane;
  send(Message::kCounter, now);
}

Cause CoreDomain::start_lane(unsigned lane, const Lane::Job& job, Edge edge, const Cause& cause) {
  last_transfer_ = edge_;  // restarts the datapath's timeout
  return lanes_[lane].start(job, edge, cause);
}

void CoreDomain::stop_lanes(Picoseconds now) {
  for (Lane& lane : lanes_) lane.stop(now);
}

void CoreDomain::run_through(Picoseconds time) {
  const Edge last = clocks_.core.edge_by(time);
  const std::uint32_t flags = shortcuts_ ? 0 : RC1000_CLOCK_NO_IDLE_SKIP;
  ports_.period_ps = kSecond / clocks_.core.rate();
  if (edge_ < last && !halted_) ports_.time_ps = clocks_.core.time_of(edge_ + 1) - ports_.period_ps;
  while (edge_ < last && !halted_) {
    const Edge steady_through = drive_inputs();
    const Edge stop = shortcuts_ ? std::min(last, steady_through) : edge_ + 1;
    const Edge given = probe_ != nullptr ? probe_->clock(ports_, edge_, stop - edge_, flags)
                                         : datapath_.clock(ports_, stop - edge_, flags);
    halted_ = given == 0;
    if (halted_) break;
    edge_ += given;

    // A change in one clock domain cannot reach the other within one edge, so the lanes can be
    // advanced first and the handshakes applied afterwards.
    const Picoseconds reached = ports_.time_ps = clocks_.core.time_of(edge_);
    const Edge memory_edge = clocks_.memory.edge_by(reached);
    advance_lanes(memory_edge);
    take_outputs(memory_edge, reached);
  }
  advance_lanes(clocks_.memory.edge_by(time));
  if (probe_ == nullptr) return;
  if (halted_) probe_->failed();
  probe_->settle();
}

void CoreDomain::advance_lanes(Edge memory_edge) {
  for (Lane& lane : lanes_) lane.advance_through(memory_edge);
}

bool CoreDomain::arrived(Edge due, Edge& change) const {
  if (due <= edge_ + 1) return true;
  change = std::min(change, due);
  return false;
}

// Sets the ports for the next edge. Returns the last edge for which they stay valid, unless a
// handshake occurs earlier.
Edge CoreDomain::drive_inputs() {
  Edge change = kNever;
  const Message present = arrived(due_, change) ? message_ : Message::kNone;
  if (present == Message::kEnterReset) ports_.reset = 1;
  if (present == Message::kLeaveReset) ports_.reset = 0;
  ports_.key_valid = present == Message::kKey ? 1 : 0;
  ports_.counter_load = present == Message::kCounter ? 1U << counter_lane_ : 0;
  ports_.in_valid = ports_.out_ready = 0;
  for (unsigned number = 0; number < lanes_.size() && ports_.reset == 0; ++number) {
    drive_streams(number, change);
  }
  const bool pulse = present != Message::kNone && present != Message::kKey;
  return pulse ? edge_ + 1 : change - 1;
}

void CoreDomain::drive_streams(unsigned number, Edge& change) {
  const Lane& lane = lanes_[number];
  if (!lane.running()) {
    ports_.out_ready |= 1U << number;  // its FIFO is empty
    return;
  }
  const Edge readable = lane.to_core.readable_at();
  const Edge writable = lane.from_core.writable_at();
  if (arrived(readable, change)) {
    ports_.in_valid |= 1U << number;
    std::memcpy(ports_.in_data[number], lane.to_core.front().data(), sizeof(Block));
  }
  if (arrived(writable, change)) ports_.out_ready |= 1U << number;

  // An empty or full channel stays that way until the movers' next action has passed through the
  // synchroniser.
  if (readable == kNever || writable == kNever) {
    const Edge action = lane.next_action();
    if (action != kNever) {
      change = std::min(change, clocks_.into_core(clocks_.memory.time_of(action)));
    }
  }
}

void CoreDomain::take_outputs(Edge memory_edge, Picoseconds time) {
  const Edge seen = clocks_.into_memory(memory_edge);
  if (due_ <= edge_ && (message_ != Message::kKey || ports_.key_taken != 0)) {
    message_ = Message::kNone;
    due_ = kNever;
    answered_at_ = seen;
  }
  if ((ports_.in_taken | ports_.out_given) != 0) last_transfer_ = edge_;
  if (message_ == Message::kEnterReset) return;  // the lanes have stopped, and accept no blocks

  for (unsigned number = 0; number < lanes_.size(); ++number) {
    const unsigned bit = 1U << number;
    Lane& lane = lanes_[number];
    if ((ports_.in_taken & bit) != 0) lane.to_core.pop(seen);
    if ((ports_.out_given & bit) != 0 && (!lane.running() || lane.blocks_in_core() == 0)) {
      overflowing_lanes_ |= bit;
      halted_ = true;
      continue;
    }
    if ((ports_.out_given & bit) != 0) {
      lane.from_core.push(std::bit_cast<Block>(ports_.out_data[number]), seen);
    }
    if (LaneProbe* probe = lane.probe()) probe->clocked(ports_, edge_, time);
  }
}

std::string CoreDomain::failure() const {
  if (datapath_.error() != nullptr) return datapath_.error();
  if (overflowing_lanes_ != 0) {
    return fmt::format("lane {} gave out more blocks than it took in",
                       std::countr_zero(overflowing_lanes_));
  }
  if (edge_ - last_transfer_ < kTimeoutEdges) return {};
  const std::string low = fmt::format(
      "has been low for {} core clocks{}", kTimeoutEdges,
      ports_.idle != 0 ? ". Its idle_o is high, which allows its clock to be stopped" : "");
  if (message_ == Message::kKey) return "key_ready_o " + low;
  for (unsigned number = 0; number < lanes_.size(); ++number) {
    if (!lanes_[number].running()) continue;
    const unsigned held = lanes_[number].blocks_in_core();
    if (held > 0)
      return fmt::format("lane {} holds {} of its blocks, and out_valid_o {}", number, held, low);
    return fmt::format(
        "lane {} is offered a block, and in_ready_o {}{}", number, low,
        was_sent_key_
            ? ""
            : ". No key was loaded; a design that needs one is built with --cipher or --key-bits");
  }
  return {};
}

}  // namespace rc1000::fpga
