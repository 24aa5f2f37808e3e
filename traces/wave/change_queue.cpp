#include "traces/wave/change_queue.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace rc1000::traces {

ChangeQueue::Net ChangeQueue::add_net(unsigned bits) {
  values_.push_back({bits});
  return static_cast<Net>(values_.size() - 1);
}

void ChangeQueue::add(Net net, Picoseconds time, const std::uint32_t* words) {
  changes_.push_back({time, net, static_cast<std::uint32_t>(words_.size())});
  for (std::size_t i = 0; i < words_in(net); ++i) words_.push_back(words[i]);
}

void ChangeQueue::apply(Net net, Picoseconds time, const std::uint32_t* words) {
  Value& value = values_[net];
  if (time < value.since) return;
  value.since = time;
  value.words.assign(words, words + words_in(net));
}

std::vector<bool> ChangeQueue::changed_nets() const {
  std::vector<bool> changed;
  changed.reserve(values_.size());
  for (const Value& value : values_) changed.push_back(value.changes);
  return changed;
}

void ChangeQueue::write_before(Picoseconds limit, Picoseconds start,
                               std::span<const Declaration> declarations, WaveFile& file) {
  std::vector<Change> due;
  const std::vector<std::uint32_t> old_words = std::exchange(words_, {});
  for (const Change& change : std::exchange(changes_, {})) {
    if (change.time >= limit) {
      add(change.net, change.time, &old_words[change.first_word]);
    } else if (change.time <= start && !written_through_) {
      apply(change.net, change.time, &old_words[change.first_word]);
    } else {
      due.push_back(change);
    }
  }
  if (limit <= start) return;

  file.declare(declarations.subspan(std::exchange(declared_, declarations.size())));
  std::vector<Net> nets(written_through_ ? 0 : values_.size());
  std::iota(nets.begin(), nets.end(), 0);
  write_values(start, nets, file);

  std::ranges::stable_sort(due, {}, &Change::time);
  for (auto change = due.begin(); change != due.end();) {
    const Picoseconds time = change->time;
    for (nets.clear(); change != due.end() && change->time == time; ++change) {
      apply(change->net, time, &old_words[change->first_word]);
      nets.push_back(change->net);
    }
    std::ranges::sort(nets);  // so that the file does not depend on which source came first
    write_values(time, nets, file);
  }
}

// If a net changes several times in one instant, only its final value is written.
void ChangeQueue::write_values(Picoseconds time, std::span<const Net> nets, WaveFile& file) {
  if (!written_through_) file.move_to(written_through_.emplace(time));
  for (const Net net : nets) {
    Value& value = values_[net];
    if (value.words == value.written) continue;
    value.changes = !value.written.empty();
    value.written = value.words;
    digits_.resize(value.bits);
    for (unsigned bit = 0; bit < value.bits; ++bit) {
      digits_[value.bits - 1 - bit] =
          static_cast<char>('0' + (value.words[bit / 32] >> bit % 32 & 1U));
    }
    if (time > written_through_) file.move_to(written_through_.emplace(time));
    file.change(net, digits_);
  }
}

void ChangeQueue::clear() {
  changes_ = {};
  words_ = {};
}

}  // namespace rc1000::traces
