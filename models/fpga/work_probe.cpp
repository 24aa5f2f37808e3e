#include "models/fpga/work_probe.h"

#include <rc1000/card.h>

#include <algorithm>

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
  words_read_ = words_written_ = 0;
  lowest_ = UINT32_MAX;
  highest_ = 0;
  work_ = track_.add(cause, [time] { return Record{.name = "work", .start = time}; });
  recorder_.fire(trigger::kLaneStart, time);
  recorder_.fire(trigger::kStartOfLane[bank_], time);
  return work_;
}

void WorkProbe::accessed(std::uint32_t word, bool writes, bool repeated, Picoseconds start,
                         Picoseconds end) {
  if (!repeated) ++(writes ? words_written_ : words_read_);
  lowest_ = std::min(lowest_, word);
  highest_ = std::max(highest_, word);
  if (bank_watcher_) bank_watcher_({work_, writes, address_of(word), kSramWordBytes, start, end});
}

void WorkProbe::describe() const {
  Record* record = track_.find(work_);
  if (record == nullptr) return;
  record->details = {};
  record->details.add("bytes_read", words_read_ * kSramWordBytes)
      .add("bytes_written", words_written_ * kSramWordBytes);
  if (lowest_ > highest_) return;
  record->local_address = address_of(lowest_);
  record->bytes = (highest_ - lowest_ + 1) * kSramWordBytes;
}

void WorkProbe::ended(Picoseconds time) {
  describe();
  track_.end(work_, std::max(time, began_));
}

}  // namespace rc1000::fpga
