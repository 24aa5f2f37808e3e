// A trace's SQLite file, as far as this project uses SQLite. Values are always bound, never pasted
// into a statement.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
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

  // Starts again with these parameters. SQLite's integers are signed, so kForever and other numbers
  // past their end are bound as their greatest.
  template <typename... Values>
  Statement& with(const Values&... values) {
    restart();
    [[maybe_unused]] int index = 0;
    (bind(++index, values), ...);
    return *this;
  }

  // Moves to the next row, if there is one.
  bool step();

  std::optional<std::uint64_t> maybe(int column) const;
  // NULL is 0, or the empty text.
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
  // Goes on with a temporary copy, and so holds no lock on the file.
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
