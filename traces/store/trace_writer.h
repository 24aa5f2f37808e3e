// Writes a trace (schema.sql).
//
// Rows are buffered, and a flush writes them in one short SQLite transaction. So whenever the
// user's own code runs, the file is consistent and has no journal. While the simulation runs,
// another thread may do the writing. A flush also writes the records that are in progress, with no
// end, because they show where a run has hung or crashed.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/background_task.h"
#include "base/new_file.h"
#include "base/setting.h"
#include "traces/store/record.h"

namespace rc1000::traces {

class Database;

class TraceWriter {
 public:
  struct Options {
    std::string path;
    std::optional<Window> detail;  // when to record each burst, access, crossing and block
    Picoseconds interval = 0;      // the sampling interval of the counters
  };
  // A counter's sum in its current sampling interval, which ends at `end`.
  struct Tally {
    std::uint64_t counter = 0;
    Picoseconds end = 0;
    std::uint64_t sum = 0;
  };

  explicit TraceWriter(Options options);
  ~TraceWriter();

  const Options& options() const { return options_; }

  // Replaces the file. open(), flush() and close() throw Error. After an error, rows are dropped.
  void open(const std::vector<SettingValue>& settings,
            NewFile::Readers readers = NewFile::Readers::kAsBefore);
  // Null before open().
  NewFile* file() { return file_ ? &*file_ : nullptr; }
  // Writes the buffered rows. `now` is the current simulated time.
  void flush(Picoseconds now);
  // Like flush(), but another thread writes the rows. The next flush, finish_writing() or close()
  // waits for that thread, and throws its error.
  void start_flush(Picoseconds now);
  bool is_writing() const { return writing_.is_running(); }
  void finish_writing() { writing_.finish(); }
  void close(Picoseconds now);

  // In a child of fork(): stops writing, and leaves the file as it is.
  void abandon();
  // Registers a function that updates the records in progress before each flush.
  void before_flush(std::function<void()> update) { updates_.push_back(std::move(update)); }

  std::size_t waiting_rows() const {
    return added_.rows.size() + added_.samples.size() + added_.pages.size();
  }

  // Sets a row of the table `run`.
  void note(const std::string& key, std::string value) { added_.notes[key] = std::move(value); }

  // Returns the existing track if the component has one of this kind.
  std::uint64_t add_track(std::string component, std::string kind);
  // Returns the record's id. Without an end it is in progress until end().
  std::uint64_t add(std::uint64_t track, std::uint64_t cause, Record record);
  // These return null, or do nothing, unless the record is in progress on this track.
  Record* find(std::uint64_t track, std::uint64_t id);
  void end(std::uint64_t track, std::uint64_t id, Picoseconds time);
  void add_page(std::uint64_t mapping, std::uint64_t offset, std::uint64_t address,
                std::uint64_t bytes);

  Tally& add_counter(std::string component, std::string name, std::string unit);
  // Stores the tally's sum, and moves it on to the interval that holds `time`.
  void advance(Tally& tally, Picoseconds time);

 private:
  struct Row {
    std::uint64_t id;
    std::uint64_t cause;
    std::uint64_t track;
    Record record;
  };
  struct Label {
    std::uint64_t id;
    std::string component;
    std::string name;
    std::string unit;
  };
  struct Page {
    std::uint64_t mapping;
    std::uint64_t offset;
    std::uint64_t address;
    std::uint64_t bytes;
  };

  // What one flush writes.
  struct Batch {
    std::map<std::string, std::string> notes;
    std::vector<Label> tracks;
    std::vector<Label> counters;
    std::vector<Row> rows;
    std::vector<Page> pages;
    std::vector<Tally> samples;

    void clear();
  };

  // Moves the added rows to flushed_, with copies of those that are in progress.
  void take_batch();
  void write_batch(Picoseconds now);
  void write_samples(const Database& database);

  Options options_;
  std::optional<NewFile> file_;
  std::unique_ptr<Database> database_;
  std::map<std::pair<std::string, std::string>, std::uint64_t> track_ids_;
  std::uint64_t last_record_ = 0;
  std::map<std::uint64_t, Row> under_way_;
  std::deque<Tally> tallies_;
  std::vector<std::function<void()>> updates_;

  Batch added_;  // since the last flush
  Batch flushed_;
  BackgroundTask writing_;  // while it runs, it owns database_ and flushed_
};

}  // namespace rc1000::traces
