#include "models/fpga/lane.h"

namespace rc1000::fpga {
namespace {

constexpr Edge kWordsPerBlock = RC1000_BLOCK_BYTES / sizeof(std::uint32_t);

}  // namespace

void Lane::start(const Job& job, Edge first) {
  to_core.reset(job.fifo_depth);
  from_core.reset(job.fifo_depth);
  running_ = true;
  blocks_ = job.blocks;
  fetched_ = written_ = 0;
  block_cycles_ = kWordsPerBlock * job.access_cycles;
  holder_ = last_holder_ = Mover::kNone;
  free_at_ = first;
}

Edge Lane::earliest_finish(Edge done) const {
  const Edge unstarted = blocks_ - written_ - (holder_ == Mover::kWriteBack ? 1 : 0);
  return std::max(free_at_, done + 1) + unstarted * block_cycles_;
}

void Lane::act(Edge edge) {
  const auto seen_by_core = [&] { return across(clocks_.memory.time_of(edge), clocks_.core); };

  if (holder_ == Mover::kFetch) {
    to_core.push(bank_.read(fetched_++), seen_by_core());
  } else if (holder_ == Mover::kWriteBack) {
    bank_.write(written_++, outgoing_);
    running_ = written_ < blocks_;
  }
  holder_ = Mover::kNone;
  if (!running_) return;

  const bool may_fetch = fetch_possible_at() <= edge;
  const bool may_write = from_core.readable_at() <= edge;
  if (may_write && !(may_fetch && last_holder_ == Mover::kWriteBack)) {
    holder_ = Mover::kWriteBack;
    outgoing_ = from_core.front();
    from_core.pop(seen_by_core());
  } else if (may_fetch) {
    holder_ = Mover::kFetch;
  } else {
    return;
  }
  last_holder_ = holder_;
  free_at_ = edge + block_cycles_;
}

}  // namespace rc1000::fpga
