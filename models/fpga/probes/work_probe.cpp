// Trace records of a board design's accesses to one bank.
#include "models/fpga/probes/work_probe.h"

#include <rc1000/card.h>

#include <algorithm>
#include <bit>

namespace rc1000::fpga {
namespace {

constexpr std::uint64_t kSramWordBytes = sizeof(std::uint32_t);

}  // namespace

WorkProbe::WorkProbe(Recorder& recorder, const std::string& path, unsigned bank,
                     const AccessWatcher& bank_watcher)
    : recorder_(recorder),
      bank_(bank),
      bank_watcher_(bank_watcher),
      track_(recorder.track(path, "work")) {
  if (recorder.trace() != nullptr) recorder.trace()->before_flush([this] { describe(); });
}

std::uint64_t WorkProbe::address_of(std::uint32_t word) const {
  return std::uint64_t{bank_} * RC1000_CARD_BANK_BYTES + word * kSramWordBytes;
}

Cause WorkProbe::began(Picoseconds time, const Cause& cause) {
  began_ = time;
  bytes_read_ = bytes_written_ = 0;
  lowest_ = UINT32_MAX;
  highest_ = 0;
  work_ = track_.add(cause, [time] { return Record{.name = "work", .start = time}; });
  recorder_.fire(trigger::kLaneStart, time);
  recorder_.fire(trigger::kStartOfLane[bank_], time);
  return work_;
}

void WorkProbe::accessed(std::uint32_t word, bool writes, unsigned enables, bool repeated,
                         Picoseconds start, Picoseconds end) {
  constexpr unsigned kWholeWord = (1U << kSramWordBytes) - 1;
  const unsigned accessed_bytes = writes ? enables : kWholeWord;
  if (!repeated) (writes ? bytes_written_ : bytes_read_) += std::popcount(accessed_bytes);
  if (accessed_bytes != 0) {
    lowest_ =
        std::min<std::uint32_t>(lowest_, word * kSramWordBytes + std::countr_zero(accessed_bytes));
    highest_ = std::max<std::uint32_t>(highest_,
                                       word * kSramWordBytes + std::bit_width(accessed_bytes) - 1);
  }
  MemoryAccess access{work_, writes, address_of(word), kSramWordBytes, start, end};
  if (accessed_bytes != kWholeWord) access.byte_enables = accessed_bytes;
  if (bank_watcher_) bank_watcher_(access);
}

void WorkProbe::describe() const {
  Record* record = track_.find(work_);
  if (record == nullptr) return;
  record->details = {};
  record->details.add("bytes_read", bytes_read_).add("bytes_written", bytes_written_);
  if (lowest_ > highest_) return;
  record->local_address = address_of(0) + lowest_;
  record->bytes = highest_ - lowest_ + 1;
}

void WorkProbe::ended(Picoseconds time) {
  describe();
  track_.end(work_, std::max(time, began_));
}

}  // namespace rc1000::fpga
