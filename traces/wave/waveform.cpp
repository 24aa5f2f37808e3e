#include "traces/wave/waveform.h"

#include <strings.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <numeric>

#include "traces/error.h"
#include "traces/new_file.h"
#include "traces/paths.h"
#include "traces/wave/gtkwave_layout.h"

namespace rc1000::traces {
namespace {

constexpr std::size_t kBatchChanges = 1 << 14;
// A source that is further behind than this is asked to catch up, which keeps the wait short.
constexpr Picoseconds kLongestLag = 20'000'000;

bool has_extension(const std::string& path, const char* extension) {
  return strcasecmp(std::filesystem::path(path).extension().c_str(), extension) == 0;
}

}  // namespace

Waveform::Waveform(Options options)
    : options_(std::move(options)),
      shown_(options_.window),
      armed_(options_.trigger != trigger::kNone),
      enough_changes_(kBatchChanges) {
  if (!has_extension(options_.path, ".fst") && !is_vcd()) {
    throw Error("the waveform's name, \"{}\", must end in .fst or .vcd", options_.path);
  }
  absolute_path_ = std::filesystem::absolute(options_.path).lexically_normal();
  // The save file cites the path, has no way to quote it, and can name programs to run.
  if (std::ranges::any_of(absolute_path_, [](unsigned char c) { return std::iscntrl(c) != 0; })) {
    throw Error("the waveform's path, {}, has a control character in it", absolute_path_);
  }
  NewFile::check("the waveform", options_.path);
  check_layout(options_.path);
  if (armed_)
    shown_ = {earlier_by(shown_.from, options_.before), later_by(shown_.to, options_.after)};
}

bool Waveform::is_vcd() const {
  return has_extension(options_.path, ".vcd");
}

std::optional<Waveform::Net> Waveform::declare(Declaration declaration, std::optional<Net> net) {
  const auto patterns = items_of(options_.scopes);
  const auto matches = [&](auto pattern) { return path_matches(pattern, declaration.path); };
  if (!patterns.empty() && std::ranges::none_of(patterns, matches)) return std::nullopt;
  declaration.net = net.value_or(static_cast<Net>(values_.size()));
  if (!net) values_.push_back({declaration.bits});
  return declarations_.emplace_back(std::move(declaration)).net;
}

void Waveform::set(Net net, Picoseconds time, const std::uint32_t* words) {
  if (time <= shown_.from && !written_through_) {
    apply(net, time, words);
  } else if (time <= shown_.to && file_) {
    changes_.push_back({time, net, static_cast<std::uint32_t>(words_.size())});
    for (std::size_t i = 0; i < words_in(values_[net]); ++i) words_.push_back(words[i]);
  }
}

void Waveform::apply(Net net, Picoseconds time, const std::uint32_t* words) {
  Value& value = values_[net];
  if (time < value.since) return;
  value.since = time;
  value.words.assign(words, words + words_in(value));
}

void Waveform::fire(std::string_view event, Picoseconds time) {
  if (!armed_ || event != options_.trigger || !options_.window.contains(time)) return;
  fired_ = time;
  shown_ = {std::max(shown_.from, earlier_by(time, options_.before)),
            later_by(time, options_.after)};
  disarm();
}

void Waveform::disarm() {
  armed_ = false;
  for (const auto& callback : on_disarming_) callback();
}

void Waveform::open() {
  file_ = is_vcd() ? create_vcd(options_.path) : create_fst(options_.path);
}

Picoseconds Waveform::horizon(Picoseconds now) const {
  for (const Lag& lag : lags_) now = std::min(now, lag.reached);
  return now;
}

void Waveform::settle(Picoseconds now) {
  if (!file_ || now < shown_.from) return;
  for (const Lag& lag : lags_) {
    if (lag.catch_up && later_by(lag.reached, kLongestLag) < now) lag.catch_up();
  }
  const Picoseconds settled = earlier_by(horizon(now), kLateness);
  if (!file_) return;  // a source that caught up has come through here too
  if (armed_)
    shown_.from =
        std::clamp(earlier_by(settled, options_.before), shown_.from,
                   std::max(shown_.from, earlier_by(options_.window.to, options_.before)));
  if (settled > shown_.to && !armed_) {
    finish(shown_.to);
  } else if (changes_.size() >= enough_changes_) {
    take_changes_before(armed_ ? shown_.from : settled);
    enough_changes_ = std::max(kBatchChanges, 2 * changes_.size());
  }
}

void Waveform::close(Picoseconds now, bool in_a_hurry) {
  if (!file_) return;
  if (armed_ || shown_.from > now) {
    // Nothing that was asked for has come, so the file gets the last moment that it could have.
    const Picoseconds last = std::min(now, shown_.to);
    shown_ = {
        armed_ ? std::max(std::min(shown_.from, last), earlier_by(last, options_.before)) : last,
        last};
    disarm();
  }
  for (const Lag& lag : lags_) {
    if (lag.catch_up && !in_a_hurry) lag.catch_up();
  }
  if (file_) finish(std::max(shown_.from, std::min(in_a_hurry ? horizon(now) : now, shown_.to)));
}

// Those before the window become first values, and the others are written.
void Waveform::take_changes_before(Picoseconds limit) {
  std::vector<Change> due;
  std::vector<Change> kept;
  std::vector<std::uint32_t> kept_words;
  for (const Change& change : changes_) {
    const std::uint32_t* words = &words_[change.first_word];
    if (change.time >= limit) {
      kept.push_back({change.time, change.net, static_cast<std::uint32_t>(kept_words.size())});
      kept_words.insert(kept_words.end(), words, words + words_in(values_[change.net]));
    } else if (change.time <= shown_.from && !written_through_) {
      apply(change.net, change.time, words);
    } else {
      due.push_back(change);
    }
  }
  const std::vector<std::uint32_t> due_words = std::move(words_);
  changes_ = std::move(kept);
  words_ = std::move(kept_words);
  if (limit <= shown_.from) return;

  // If this throws, the file is dropped.
  struct Guard {
    std::unique_ptr<WaveFile>& file;
    int exceptions = std::uncaught_exceptions();
    ~Guard() {
      if (std::uncaught_exceptions() > exceptions) file.reset();
    }
  } const guard{file_};

  file_->declare(std::span(declarations_).subspan(std::exchange(declared_, declarations_.size())));
  std::vector<Net> nets(written_through_ ? 0 : values_.size());
  std::iota(nets.begin(), nets.end(), 0);
  write_values(shown_.from, nets);

  std::ranges::stable_sort(due, {}, &Change::time);
  for (auto change = due.begin(); change != due.end();) {
    const Picoseconds time = change->time;
    for (nets.clear(); change != due.end() && change->time == time; ++change) {
      apply(change->net, time, &due_words[change->first_word]);
      nets.push_back(change->net);
    }
    std::ranges::sort(nets);  // so that the file does not depend on which source came first
    write_values(time, nets);
  }
}

// Of several changes to a net at one time, only the outcome is written.
void Waveform::write_values(Picoseconds time, std::span<const Net> nets) {
  if (!written_through_) file_->move_to(written_through_.emplace(time));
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
    if (time > written_through_) file_->move_to(written_through_.emplace(time));
    file_->change(net, digits_);
  }
}

void Waveform::finish(Picoseconds end) {
  take_changes_before(end + 1);
  const std::unique_ptr<WaveFile> file = std::move(file_);
  changes_ = {};
  words_ = {};
  shown_.to = end;
  if (end > written_through_) file->move_to(end);
  file->close();
  View view{shown_, options_.trigger, fired_};
  for (const Value& value : values_) view.changes.push_back(value.changes);
  write_layout(absolute_path_, declarations_, view);
}

}  // namespace rc1000::traces
