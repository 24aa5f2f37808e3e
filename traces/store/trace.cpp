#include "traces/store/trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "base/bits.h"
#include "base/error.h"
#include "base/paths.h"

namespace rc1000::traces {
namespace {

constexpr const char* kPlainKinds[] = {"job",           "call",    "mapping",    "register",
                                       "configuration", "command", "dma",        "descriptor",
                                       "handover",      "lane",    "work",       "kernel",
                                       "interrupt",     "message", "diagnostic", "bus"};
constexpr const char* kDetailKinds[] = {"burst", "sram", "crossing", "block", "train"};

namespace fs = std::filesystem;

// SQLite's file format, section 1.3.
constexpr std::string_view kMagic{"SQLite format 3\0", 16};
constexpr std::size_t kHeaderBytes = 100;
constexpr std::size_t kPageSizeAt = 16;
constexpr std::size_t kPageCountAt = 28;
constexpr std::size_t kUserVersionAt = 60;
constexpr std::size_t kApplicationIdAt = 68;

std::string header_of(const std::string& path) {
  std::error_code ignored;
  if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) {
    throw bad_input("{} is not a trace: it is not a regular file", path);
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) throw bad_input("cannot read the trace {}: {}", path, std::strerror(errno));
  std::string header(kHeaderBytes, '\0');
  header.resize(file.read(header.data(), kHeaderBytes).gcount());
  return header;
}

// Checks the file's header, and returns `path`. SQLite would report all of these problems as
// "malformed" or "not a database", and some only at a later query.
std::string checked(const std::string& path) {
  const std::string header = header_of(path);
  const auto field = [&header](std::size_t at, std::size_t bytes) {
    return from_big_endian(std::string_view(header).substr(at, bytes));
  };
  if (header.empty()) throw bad_input("{} is not a trace: it is empty", path);
  if (!kMagic.starts_with(header.substr(0, kMagic.size()))) {
    const bool is_wave = path.ends_with(".fst") || path.ends_with(".vcd");
    throw bad_input("{} is not a trace: {}", path,
                    is_wave ? "a waveform is for GTKWave, and --trace records a trace"
                            : "it is not an SQLite file");
  }
  if (header.size() < kHeaderBytes) throw bad_input("{} is truncated, inside its header", path);
  if (field(kApplicationIdAt, 4) != kApplicationId) {
    throw bad_input("{} is not a trace: it is another program's SQLite file", path);
  }
  if (field(kUserVersionAt, 4) > kSchemaVersion) {
    throw bad_input(
        "the trace {} has a newer schema, version {}, and this rc1000 reads up to version {}; "
        "update it",
        path, field(kUserVersionAt, 4), kSchemaVersion);
  }

  const std::uint64_t page = field(kPageSizeAt, 2);
  const std::uint64_t whole = (page == 1 ? 65536 : page) * field(kPageCountAt, 4);
  const bool in_mid_commit = fs::exists(path + "-journal");
  if (fs::file_size(path) < whole && !in_mid_commit) {
    throw bad_input("the trace {} is truncated: it has {} of its {} bytes; copy or record it again",
                    path, fs::file_size(path), whole);
  }
  return path;
}

std::uint64_t for_sql(std::uint64_t number) {
  return std::min<std::uint64_t>(number, INT64_MAX);
}

}  // namespace

std::vector<std::string> transaction_kinds() {
  std::vector<std::string> kinds(std::begin(kPlainKinds), std::end(kPlainKinds));
  kinds.insert(kinds.end(), std::begin(kDetailKinds), std::end(kDetailKinds));
  return kinds;
}

bool is_detail(const std::string& kind) {
  return std::ranges::count(kDetailKinds, kind) > 0;
}

std::string detail_condition() {
  return fmt::format("kind IN ('{}')", fmt::join(kDetailKinds, "', '"));
}

bool Filter::has_component(const std::string& path) const {
  const auto matches = [&path](const std::string& pattern) { return path_matches(pattern, path); };
  return components.empty() || std::ranges::any_of(components, matches);
}

std::optional<Transaction> Cursor::next() {
  if (!statement_.step()) return std::nullopt;
  const Statement& row = statement_;
  return Transaction{row.number(0), row.maybe(1),  row.text(2),  row.text(3),  row.text(4),
                     row.text(5),   row.number(6), row.maybe(7), row.maybe(8), row.maybe(9),
                     row.maybe(10), row.maybe(11), row.text(12)};
}

Trace::Trace(const std::string& path) : database_(checked(path), Database::Use::kRead) {
  // A run may still be writing. A copy gives a stable view, and does not block that run.
  const bool closed =
      database_.query("SELECT 1 FROM run WHERE key = 'state' AND value != 'unclosed'").step();
  if (!closed) database_.detach();
  for (Statement row = database_.query("SELECT key, value FROM run"); row.step();) {
    run_[row.text(0)] = row.text(1);
    if (row.text(0) == "end_ps") end_ = row.number(1);
    if (row.text(0) == "interval_ps") interval_ = row.number(1);
  }
  if (interval_ == 0) throw bad_input("the trace {} is damaged: it has no interval_ps", path);
  for (Statement row = database_.query("SELECT key, value, chosen FROM settings"); row.step();) {
    settings_.push_back({row.text(0), row.text(1), row.number(2) != 0});
  }
  for (Statement row = database_.query("SELECT id, component, kind FROM tracks"); row.step();) {
    tracks_.push_back({row.number(0), row.text(1), row.text(2)});
  }
  for (Statement row = database_.query("SELECT id, component, name, unit FROM counters");
       row.step();) {
    counters_.push_back({row.number(0), row.text(1), row.text(2), row.text(3)});
  }
}

std::string Trace::about(const std::string& key) const {
  const auto found = run_.find(key);
  return found != run_.end() ? found->second : "";
}

std::string Trace::condition(const Filter& filter) const {
  std::string ids;
  for (const TrackInfo& track : tracks_) {
    if (filter.has_component(track.component) &&
        (filter.kinds.empty() || std::ranges::count(filter.kinds, track.kind) > 0)) {
      ids += fmt::format("{}{}", ids.empty() ? "" : ",", track.id);
    }
  }
  std::string sql =
      fmt::format("track IN ({}) AND start_ps <= {} AND (end_ps IS NULL OR end_ps >= {})", ids,
                  for_sql(filter.time.to), for_sql(filter.time.from));
  if (!filter.address) return sql;
  const auto touches = [&range = *filter.address](const char* column) {
    return fmt::format("({0} <= {1} AND {0} + max(ifnull(bytes, 1), 1) > {2})", column,
                       for_sql(range.last), for_sql(range.first));
  };
  return fmt::format("{} AND ({} OR {})", sql, touches("address"), touches("local_address"));
}

std::uint64_t Trace::count(const Filter& filter) const {
  Statement row = database_.query("SELECT count(*) FROM records WHERE " + condition(filter));
  return row.step() ? row.number(0) : 0;
}

}  // namespace rc1000::traces
