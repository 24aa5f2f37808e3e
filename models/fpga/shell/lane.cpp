// The movers of one lane, and their arbitration for the bank.
#include "models/fpga/shell/lane.h"

#include <bit>

#include "models/fpga/probes/lane_probe.h"

namespace rc1000::fpga {
namespace {

constexpr Edge kWordsPerBlock = RC1000_BLOCK_BYTES / sizeof(std::uint32_t);

}  // namespace

Cause Lane::start(const Job& job, Edge edge, const Cause& cause) {
  to_core.reset(job.fifo_depth);
  from_core.reset(job.fifo_depth);
  running_ = true;
  blocks_ = job.blocks;
  fetched_ = written_ = 0;
  block_cycles_ = kWordsPerBlock * job.access_cycles;
  holder_ = last_holder_ = Mover::kNone;
  free_at_ = edge + 1;
  released_at_.fill(free_at_);
  return probe_ != nullptr ? probe_->started(*this, clocks_.memory.time_of(edge), cause) : cause;
}

void Lane::stop(Picoseconds time) {
  if (!std::exchange(running_, false)) return;
  if (holder_ == Mover::kWriteBack) {
    const Edge cycles = clocks_.memory.edge_by(time) - (free_at_ - block_cycles_);
    const auto words = std::bit_cast<std::array<std::uint32_t, kWordsPerBlock>>(outgoing_);
    for (Edge word = 0; word * block_cycles_ < cycles * kWordsPerBlock; ++word) {
      bank_.write_word(written_ * kWordsPerBlock + word, words[word], Bank::kAllBytes);
    }
  }
  if (probe_ != nullptr) probe_->stopped(time);
}

Edge Lane::earliest_finish(Edge done) const {
  const Edge unstarted = blocks_ - written_ - (holder_ == Mover::kWriteBack ? 1 : 0);
  return std::max(free_at_, done + 1) + unstarted * block_cycles_;
}

void Lane::act(Edge edge) {
  const Picoseconds time = clocks_.memory.time_of(edge);
  if (holder_ == Mover::kFetch) {
    to_core.push(bank_.read(fetched_++), clocks_.into_core(time));
  } else if (holder_ == Mover::kWriteBack) {
    bank_.write(written_++, outgoing_);
  }
  if (probe_ != nullptr) probe_->released(holder_, time);
  holder_ = Mover::kNone;
  if (written_ == blocks_) return stop(time);

  const bool may_fetch = possible_at(Mover::kFetch) <= edge;
  const bool may_write = possible_at(Mover::kWriteBack) <= edge;
  if (may_write && !(may_fetch && last_holder_ == Mover::kWriteBack)) {
    acquire(Mover::kWriteBack, edge, time);
  } else if (may_fetch) {
    acquire(Mover::kFetch, edge, time);
  }
  if (probe_ != nullptr) probe_->show(time);
}

void Lane::acquire(Mover mover, Edge edge, Picoseconds time) {
  Edge& released_at = released_at_[static_cast<int>(mover)];
  const Edge wanted = std::max(possible_at(mover), released_at);
  if (mover == Mover::kWriteBack) {
    outgoing_ = from_core.front();
    from_core.pop(clocks_.into_core(time));
  }
  holder_ = last_holder_ = mover;
  released_at = free_at_ = edge + block_cycles_;
  if (probe_ != nullptr) probe_->acquired(edge, time, wanted);
}

}  // namespace rc1000::fpga
