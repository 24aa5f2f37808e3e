#include "traces/store/trace_writer.h"

#include <algorithm>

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

void TraceWriter::flush(Picoseconds now) {
  for (const auto& update : updates_) update();
  // If this throws, the database is closed, and SQLite rolls back to the previous flush.
  if (std::unique_ptr<Database> database = std::move(database_)) {
    if (file_) file_->check_in_place();
    write(*database, now);
    database_ = std::move(database);
  }
  notes_.clear();
  tracks_.clear();
  counters_.clear();
  rows_.clear();
  pages_.clear();
  samples_.clear();
}

void TraceWriter::write(const Database& database, Picoseconds now) const {
  database.execute("BEGIN IMMEDIATE");
  Statement insert(database, "INSERT OR REPLACE INTO run VALUES (?, ?)");
  insert.with(std::string_view("end_ps"), now).step();
  for (const auto& [key, value] : notes_) insert.with(key, valid_utf8(value)).step();

  insert = {database, "INSERT INTO tracks VALUES (?, ?, ?)"};
  for (const Label& track : tracks_) insert.with(track.id, track.component, track.name).step();
  insert = {database, "INSERT INTO counters VALUES (?, ?, ?, ?)"};
  for (const Label& counter : counters_) {
    insert.with(counter.id, counter.component, counter.name, counter.unit).step();
  }

  insert = {database, "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"};
  const auto insert_row = [&insert](const Row& row) {
    const Record& record = row.record;
    const std::string_view action = record.action != nullptr ? record.action : "";
    const std::string_view details = record.details.json();
    insert
        .with(row.id, unless(row.cause == 0, row.cause), row.track, valid_utf8(record.name),
              unless(action.empty(), action), record.start,
              unless(record.end == kForever, record.end), record.address, record.local_address,
              record.bytes, record.value, unless(details.empty(), details))
        .step();
  };
  for (const Row& row : rows_) insert_row(row);
  for (const auto& [id, row] : under_way_) insert_row(row);

  insert = {database, "INSERT INTO pages VALUES (?, ?, ?, ?)"};
  for (const Page& page : pages_) {
    insert.with(page.mapping, page.offset, page.address, page.bytes).step();
  }
  insert = {database, "INSERT OR REPLACE INTO samples VALUES (?, ?, ?)"};
  const auto insert_sample = [&](const Tally& sample) {
    if (sample.sum != 0)
      insert.with(sample.counter, sample.end - options_.interval, sample.sum).step();
  };
  for (const Tally& sample : samples_) insert_sample(sample);
  for (const Tally& so_far : tallies_) insert_sample(so_far);
  database.execute("COMMIT");
}

void TraceWriter::close(Picoseconds now) {
  if (file_) file_->keep();
  flush(now);
  database_.reset();
}

std::uint64_t TraceWriter::add_track(std::string component, std::string kind) {
  const auto [known, is_new] = track_ids_.try_emplace({component, kind}, track_ids_.size() + 1);
  if (is_new) tracks_.push_back({known->second, std::move(component), std::move(kind), {}});
  return known->second;
}

std::uint64_t TraceWriter::add(std::uint64_t track, std::uint64_t cause, Record record) {
  Row row{++last_record_, cause, track, std::move(record)};
  if (row.record.end == kForever) {
    under_way_.emplace(last_record_, std::move(row));
  } else {
    rows_.push_back(std::move(row));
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
  rows_.push_back(std::move(under_way_.extract(id).mapped()));
}

void TraceWriter::add_page(std::uint64_t mapping, std::uint64_t offset, std::uint64_t address,
                           std::uint64_t bytes) {
  pages_.push_back({mapping, offset, address, bytes});
}

TraceWriter::Tally& TraceWriter::add_counter(std::string component, std::string name,
                                             std::string unit) {
  const std::uint64_t id = tallies_.size() + 1;
  counters_.push_back({id, std::move(component), std::move(name), std::move(unit)});
  return tallies_.emplace_back(Tally{id, options_.interval, 0});
}

void TraceWriter::advance(Tally& tally, Picoseconds time) {
  if (tally.sum != 0) samples_.push_back(tally);
  tally.sum = 0;
  tally.end = time - time % options_.interval + options_.interval;
}

}  // namespace rc1000::traces
