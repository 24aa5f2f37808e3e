#include "traces/analysis/work.h"

#include <rc1000/design.h>

#include <algorithm>
#include <map>
#include <set>

#include "traces/analysis/retries.h"

namespace rc1000::traces {
namespace {

// Passes each engine's work and failures to its Retries. Records must come in order of start.
//
// An attempt of a DMA channel is one run, which fails by an abort or a parity error. An attempt of
// a GPU is all that is in its memory and not yet downloaded, which a reset discards.
class RetrySurvey {
 public:
  // Finds the injected parity errors. It searches the details as text, because a trace of release
  // 0.1.0 names the fault only in the message.
  explicit RetrySurvey(const Trace& trace) {
    Statement row = trace.database().query("SELECT start_ps FROM records WHERE " +
                                           trace.condition({{}, {"diagnostic"}}) +
                                           " AND details LIKE '%fault.parity_error %'");
    while (row.step()) parity_errors_.insert(row.number(0));
  }

  void dma_started(const std::string& channel, const Window& time, bool aborted) {
    Channel& state = channels_[channel];
    state.run_fails ? state.retries.fail() : state.retries.succeed();
    const auto error = parity_errors_.lower_bound(time.from);
    state.run_fails = aborted || (error != parity_errors_.end() && *error <= time.to);
  }

  void gpu_reset(const std::string& gpu) {
    gpus_[gpu].uploads.fail();
    gpus_[gpu].kernels.fail();
  }

  // descriptor() and kernel() return the number of bytes that repeat a failed attempt.
  std::uint64_t descriptor(const std::string& engine, const Retries::Extent& extent) {
    if (!engine.ends_with(".copy")) return channels_[engine].retries.add(extent);
    Gpu& gpu = gpu_of(engine);
    if (!extent.is_download) return gpu.uploads.add(extent);
    // The padding of the last block is never downloaded.
    const std::uint64_t to = extent.to + -extent.to % RC1000_BLOCK_BYTES;
    gpu.uploads.commit(extent.from, to);
    gpu.kernels.commit(extent.from, to);
    return 0;
  }
  std::uint64_t kernel(const std::string& engine, const Retries::Extent& extent) {
    return gpu_of(engine).kernels.add({.from = extent.from, .to = extent.to});
  }

 private:
  struct Channel {
    Retries retries;
    bool run_fails = false;
  };
  struct Gpu {
    Retries uploads;
    Retries kernels;
  };

  Gpu& gpu_of(const std::string& engine) { return gpus_[engine.substr(0, engine.rfind('.'))]; }

