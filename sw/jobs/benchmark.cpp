#include "sw/jobs/benchmark.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/units.h"
#include "platform/machine/design_catalog.h"
#include "sw/fastaes/split.h"
#include "sw/jobs/design_checks.h"
#include "sw/jobs/seeded_input.h"

namespace rc1000::jobs {
namespace {

struct Spread {
  double mean;
  double deviation;  // the sample standard deviation
  double least;
  double most;
};

Spread spread_of(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const auto [least, most] = std::ranges::minmax(values);
  // Values are summed relative to the minimum, so that equal values have a deviation of exactly 0.
  double above = 0;
  for (const double value : values) above += value - least;
  const double mean = least + above / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, count > 1 ? std::sqrt(squares / (count - 1)) : 0, least, most};
}

class Benchmark {
 public:
  Benchmark(MachineRun& run, const BenchmarkRequest& request, Observer::Progress progress)
      : run_(run), request_(request), progress_(std::move(progress)), data_(request.bytes) {}

  // False if an output was wrong.
  bool measure(std::size_t index, fastaes::Device* device) {
    Series& series = all.emplace_back(Series{index, device->get(FASTAES_CORE_CLOCK_HZ), jobs_});
    for (std::uint64_t repeat = 0; repeat < request_.repeats; ++repeat) {
      const std::uint64_t seed = request_.machine.settings.number("seed") + repeat;
      seeded_input(seed, kSeededData, request_.bytes)->read(0, data_);
      const std::vector<std::uint8_t> plain = data_;
      if (!crypt(series, device, seed) || !crypt(series, device, seed)) return false;
      if (data_ != plain) throw run_failed("a decryption did not undo its encryption");
    }
    return true;
  }

  std::vector<Series> all;

 private:
  bool crypt(Series& series, fastaes::Device* device, std::uint64_t seed) {
    fastaes::Job job = seeded_cipher(seed);
    job.read = fastaes::reader_of(data_);
    job.write = fastaes::writer_to(data_.data());
    const fastaes::Result result =
        fastaes::run_split(run_.node(), {&device, 1}, job).shares.front();
    run_.add_result(series.device, result);
    ++series.jobs;
    progress_(++jobs_ * request_.bytes);
    return !result.first_mismatch;
  }

  MachineRun& run_;
  const BenchmarkRequest& request_;
  Observer::Progress progress_;
  std::vector<std::uint8_t> data_;
  std::size_t jobs_ = 0;
};

using Entries = std::span<const JobReport::Entry>;

Entries entries_of(const JobReport& report, const Series& series) {
  return Entries(report.entries).subspan(series.first_entry, series.jobs);
}

// Returns statistics of every `step`th job, starting at `first`. Even jobs are encryptions, and odd
// jobs are decryptions.
Spread spread_in(Entries entries, rc1000_time (*time_of)(const fastaes::Result&),
                 std::size_t first = 0, std::size_t step = 1) {
  std::vector<double> seconds;
  for (std::size_t i = first; i < entries.size(); i += step) {
    seconds.push_back(in_seconds(time_of(entries[i].result)));
  }
  return spread_of(seconds);
}

rc1000_time total_time(const fastaes::Result& result) {
  return result.total;
}

rc1000_time processing_time(const fastaes::Result& result) {
  return result.processing.busy;
}

rc1000_time as_time(double seconds) {
  return static_cast<rc1000_time>(std::llround(seconds * RC1000_S));
}

double mean_rate(Entries entries, rc1000_time (*time_of)(const fastaes::Result&)) {
  return rate_of(entries.front().result.bytes, as_time(spread_in(entries, time_of).mean));
}

nlohmann::ordered_json json_of(const Spread& spread) {
  return {{"mean", spread.mean},
          {"stddev", spread.deviation},
          {"min", spread.least},
          {"max", spread.most}};
}

}  // namespace

