// The Recorder's tracks, counters and diagnostics, as they are stored in a trace.
#include "traces/recorder/recorder.h"

#include <gmock/gmock.h>

#include "tests/support/folder.h"
#include "traces/store/database.h"

namespace rc1000::test {
namespace {

using testing::ElementsAre;
using traces::Database;

class RecordedTrace : public testing::Test {
 public:
  RecordedTrace() { writer.open({}); }

  // Flushes the trace, runs the query, and returns the first column of each row.
  std::vector<std::string> ask(const std::string& sql) {
    writer.flush(0);
    const Database database(folder / "run.db", Database::Use::kRead);
    std::vector<std::string> rows;
    for (traces::Statement row = database.query(sql); row.step();) rows.push_back(row.text(0));
    return rows;
  }

  Folder folder;
  traces::TraceWriter writer{{folder / "run.db", Window{100, 200}, 100}};
  Recorder recorder{{}, {&writer, nullptr, {}}};
};

TEST(Recorder, DisabledTrackBuildsNoRecordAndForwardsCause) {
  const Cause cause = Recorder().track("a", "call").add({7, "driver.c", 3}, []() -> Record {
    throw std::logic_error("asked");
  });
  EXPECT_EQ(cause.id, 7);
  EXPECT_EQ(cause.line, 3);
}

TEST_F(RecordedTrace, OpenTransactionHasNullEndTime) {
  const Track track = recorder.track("a", "call");
  const Cause call = track.add({}, [] { return Record{.name = "wait", .start = 5}; });
  const std::string query = "SELECT start_ps || '..' || ifnull(end_ps, '') FROM transactions";
  EXPECT_THAT(ask(query), ElementsAre("5.."));
  recorder.track("b", "call").end(call, 6);  // ignored: the record is on another track
  track.end(call, 9);
  track.end(call, 12);
  EXPECT_THAT(ask(query), ElementsAre("5..9"));
}

TEST_F(RecordedTrace, DetailIsRecordedOnlyWithinWindow) {
  const Track track = recorder.track("a", "burst");
  for (const Picoseconds start : {80, 90, 200, 201})
    track.add_detail({}, start, start + 10, [] { return Record{}; });
  EXPECT_THAT(ask("SELECT start_ps FROM transactions"), ElementsAre("90", "200"));
}

TEST_F(RecordedTrace, CounterSpreadsAmountOverIntervals) {
  const Counter counter = recorder.counter("a", "bytes", "bytes");
  const std::string query = "SELECT start_ps || ':' || value FROM samples";
  counter.spread(50, 250, 8);
  EXPECT_THAT(ask(query), ElementsAre("0:2", "100:4", "200:2"));
  counter.add_time(290, 300, 3);
  counter.add(700, 1);
  EXPECT_THAT(ask(query), ElementsAre("0:2", "100:4", "200:32", "700:1"));
}

TEST_F(RecordedTrace, ArbitraryTextIsStoredAsValidJson) {
  recorder.report(
      {Severity::kError, "rule", "'); DROP TABLE run; \"\\\n\xff", 0, {0, "\xc3\xa9.c", 2}});
  EXPECT_THAT(ask("SELECT (details ->> 'message') || (details ->> 'file') FROM transactions"),
              ElementsAre("'); DROP TABLE run; \"\\\n\ufffd\u00e9.c"));
}

}  // namespace
}  // namespace rc1000::test
