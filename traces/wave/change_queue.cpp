#include "traces/wave/change_queue.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace rc1000::traces {

ChangeQueue::Net ChangeQueue::add_net(unsigned bits) {
  word_counts_.push_back((bits + 31) / 32);
  values_.push_back({static_cast<std::uint32_t>(latest_.size())});
  latest_.resize(latest_.size() + word_counts_.back());
  written_.resize(latest_.size());
  return static_cast<Net>(values_.size() - 1);
}

void ChangeQueue::add(Net net, Picoseconds time, const std::uint32_t* words) {
  if (batches_.empty() || batches_.back().time != time) batches_.push_back({time, log_.size(), 0});
  log_.push_back(net);
  for (std::uint32_t i = 0, count = word_counts_[net]; i < count; ++i) log_.push_back(words[i]);
  batches_.back().end = log_.size();
  ++size_;
}

void ChangeQueue::apply(Net net, Picoseconds time, const std::uint32_t* words) {
  Value& value = values_[net];
  if (time < value.since) return;
  value.since = time;
  value.is_set = true;
  for (std::uint32_t i = 0, count = word_counts_[net]; i < count; ++i)
    latest_[value.first_word + i] = words[i];
}

std::vector<bool> ChangeQueue::changed_nets() const {
  std::vector<bool> changed;
  changed.reserve(values_.size());
  for (const Value& value : values_) changed.push_back(value.changes);
  return changed;
}

template <typename Visit>
void ChangeQueue::for_each_taken(const Batch& batch, Visit visit) {
  for (std::size_t at = batch.begin; at != batch.end; at += 1 + word_counts_[taken_log_[at]])
    visit(taken_log_[at], &taken_log_[at + 1]);
}

bool ChangeQueue::take_before(Picoseconds limit, Picoseconds start,
                              std::span<const Declaration> declarations, WaveFile& file) {
  taken_log_.swap(log_);
  taken_batches_.clear();
  log_.clear();
  size_ = 0;
  for (const Batch& batch : std::exchange(batches_, {})) {
    if (batch.time >= limit) {
      for_each_taken(batch, [&](Net net, auto* words) { add(net, batch.time, words); });
    } else if (batch.time <= start && !has_begun_) {
      for_each_taken(batch, [&](Net net, auto* words) { apply(net, batch.time, words); });
    } else {
      taken_batches_.push_back(batch);
    }
  }
  if (limit <= start) return false;
  file.declare(declarations.subspan(std::exchange(declared_, declarations.size())));
  has_begun_ = true;
  return true;
}

void ChangeQueue::write_taken(Picoseconds start, WaveFile& file) {
  std::vector<Net> nets(written_through_ ? 0 : values_.size());
  std::iota(nets.begin(), nets.end(), 0);
  write_values(start, nets, file);

  std::vector<Batch>& due = taken_batches_;
  std::ranges::stable_sort(due, {}, &Batch::time);
  for (auto batch = due.begin(); batch != due.end();) {
    const Picoseconds time = batch->time;
    for (nets.clear(); batch != due.end() && batch->time == time; ++batch) {
      for_each_taken(*batch, [&](Net net, auto* words) {
        apply(net, time, words);
        nets.push_back(net);
      });
    }
    // The file must not depend on which source came first.
    if (file.keeps_order()) std::ranges::sort(nets);
    write_values(time, nets, file);
  }
}

// If a net changes several times in one instant, only its final value is written.
void ChangeQueue::write_values(Picoseconds time, std::span<const Net> nets, WaveFile& file) {
  if (!written_through_) file.move_to(written_through_.emplace(time));
  for (const Net net : nets) {
    Value& value = values_[net];
    const std::uint32_t* latest = &latest_[value.first_word];
    std::uint32_t* written = &written_[value.first_word];
    std::uint32_t difference = 0;
    for (std::uint32_t i = 0, count = word_counts_[net]; i < count; ++i)
      difference |= std::exchange(written[i], latest[i]) ^ latest[i];
    if (!value.is_set || (value.is_written && difference == 0)) continue;
    value.changes = std::exchange(value.is_written, true);
    if (time > written_through_) file.move_to(written_through_.emplace(time));
    file.change(net, latest);
  }
}

void ChangeQueue::clear() {
  log_ = std::vector<std::uint32_t>();
  taken_log_ = std::vector<std::uint32_t>();
  batches_ = std::vector<Batch>();
  taken_batches_ = std::vector<Batch>();
  size_ = 0;
}

}  // namespace rc1000::traces