std::string benchmark_text(const BenchmarkResult& result) {
  const JobReport& report = result.report;
  Table table = {{"Device", "Model", "Clock", "Encrypt", "Decrypt", "Spread", "With transfers",
                  "Without", "Against OpenSSL"}};
  for (const Series& series : result.series) {
    const Entries entries = entries_of(report, series);
    const auto mean_from = [&](std::size_t first) {
      return format_time(as_time(spread_in(entries, total_time, first, 2).mean));
    };
    table.push_back({device_title(entries.front().device), entries.front().model,
                     fmt::format("{:g} MHz", static_cast<double>(series.clock_hz) / 1e6),
                     mean_from(0), mean_from(1),
                     format_time(as_time(spread_in(entries, total_time).deviation)),
                     format_rate(mean_rate(entries, total_time)),
                     format_rate(mean_rate(entries, time_without_transfers)),
                     verification_text(entries.front().result)});
  }
  return fmt::format(
      "AES-128-CTR on {}, encrypted and decrypted {}, in simulated time\n\n{}\n"
      "Times are means with the transfers, and the spread is their standard deviation.\n"
      "Every decryption gave back its original. The simulation took {:.2f} s.\n",
      format_bytes(result.bytes),
      result.repeats == 1 ? "once" : fmt::format("{} times", result.repeats),
      format_table(table, "llr"), report.wall_seconds);
}

nlohmann::ordered_json benchmark_json(const BenchmarkResult& result) {
  const JobReport& report = result.report;
  nlohmann::ordered_json json = to_json(report);
  nlohmann::ordered_json jobs = std::exchange(json["devices"], nlohmann::ordered_json::array());
  json["repeat"] = result.repeats;
  for (const Series& series : result.series) {
    const Entries entries = entries_of(report, series);
    const auto& first = jobs[series.first_entry];
    json["devices"].push_back(
        {{"device", first["device"]},
         {"model", first["model"]},
         {"fidelity", first["fidelity"]},
         {"verified", first["verified"]},
         {"clock_hz", series.clock_hz},
         {"jobs", series.jobs},
         {"encrypt_s", json_of(spread_in(entries, total_time, 0, 2))},
         {"decrypt_s", json_of(spread_in(entries, total_time, 1, 2))},
         {"total_s", json_of(spread_in(entries, total_time))},
         {"processing_s", json_of(spread_in(entries, processing_time))},
         {"with_transfers_mibps", mean_rate(entries, total_time)},
         {"without_transfers_mibps", mean_rate(entries, time_without_transfers)}});
  }
  return json;
}

std::optional<BenchmarkResult> run_benchmark(const BenchmarkRequest& request, Observer& observer) {
  const DeviceList& kinds = request.machine.devices;
  const std::vector<std::uint64_t>& clocks = request.clocks_hz;
  check_design_has_aes(kinds, request.machine.settings);
  const std::uint64_t count =
      kinds.size() + (includes(kinds, fastaes::Kind::kFpga) ? clocks.size() - 1 : 0);
  const std::uint64_t total_bytes = count * 2 * request.repeats * request.bytes;

  MachineRun run(request.machine, total_bytes, observer);
  std::vector<Series> all;
  const bool worked = run.execute([&](MachineRun::Devices devices) {
    Benchmark benchmark(run, request, observer.start_progress(total_bytes, Observer::Unit::kBytes));
    for (std::size_t i = 0; i < devices.size(); ++i) {
      const bool is_fpga = kinds[i] == fastaes::Kind::kFpga;
      for (const std::uint64_t clock : std::span(clocks).first(is_fpga ? clocks.size() : 1)) {
        if (is_fpga) devices[i]->set(FASTAES_CORE_CLOCK_HZ, clock);
        if (!benchmark.measure(i, devices[i])) return;
        all.push_back(benchmark.all.back());
      }
    }
  });
  if (!worked) return std::nullopt;
  return BenchmarkResult{request.bytes, request.repeats, run.finish(), all};
}

}  // namespace rc1000::jobs