  std::set<Picoseconds> parity_errors_;
  std::map<std::string, Channel> channels_;
  std::map<std::string, Gpu> gpus_;
};

// A user's device has one `dma` record for each transfer, and no descriptors.
bool is_users_dma(std::string_view component) {
  return component.ends_with(".dma");
}

// Each row is an interval, in order of start. `work` must have no processing yet.
void add_processing(Statement& row, Work& work) {
  std::vector<Window> intervals = work.any.intervals;
  while (row.step()) {
    work.processing.coverage.add(row.number(0), row.number(1));
    intervals.push_back({row.number(0), row.number(1)});
  }
  std::ranges::sort(intervals, {}, &Window::from);
  work.any = {};
  for (const Window& each : intervals) work.any.add(each.from, each.to);
}

}  // namespace

void Coverage::add(Picoseconds start, Picoseconds end) {
  time += earlier_by(end, std::max(start, span.to));
  if (intervals.empty() || start > span.to) intervals.push_back({start, start});
  span = {std::min(span.from, start), std::max(span.to, end)};
  intervals.back().to = span.to;
}

Picoseconds Coverage::overlap(const Window& window) const {
  Picoseconds sum = 0;
  for (auto each = std::ranges::upper_bound(intervals, window.from, {}, &Window::to);
       each != intervals.end() && each->from < window.to; ++each) {
    sum += earlier_by(std::min(each->to, window.to), std::max(each->from, window.from));
  }
  return sum;
}

void survey_work(const Trace& trace, const std::vector<std::string>& components,
                 const std::function<Work&(std::string_view component)>& owner) {
  enum Column {
    kStart,
    kEnd,
    kAction,
    kKind,
    kBytes,
    kBus,
    kLocalBus,
    kComponent,
    kAddress,
    kLocalAddress,
    kFailed
  };
  Statement row = trace.database().query(
      "SELECT start_ps, ifnull(end_ps, ?), action, kind, "
      "coalesce((details ->> 'blocks') * ?, details ->> 'bytes_written', "
      "iif(end_ps IS NULL, 0, bytes)), details ->> 'bus_ps', details ->> 'local_bus_ps', "
      "component, address, iif(kind = 'dma', address, local_address), "
      "details ->> 'error' IS NOT NULL "
      "FROM records JOIN tracks ON tracks.id = track WHERE " +
          trace.condition(
              {components, {"descriptor", "lane", "work", "kernel", "dma", "register"}}) +
          " AND (kind != 'register' OR name = 'RESET' AND action = 'write')"
          " ORDER BY start_ps, records.id",
      trace.end(), RC1000_BLOCK_BYTES);
  RetrySurvey retries(trace);
  while (row.step()) {
    const std::string component(row.text(kComponent));
    std::string kind(row.text(kKind));
    const Window time{row.number(kStart), row.number(kEnd)};
    if (kind == "dma") {
      retries.dma_started(component, time, row.number(kFailed) != 0);
      if (!is_users_dma(component)) continue;
      kind = "descriptor";
    }
    if (kind == "register") {
      retries.gpu_reset(component);
      continue;
    }
    const std::uint64_t bytes = row.number(kBytes);
    const std::uint64_t local = row.number(kLocalAddress);
    const Retries::Extent extent{row.text(kAction) == "download", row.number(kAddress) - local,
                                 local, local + bytes};
    const std::uint64_t repeated = kind == "descriptor" ? retries.descriptor(component, extent)
                                   : kind == "kernel"   ? retries.kernel(component, extent)
                                                        : 0;
    Work& work = owner(component);
    Activity& transfer = extent.is_download ? work.download : work.upload;
    Activity& activity = kind == "descriptor" ? transfer : work.processing;
    activity.coverage.add(time.from, time.to);
    work.any.add(time.from, time.to);
    activity.bytes += bytes - repeated;
    activity.repeated += repeated;
    activity.bus += row.number(kBus);
    activity.local_bus += row.number(kLocalBus);
  }
}

void add_response_times(const Trace& trace, const std::string& component, Work& work) {
  // A driver that does not acknowledge every interrupt can leave several with one cause. All the
  // transfers that follow one write have that write as their cause.
  Statement row = trace.database().query(
      "SELECT * FROM (SELECT lag(dma.end_ps, 1, source.end_ps) OVER (PARTITION BY dma.cause ORDER "
      "BY dma.start_ps) AS since, dma.start_ps AS until FROM (SELECT * FROM records WHERE " +
      trace.condition({{component}, {"dma"}}) +
      ") AS dma CROSS JOIN records AS source ON source.id = dma.cause) WHERE since < until "
      "UNION ALL SELECT source.end_ps, min(irq.start_ps) FROM (SELECT * FROM records WHERE " +
      trace.condition({{component}, {"interrupt"}}) +
      " AND name != 'spurious') AS irq CROSS JOIN records AS source ON source.id = irq.cause "
      "WHERE source.end_ps < irq.start_ps GROUP BY source.id ORDER BY 1");
  add_processing(row, work);
}

void add_slave_times(const Trace& trace, const std::string& card, Work& work) {
  const std::string accesses = trace.condition({{card + ".fpga"}, {"bus", "register"}});
  Statement bytes = trace.database().query("SELECT sum(bytes) FROM records WHERE " +
                                           trace.condition({{card + ".fpga"}, {"bus"}}));
  if (bytes.step()) work.processing.bytes = bytes.number(0);
  Statement row = trace.database().query(
      "SELECT start_ps, end_ps FROM records WHERE " + accesses +
      " UNION ALL SELECT source.end_ps, min(irq.start_ps) FROM (SELECT * FROM records WHERE " +
      trace.condition({{card}, {"interrupt"}}) +
      ") AS irq CROSS JOIN (SELECT * FROM records WHERE " + accesses +
      ") AS source ON source.id = irq.cause GROUP BY source.id ORDER BY 1");
  add_processing(row, work);
}

Picoseconds bus_time_within(const Trace& trace, const std::vector<std::string>& components,
                            const Coverage& when) {
  if (components.empty()) return 0;
  Statement row = trace.database().query(
      "SELECT start_ps, end_ps, details ->> 'bus_ps' AS bus FROM records WHERE " +
      trace.condition({components, {"descriptor", "dma"}, when.span}) +
      " AND end_ps > start_ps AND bus > 0");
  double sum = 0;
  while (row.step()) {
    const Window time{row.number(0), row.number(1)};
    sum += static_cast<double>(row.number(2)) * static_cast<double>(when.overlap(time)) /
           static_cast<double>(time.length());
  }
  return static_cast<Picoseconds>(std::min(sum, static_cast<double>(when.time)));
}

}  // namespace rc1000::traces
