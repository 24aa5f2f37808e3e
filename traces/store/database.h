// A thin wrapper around SQLite, for trace files. Values are always bound as parameters, never
// pasted into a statement.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace rc1000::traces {

// PRAGMA application_id, the letters RC1T, and PRAGMA user_version.
inline constexpr std::uint32_t kApplicationId = 0x52433154;
inline constexpr std::uint32_t kSchemaVersion = 1;

class Database;

// Every member of both classes throws Error.
class Statement {
 public:
  Statement(const Database& database, std::string_view sql);

  // Resets the statement, and binds these parameters. SQLite's integers are signed, so kForever and
  // other numbers above INT64_MAX are bound as INT64_MAX.
  template <typename... Values>
  Statement& with(const Values&... values) {
    restart();
    [[maybe_unused]] int index = 0;
    (bind(++index, values), ...);
    return *this;
  }

  Statement& with_each(std::span<const std::uint64_t> numbers) {
    restart();
    for (int index = 0; const std::uint64_t number : numbers) bind(++index, number);
    return *this;
  }

  // Moves to the next row. Returns false if there is none.
  bool step();

  std::optional<std::uint64_t> maybe(int column) const;
  // For NULL, maybe() returns nullopt, number() returns 0 and text() returns an empty string.
  std::uint64_t number(int column) const { return maybe(column).value_or(0); }
  std::string text(int column) const;

 private:
  void restart();
  void bind(int index, std::uint64_t number);
  void bind(int index, std::string_view text);
  template <typename T>
  void bind(int index, const std::optional<T>& value) {
    if (value) bind(index, *value);
  }

  const Database* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

class Database {
 public:
  enum class Use { kRead, kWrite };

  // The file must exist.
  Database(std::string path, Use use);

  const std::string& path() const { return path_; }
  void execute(const char* script) const;
  // Switches to a temporary copy of the database, so that no lock is held on the file.
  void detach();

  template <typename... Values>
  Statement query(std::string_view sql, const Values&... values) const {
    Statement statement(*this, sql);
    statement.with(values...);
    return statement;
  }

 private:
  friend class Statement;

  // Throws unless `result` is one of SQLite's successes, and returns it.
  int check(int result) const;

  std::string path_;
  Use use_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace rc1000::traces
