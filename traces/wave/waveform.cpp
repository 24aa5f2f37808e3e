#include "traces/wave/waveform.h"

#include <strings.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "base/error.h"
#include "base/paths.h"
#include "traces/wave/gtkwave_layout.h"

namespace rc1000::traces {
namespace {

constexpr std::size_t kFirstBatchChanges = 1 << 14;
// Large enough that the simulation can go on while a section of an FST file is compressed.
constexpr std::size_t kBatchChanges = 1 << 18;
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
      enough_changes_(kFirstBatchChanges) {
  if (!has_extension(options_.path, ".fst") && !is_vcd()) {
    throw bad_input("the waveform's name, \"{}\", must end in .fst or .vcd", options_.path);
  }
  absolute_path_ = std::filesystem::absolute(options_.path).lexically_normal();
  // GTKWave's save file contains this path and has no quoting. A newline in the path could add a
  // line to that file, and such a line can make GTKWave run a program.
  if (std::ranges::any_of(absolute_path_, [](unsigned char c) { return std::iscntrl(c) != 0; })) {
    throw bad_input("the waveform's path, {}, has a control character in it", absolute_path_);
  }
  NewFile::check("the waveform", options_.path);
  check_layout(options_.path);
  if (auto condition = trigger::parse_condition(options_.trigger))
    condition_.emplace(*std::move(condition), options_.window);
  if (armed_)
    shown_ = {earlier_by(shown_.from, options_.before), later_by(shown_.to, options_.after)};
}

bool Waveform::is_vcd() const {
  return has_extension(options_.path, ".vcd");
}

std::optional<Waveform::Net> Waveform::declare(Declaration declaration, std::optional<Net> net) {
  const auto patterns = items_of(options_.scopes);
  const auto matches = [&](auto pattern) { return path_matches(pattern, declaration.path); };
  const bool triggers = condition_ && condition_->applies_to(declaration);
  if (!triggers && !patterns.empty() && std::ranges::none_of(patterns, matches))
    return std::nullopt;
  writing_.wait();
  declaration.net = net ? *net : queue_.add_net(declaration.bits);
  if (triggers) condition_->watch(declaration);
  return declarations_.emplace_back(std::move(declaration)).net;
}

void Waveform::set(Net net, Picoseconds time, const std::uint32_t* words) {
  if (armed_ && condition_) condition_->set(net, time, words);
  if (time <= shown_.from && !queue_.has_begun()) {
    queue_.apply(net, time, words);
  } else if (time <= shown_.to && file_) {
    queue_.add(net, time, words);
  }
}

void Waveform::fire(std::string_view event, Picoseconds time) {
  if (armed_ && event == options_.trigger && options_.window.contains(time)) fire_at(time);
}

void Waveform::test_condition(Picoseconds limit) {
  if (!armed_ || !condition_) return;
  if (const auto time = condition_->first_match_before(limit)) fire_at(*time);
}

void Waveform::fire_at(Picoseconds time) {
  fired_ = time;
  shown_ = {std::max(shown_.from, earlier_by(time, options_.before)),
            later_by(time, options_.after)};
  disarm();
}

void Waveform::disarm() {
  armed_ = false;
  for (const auto& callback : on_disarming_) callback();
}

Picoseconds Waveform::needed_from() const {
  if (!armed()) return shown_.from;
  Picoseconds earliest = shown_.to;
  for (const Lag& lag : lags_) earliest = std::min(earliest, lag.earliest_trigger);
  return earlier_by(earliest, options_.before);
}

void Waveform::open(NewFile::Readers readers) {
  NewFile& file = disk_file_.emplace("the waveform", options_.path, readers);
  file_ = is_vcd() ? create_vcd(file) : create_fst(file);
  flush(0);
}

template <typename Write>
void Waveform::write_or_drop(Write write) {
  try {
    writing_.finish();
    write();
  } catch (const Error&) {
    file_.reset();
    throw;
  }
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
  if (!file_) return;  // a source that caught up may already have finished the file
  test_condition(settled);
  if (armed_)
    shown_.from =
        std::clamp(earlier_by(settled, options_.before), shown_.from,
                   std::max(shown_.from, earlier_by(options_.window.to, options_.before)));
  if (settled > shown_.to && !armed_) {
    finish(shown_.to);
  } else if (queue_.size() >= enough_changes_) {
    write_or_drop([&] {
      if (queue_.take_before(armed_ ? shown_.from : settled, shown_.from, declarations_, *file_))
        writing_.start([this, start = shown_.from] { queue_.write_taken(start, *file_); });
    });
    enough_changes_ =
        std::max(queue_.has_begun() ? kBatchChanges : kFirstBatchChanges, 2 * queue_.size());
  }
}

void Waveform::finish_writing() {
  write_or_drop([] {});
}

void Waveform::catch_up() {
  for (const Lag& lag : lags_) {
    if (lag.catch_up) lag.catch_up();
  }
}

void Waveform::end_of_run(Picoseconds now) {
  if (!file_ || !armed_ || !condition_) return;
  catch_up();
  test_condition(now + 1);
}

void Waveform::flush(Picoseconds now) {
  if (!file_ || !disk_file_) return;
  write_or_drop([&] {
    disk_file_->check_in_place();
    const bool has_begun = !armed_ && horizon(now) >= shown_.from;
    const Picoseconds end = has_begun ? std::min(horizon(now), shown_.to) : 0;
    if (std::exchange(flushed_through_, end) == end) return;
    file_->flush([&](WaveFile& file) {
      if (has_begun) {
        ChangeQueue copy = queue_;
        return write_through(end, copy, file);
      }
      file.declare(declarations_);
      file.move_to(0);
    });
  });
}

void Waveform::close(Picoseconds now, bool is_interrupted) {
  if (!disk_file_) return;
  writing_.wait();
  disk_file_->keep();
  if (file_ && (armed_ || shown_.from > now)) {
    // The requested window never began, so the file gets only the last instant.
    const Picoseconds last = std::min(now, shown_.to);
    shown_ = {
        armed_ ? std::max(std::min(shown_.from, last), earlier_by(last, options_.before)) : last,
        last};
    disarm();
  }
  is_closing_ = true;
  if (file_) catch_up();
  if (file_)
    finish(std::max(shown_.from, std::min(is_interrupted ? horizon(now) : now, shown_.to)));
  if (!std::exchange(is_finished_, false)) return;
  disk_file_->check_in_place();
  write_layout(absolute_path_, std::span(declarations_).first(declared_in_file_),
               {shown_, options_.trigger, fired_, queue_.changed_nets()});
}

void Waveform::write_through(Picoseconds end, ChangeQueue& queue, WaveFile& file) const {
  if (queue.take_before(end + 1, shown_.from, declarations_, file))
    queue.write_taken(shown_.from, file);
  if (end > queue.written_through()) file.move_to(end);
}

void Waveform::finish(Picoseconds end) {
  finish_writing();
  const std::unique_ptr<WaveFile> file = std::move(file_);
  write_through(end, queue_, *file);
  queue_.clear();
  shown_.to = end;
  file->flush();
  is_finished_ = true;
  declared_in_file_ = declarations_.size();
}

}  // namespace rc1000::traces
