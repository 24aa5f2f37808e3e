// A stored trace, opened for reading (schema.sql). Every member throws Error. A component is a part
// of the machine, named by a dotted path. A track contains one component's transactions of one
// kind. A transaction's cause is the id of the transaction that led to it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/setting.h"
#include "base/time.h"
#include "traces/store/database.h"

namespace rc1000::traces {

// A row of the view `transactions`.
struct Transaction {
  std::uint64_t id = 0;
  std::optional<std::uint64_t> cause;
  std::string component;
  std::string kind;
  std::string name;
  std::string action;
  Picoseconds start = 0;
  std::optional<Picoseconds> end;
  std::optional<std::uint64_t> address;
  std::optional<std::uint64_t> local_address;
  std::optional<std::uint64_t> bytes;
  std::optional<std::uint64_t> value;
  std::string details;
};

// Transactions, read one at a time.
class Cursor {
 public:
  explicit Cursor(Statement statement) : statement_(std::move(statement)) {}
  std::optional<Transaction> next();
  template <typename Visit>
  void each(Visit visit) {
    for (auto transaction = next(); transaction.has_value(); transaction = next())
      visit(*transaction);
  }

 private:
  Statement statement_;
};

struct TrackInfo {
  std::uint64_t id;
  std::string component;
  std::string kind;
};

struct CounterInfo {
  std::uint64_t id;
  std::string component;
  std::string name;
  std::string unit;
};

// Every kind of transaction: those of any trace, then those of the detail level.
std::vector<std::string> transaction_kinds();
bool is_detail(const std::string& kind);
// Returns the SQL equivalent of is_detail(), as a condition on the column `kind`.
std::string detail_condition();

// A transaction matches a filter if it matches every member that is set.
struct Filter {
  struct Range {
    std::uint64_t first;
    std::uint64_t last;
  };

  std::vector<std::string> components;  // patterns (paths.h)
  std::vector<std::string> kinds;
  Window time;
  std::optional<Range> address;  // on the bus, or local

  bool has_component(const std::string& path) const;
};

class Trace {
 public:
  // Throws if the file is not a trace, is truncated, or has a newer schema.
  explicit Trace(const std::string& path);

  const Database& database() const { return database_; }
  const std::string& path() const { return database_.path(); }

  // A value of the table `run`; empty if there is none.
  std::string about(const std::string& key) const;
  Picoseconds end() const { return end_; }
  Picoseconds interval() const { return interval_; }
  const std::vector<SettingValue>& settings() const { return settings_; }
  const std::vector<TrackInfo>& tracks() const { return tracks_; }
  const std::vector<CounterInfo>& counters() const { return counters_; }

  // `clauses` is the SQL that follows WHERE. It must not contain any text from the user.
  template <typename... Values>
  Cursor where(const std::string& clauses, const Values&... values) const {
    return Cursor(database_.query(kSelect + clauses, values...));
  }
  std::optional<Transaction> find(std::uint64_t id) const {
    return where("records.id = ?", id).next();
  }

  // The SQL condition for a filter.
  std::string condition(const Filter& filter) const;
  // Returns the matching transactions, in order of start time.
  Cursor select(const Filter& filter) const {
    return where(condition(filter) + " ORDER BY start_ps, records.id");
  }
  std::uint64_t count(const Filter& filter) const;

 private:
  static constexpr const char* kSelect =
      "SELECT records.id, cause, component, kind, name, action, start_ps, end_ps, address, "
      "local_address, bytes, value, details FROM records JOIN tracks ON tracks.id = track WHERE ";

  Database database_;
  std::map<std::string, std::string> run_;
  Picoseconds end_ = 0;
  Picoseconds interval_ = 0;
  std::vector<SettingValue> settings_;
  std::vector<TrackInfo> tracks_;
  std::vector<CounterInfo> counters_;
};

}  // namespace rc1000::traces
