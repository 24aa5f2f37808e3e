#include "traces/store/database.h"

#include <sqlite3.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "base/error.h"

namespace rc1000::traces {
namespace {

// A reader and a run that is still writing wait for each other's lock.
constexpr int kBusyTimeoutMilliseconds = 60'000;
constexpr const char* kReadersPragmas = "PRAGMA query_only = ON; PRAGMA trusted_schema = OFF";

}  // namespace

Statement::Statement(const Database& database, std::string_view sql)
    : database_(&database), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* handle = nullptr;
  database.check(sqlite3_prepare_v2(database.handle_.get(), sql.data(),
                                    static_cast<int>(sql.size()), &handle, nullptr));
  handle_.reset(handle);
}

bool Statement::step() {
  return database_->check(sqlite3_step(handle_.get())) == SQLITE_ROW;
}

std::optional<std::uint64_t> Statement::maybe(int column) const {
  if (sqlite3_column_type(handle_.get(), column) == SQLITE_NULL) return std::nullopt;
  return sqlite3_column_int64(handle_.get(), column);
}

std::string Statement::text(int column) const {
  const unsigned char* text = sqlite3_column_text(handle_.get(), column);
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

void Statement::restart() {
  sqlite3_reset(handle_.get());
  sqlite3_clear_bindings(handle_.get());
}

void Statement::bind(int index, std::uint64_t number) {
  const auto clamped = static_cast<sqlite3_int64>(std::min<std::uint64_t>(number, INT64_MAX));
  database_->check(sqlite3_bind_int64(handle_.get(), index, clamped));
}

void Statement::bind(int index, std::string_view text) {
  database_->check(sqlite3_bind_text(handle_.get(), index, text.empty() ? "" : text.data(),
                                     static_cast<int>(text.size()), SQLITE_TRANSIENT));
}

Database::Database(std::string path, Use use)
    : path_(std::move(path)), use_(use), handle_(nullptr, sqlite3_close_v2) {
  // A reader opens for writing too, so that SQLite can roll back an interrupted commit. An
  // absolute name cannot be taken for a URI or for ":memory:".
  sqlite3* handle = nullptr;
  const int result = sqlite3_open_v2(std::filesystem::absolute(path_).c_str(), &handle,
                                     SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(handle);
  check(result);
  sqlite3_busy_timeout(handle, kBusyTimeoutMilliseconds);
  if (use == Use::kRead) execute(kReadersPragmas);
}

void Database::execute(const char* script) const {
  check(sqlite3_exec(handle_.get(), script, nullptr, nullptr, nullptr));
}

void Database::detach() {
  sqlite3* opened = nullptr;
  const int result = sqlite3_open("", &opened);
  decltype(handle_) copy(opened, sqlite3_close_v2);
  check(result);
  sqlite3_backup* backup = sqlite3_backup_init(opened, "main", handle_.get(), "main");
  const int copied = backup != nullptr ? sqlite3_backup_step(backup, -1) : SQLITE_NOMEM;
  sqlite3_backup_finish(backup);
  if (copied != SQLITE_DONE)
    throw bad_input("cannot take a temporary copy of the trace {}: {}", path_,
                    sqlite3_errstr(copied));
  handle_ = std::move(copy);
  execute(kReadersPragmas);
}

int Database::check(int result) const {
  if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE) return result;
  const bool systems = result == SQLITE_IOERR || result == SQLITE_CANTOPEN;
  const int number = systems ? sqlite3_system_errno(handle_.get()) : 0;
  const char* reason = number != 0 ? std::strerror(number) : sqlite3_errmsg(handle_.get());
  if (result == SQLITE_BUSY) reason = "another program has kept it locked for a minute";
  if (result == SQLITE_READONLY) {
    reason = use_ == Use::kWrite
                 ? "it was deleted, moved or made read-only during the run"
                 : "its run was killed in the middle of a write, and it is read-only "
                   "here; copy it and its -journal file to a writable folder";
  }
  if (use_ == Use::kWrite) throw bad_input("cannot write the trace {}: {}", path_, reason);
  if (systems || result == SQLITE_BUSY || result == SQLITE_READONLY || result == SQLITE_FULL) {
    throw bad_input("cannot read the trace {}: {}", path_, reason);
  }
  throw bad_input("the trace {} is damaged: {}", path_, reason);
}

}  // namespace rc1000::traces
