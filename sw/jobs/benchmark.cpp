// `bench`: the paper's benchmark. Each device encrypts and decrypts again and again, the FPGA at
// each of a list of core clocks.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/units.h"
#include "platform/machine/design_catalog.h"
#include "sw/cli/commands.h"
#include "sw/cli/design_fit.h"
#include "sw/cli/device_names.h"
#include "sw/cli/input.h"
#include "sw/cli/machine_run.h"
#include "sw/cli/option_values.h"
#include "sw/cli/shared_files.h"
#include "sw/fastaes/split.h"

namespace rc1000::cli {
namespace {

constexpr std::uint64_t kMostRepeats = 10'000;
constexpr std::size_t kMostClocks = 100;
constexpr std::uint64_t kMostBenchBytes = std::uint64_t{256} << 20;  // they are held in memory

struct Spread {
  double mean;
  double deviation;  // of a sample
  double least;
  double most;
};

Spread spread_of(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const auto [least, most] = std::ranges::minmax(values);
  // From the least, so that like values have no deviation at all.
  double above = 0;
  for (const double value : values) above += value - least;
  const double mean = least + above / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, count > 1 ? std::sqrt(squares / (count - 1)) : 0, least, most};
}

// The jobs of one device at one clock.
struct Series {
  std::size_t device;
  std::uint64_t clock_hz;
  std::size_t first_entry;  // in the report
  std::size_t jobs = 0;
};

struct Plan {
  std::uint64_t seed;
  std::uint64_t bytes;
  std::uint64_t repeats;
  std::vector<std::uint64_t> clocks;
};

std::vector<std::uint64_t> read_clocks(const Options& options, platform::Settings settings) {
  constexpr std::string_view kClock = "fpga.core_clock";
  platform::settle_design(settings);
  std::vector<std::uint64_t> clocks;
  for (const std::string& item :
       comma_items("--clocks", options.clocks.value_or(settings.text(kClock)))) {
    if (clocks.size() == kMostClocks) {
      throw Failure(Exit::kBadInput, "--clocks has more than {} clocks", kMostClocks);
    }
    settings.set(kClock, item);
    clocks.push_back(settings.number(kClock));
  }
  return clocks;
}

class Benchmark {
 public:
  Benchmark(MachineRun& run, const Plan& plan, std::uint64_t series)
      : run_(run), plan_(plan), bar_(series * 2 * plan.repeats * plan.bytes), data_(plan.bytes) {}

