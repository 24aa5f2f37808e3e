#include "traces/store/trace_writer.h"

#include <algorithm>
#include <span>

#include "base/quoting.h"
#include "traces/store/database.h"

namespace rc1000::traces {
namespace {

constexpr const char* kSchema =
#include "schema.sql.inc"
    ;

template <typename T>
std::optional<T> unless(bool absent, const T& value) {
  return absent ? std::nullopt : std::optional(value);
}

}  // namespace

TraceWriter::TraceWriter(Options options) : options_(std::move(options)) {}

TraceWriter::~TraceWriter() = default;

void TraceWriter::open(const std::vector<SettingValue>& settings, NewFile::Readers readers) {
  file_.emplace("the trace", options_.path, readers);
  database_ = std::make_unique<Database>(options_.path, Database::Use::kWrite);
  // The file must survive a crash of the process but not a power failure, so there is no fsync.
  database_->execute(fmt::format("PRAGMA synchronous = OFF; BEGIN; PRAGMA application_id = {};"
                                 "PRAGMA user_version = {};\n{}",
                                 kApplicationId, kSchemaVersion, kSchema)
                         .c_str());
  Statement insert(*database_, "INSERT INTO settings VALUES (?, ?, ?)");
  for (const SettingValue& setting : settings) {
    insert.with(setting.key, valid_utf8(setting.value), setting.chosen ? 1U : 0U).step();
  }
  database_->query("INSERT INTO run VALUES ('interval_ps', ?)", options_.interval).step();
  database_->execute("COMMIT");
  flush(0);
}

void TraceWriter::Batch::clear() {
  notes.clear();
  tracks.clear();
  counters.clear();
  rows.clear();
  pages.clear();
  samples.clear();
}

void TraceWriter::flush(Picoseconds now) {
  take_batch();
  write_batch(now);
}

void TraceWriter::start_flush(Picoseconds now) {
  take_batch();
  if (database_) writing_.start([this, now] { write_batch(now); });
}

void TraceWriter::abandon() {
  static_cast<void>(database_.release());
  writing_.abandon();
}

void TraceWriter::take_batch() {
  writing_.finish();
  for (const auto& update : updates_) update();
  std::swap(flushed_, added_);
  added_.clear();
  for (const auto& [id, row] : under_way_) flushed_.rows.push_back(row);
  flushed_.samples.insert(flushed_.samples.end(), tallies_.begin(), tallies_.end());
}

void TraceWriter::write_batch(Picoseconds now) {
  // If this throws, the database is closed, and SQLite rolls back to the previous flush.
  std::unique_ptr<Database> open = std::move(database_);
  if (!open) return;
  if (file_) file_->check_in_place();
  const Database& database = *open;
  auto& [notes, tracks, counters, rows, pages, samples] = flushed_;
  database.execute("BEGIN IMMEDIATE");
  Statement insert(database, "INSERT OR REPLACE INTO run VALUES (?, ?)");
  insert.with(std::string_view("end_ps"), now).step();
  for (const auto& [key, value] : notes) insert.with(key, valid_utf8(value)).step();

  insert = {database, "INSERT INTO tracks VALUES (?, ?, ?)"};
  for (const Label& track : tracks) insert.with(track.id, track.component, track.name).step();
  insert = {database, "INSERT INTO counters VALUES (?, ?, ?, ?)"};
  for (const Label& counter : counters) {
    insert.with(counter.id, counter.component, counter.name, counter.unit).step();
  }

  insert = {database, "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"};
  for (const Row& row : rows) {
    const Record& record = row.record;
    const std::string_view action = record.action != nullptr ? record.action : "";
    const std::string_view details = record.details.json();
    insert
        .with(row.id, unless(row.cause == 0, row.cause), row.track, valid_utf8(record.name),
              unless(action.empty(), action), record.start,
              unless(record.end == kForever, record.end), record.address, record.local_address,
              record.bytes, record.value, unless(details.empty(), details))
        .step();
  }

  insert = {database, "INSERT INTO pages VALUES (?, ?, ?, ?)"};
  for (const Page& page : pages) {
    insert.with(page.mapping, page.offset, page.address, page.bytes).step();
  }
  write_samples(database);
  database.execute("COMMIT");
  database_ = std::move(open);
}

// Most rows of a trace are samples. They are inserted in the table's order, and several at a time.
void TraceWriter::write_samples(const Database& database) {
  constexpr std::size_t kRowsAtOnce = 32;
  std::vector<Tally>& samples = flushed_.samples;
  std::erase_if(samples, [](const Tally& sample) { return sample.sum == 0; });
  std::ranges::stable_sort(samples, {}, &Tally::counter);
  std::span<const Tally> rest = samples;
  for (const std::size_t rows : {kRowsAtOnce, std::size_t{1}}) {
    if (rest.size() < rows) continue;
    std::string sql = "INSERT OR REPLACE INTO samples VALUES (?, ?, ?)";
    for (std::size_t row = 1; row < rows; ++row) sql += ", (?, ?, ?)";
    Statement insert(database, sql);
    for (std::vector<std::uint64_t> values; rest.size() >= rows; rest = rest.subspan(rows)) {
      values.clear();
      for (const Tally& sample : rest.first(rows))
        values.insert(values.end(), {sample.counter, sample.end - options_.interval, sample.sum});
      insert.with_each(values).step();
    }
  }
}

void TraceWriter::close(Picoseconds now) {
  writing_.wait();
  if (file_) file_->keep();
  flush(now);
  database_.reset();
}

std::uint64_t TraceWriter::add_track(std::string component, std::string kind) {
  const auto [known, is_new] = track_ids_.try_emplace({component, kind}, track_ids_.size() + 1);
  if (is_new) added_.tracks.push_back({known->second, std::move(component), std::move(kind), {}});
  return known->second;
}

std::uint64_t TraceWriter::add(std::uint64_t track, std::uint64_t cause, Record record) {
  Row row{++last_record_, cause, track, std::move(record)};
  if (row.record.end == kForever) {
    under_way_.emplace(last_record_, std::move(row));
  } else {
    added_.rows.push_back(std::move(row));
  }
  return last_record_;
}

Record* TraceWriter::find(std::uint64_t track, std::uint64_t id) {
  const auto found = under_way_.find(id);
  const bool here = found != under_way_.end() && found->second.track == track;
  return here ? &found->second.record : nullptr;
}

void TraceWriter::end(std::uint64_t track, std::uint64_t id, Picoseconds time) {
  Record* record = find(track, id);
  if (record == nullptr) return;
  record->end = std::max(time, record->start);
  added_.rows.push_back(std::move(under_way_.extract(id).mapped()));
}

void TraceWriter::add_page(std::uint64_t mapping, std::uint64_t offset, std::uint64_t address,
                           std::uint64_t bytes) {
  added_.pages.push_back({mapping, offset, address, bytes});
}

TraceWriter::Tally& TraceWriter::add_counter(std::string component, std::string name,
                                             std::string unit) {
  const std::uint64_t id = tallies_.size() + 1;
  added_.counters.push_back({id, std::move(component), std::move(name), std::move(unit)});
  return tallies_.emplace_back(Tally{id, options_.interval, 0});
}

void TraceWriter::advance(Tally& tally, Picoseconds time) {
  if (tally.sum != 0) added_.samples.push_back(tally);
  tally.sum = 0;
  tally.end = time - time % options_.interval + options_.interval;
}

}  // namespace rc1000::traces
