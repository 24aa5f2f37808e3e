// The waveform writer's ordering of changes, its time window and its trigger.
#include <gmock/gmock.h>

#include "tests/support/folder.h"
#include "traces/recorder/recorder.h"

namespace rc1000::test {
namespace {

using traces::Waveform;

constexpr Picoseconds kLate = Waveform::kLateness;

// One signal of four bits, in a VCD file.
struct Bench {
  explicit Bench(Waveform::Options options = {}) : waveform(named(std::move(options))) {
    waveform.open();
  }

  Waveform::Options named(Waveform::Options options) const {
    options.path = folder / "run.vcd";
    return options;
  }
  // Closes the file, and returns the text after its header as one line.
  std::string close(Picoseconds now) {
    waveform.close(now, false);
    std::string body = folder.read("run.vcd");
    body.erase(0, body.find("\n#") + 1);
    std::ranges::replace(body, '\n', ' ');
    return body;
  }

  Folder folder;
  Waveform waveform;
  Signal signal = Recorder({}, {nullptr, &waveform, {}}).signal("top.count", 4);
};

TEST(Waveform, ChangesAreSortedAndLastSimultaneousChangeWins) {
  Bench bench;
  bench.signal.set(30, 3);
  bench.signal.set(10, 1);
  bench.signal.set(20, 9);
  bench.signal.set(20, 1);
  EXPECT_EQ(bench.close(40), "#0 b0 a #10 b1 a #30 b11 a #40 ");
}

TEST(Waveform, WindowStartsWithLatestEarlierValue) {
  Bench bench({.window = {100, 200}});
  for (const auto& [time, value] : {std::pair(90, 2), {50, 1}, {200, 3}, {201, 4}})
    bench.signal.set(time, value);
  EXPECT_EQ(bench.close(300), "#100 b10 a #200 b11 a ");
}

TEST(Waveform, WriterWaitsForLaggingSource) {
  Bench bench({.window = {0, 100 * kLate}});
  bench.waveform.add_lag().reached = 5;
  for (Picoseconds i = 0; i < 50'000; ++i) bench.signal.set(10 + i, 1);
  bench.waveform.settle(200 * kLate);
  bench.signal.set(5, 2);
  EXPECT_THAT(bench.close(200 * kLate), testing::StartsWith("#0 b0 a #5 b10 a #10 b1 a #"));
}

TEST(Waveform, OutputSurroundsFirstTriggerWithinWindow) {
  Bench bench({.window = {3 * kLate}, .trigger = "stall", .before = 1000, .after = 500});
  for (Picoseconds time = 0; time < 5 * kLate; time += 1000) {
    bench.signal.set(time, time / 1000 % 16);
    bench.waveform.fire(time % (2 * kLate) == 0 ? "stall" : "interrupt", time);
    bench.waveform.settle(time);
  }
  EXPECT_EQ(bench.close(5 * kLate), "#39999000 b1111 a #40000000 b0 a #40000500 ");
}

}  // namespace
}  // namespace rc1000::test