  // False if an output was wrong.
  bool measure(std::size_t index, fastaes::Device* device) {
    Series& series = all.emplace_back(Series{index, device->get(FASTAES_CORE_CLOCK_HZ), jobs_});
    for (std::uint64_t repeat = 0; repeat < plan_.repeats; ++repeat) {
      const std::uint64_t seed = plan_.seed + repeat;
      seeded_input(seed, kSeededData, plan_.bytes)->read(0, data_);
      const std::vector<std::uint8_t> plain = data_;
      if (!crypt(series, device, seed) || !crypt(series, device, seed)) return false;
      if (data_ != plain)
        throw Failure(Exit::kRunFailed, "a decryption did not undo its encryption");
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
    run_.note(series.device, result);
    ++series.jobs;
    bar_.show(++jobs_ * plan_.bytes);
    return !result.first_mismatch;
  }

  MachineRun& run_;
  const Plan& plan_;
  ProgressBar bar_;
  std::vector<std::uint8_t> data_;
  std::size_t jobs_ = 0;
};

using Entries = std::span<const JobReport::Entry>;

Entries entries_of(const JobReport& report, const Series& series) {
  return Entries(report.entries).subspan(series.first_entry, series.jobs);
}

// Of every `step`th job from `first`. Encryptions are the even ones.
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

std::string bench_text(const JobReport& report, const Plan& plan, std::span<const Series> all) {
  Table table = {{"Device", "Model", "Clock", "Encrypt", "Decrypt", "Spread", "With transfers",
                  "Without", "Against OpenSSL"}};
  for (const Series& series : all) {
    const Entries entries = entries_of(report, series);
    const auto mean_from = [&](std::size_t first) {
      return format_time(as_time(spread_in(entries, total_time, first, 2).mean));
    };
    table.push_back({entries.front().device.title, entries.front().model,
                     fmt::format("{:g} MHz", static_cast<double>(series.clock_hz) / 1e6),
                     mean_from(0), mean_from(1),
                     format_time(as_time(spread_in(entries, total_time).deviation)),
                     format_rate(mean_rate(entries, total_time)),
                     format_rate(mean_rate(entries, time_without_transfers)),
                     verdict_on(entries.front().result)});
  }
  return fmt::format(
      "AES-128-CTR on {}, encrypted and decrypted {}, in simulated time\n\n{}\n"
      "Times are means with the transfers, and the spread is their standard deviation.\n"
      "Every decryption gave back its original. The simulation took {:.2f} s.\n",
      format_bytes(plan.bytes), plan.repeats == 1 ? "once" : fmt::format("{} times", plan.repeats),
      format_table(table, "llr"), report.wall_seconds);
}

nlohmann::ordered_json json_of(const Spread& spread) {
  return {{"mean", spread.mean},
          {"stddev", spread.deviation},
          {"min", spread.least},
          {"max", spread.most}};
}

nlohmann::ordered_json bench_json(const JobReport& report, const Plan& plan,
                                  std::span<const Series> all) {
  nlohmann::ordered_json json = to_json(report);
  nlohmann::ordered_json jobs = std::exchange(json["devices"], nlohmann::ordered_json::array());
  json["repeat"] = plan.repeats;
  for (const Series& series : all) {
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

}  // namespace

Exit run_benchmark(const Options& options) {
  const platform::Settings settings = read_settings(options);
  const std::vector<DeviceName> names = read_devices(options.devices.value_or("fpga,gpu,cpu"));
  const Plan plan{settings.number("seed"), read_size(options.size.value_or(kDefaultSize)),
                  read_count("--repeat", options.repeat.value_or("20"), kMostRepeats),
                  read_clocks(options, settings)};
  if (plan.bytes == 0 || plan.bytes > kMostBenchBytes) {
    throw Failure(Exit::kBadInput, "--size is from 1 byte to 256MiB in a benchmark");
  }
  refuse_design_without_aes(names, settings);
  refuse_shared_files(options, settings);
  const bool has_fpga = includes(names, fastaes::Kind::kFpga);
  if (options.clocks && !has_fpga) {
    throw Failure(Exit::kBadInput, "--clocks are the FPGA's, and --device leaves it out");
  }

  const std::uint64_t count = names.size() + (has_fpga ? plan.clocks.size() - 1 : 0);
  MachineRun run("bench", options, settings, names, count * 2 * plan.repeats * plan.bytes);
  std::vector<Series> all;
  const bool worked = run.attempt([&](MachineRun::Devices devices) {
    Benchmark benchmark(run, plan, count);
    for (std::size_t i = 0; i < devices.size(); ++i) {
      const bool is_fpga = names[i].kind == fastaes::Kind::kFpga;
      for (const std::uint64_t clock :
           std::span(plan.clocks).first(is_fpga ? plan.clocks.size() : 1)) {
        if (is_fpga) devices[i]->set(FASTAES_CORE_CLOCK_HZ, clock);
        if (!benchmark.measure(i, devices[i])) return;
        all.push_back(benchmark.all.back());
      }
    }
  });
  if (!worked) return Exit::kRunFailed;
  const JobReport report = run.finish();
  if (options.json) {
    print_json(bench_json(report, plan, all));
  } else if (report.is_right()) {
    print_result(bench_text(report, plan, all) + report.how_to_open);
  }
  return report.is_right() ? Exit::kSuccess : Exit::kRunFailed;
}

}  // namespace rc1000::cli
