#include "platform/recording/recording_size.h"

#include <algorithm>

#include "base/paths.h"

namespace rc1000::platform {
namespace {

// Measured on files of the default job.
constexpr double kTraceBytesPerJobByte = 0.06;
constexpr double kSampleBytes = 20;
constexpr double kCountersWhileProcessing = 28;
constexpr double kCountersWhileMoving = 6;
constexpr double kDetailBytesPerJobByte = 24;
struct Density {
  double per_rtl_bit_cycle;  // while the cores work
  double per_clock_cycle;
  double per_job_byte;  // the models' other signals
};
constexpr Density kVcd{0.31, 32, 93};
constexpr Density kFst{0.04, 0.03, 6.6};

// The shipped design and driver: a byte of the job is a 64th of a block in each of the four lanes,
// and crosses the bus twice.
constexpr double kBlocksPerByte = 1.0 / 64;
constexpr double kCoreCyclesPerByte = 33 * kBlocksPerByte;
constexpr double kAccessesPerByte = 8 * kBlocksPerByte;
constexpr double kWordsPerByte = 2.0 / 4;
constexpr double kBurstOverheadClocks = 4;
constexpr double kLongestBurstBytes = 128;

// How much of a phase that takes `seconds` can fall in a window.
double share_in(Picoseconds window, double seconds) {
  return std::min(1.0, static_cast<double>(window) / kSecond / seconds);
}

struct Job {
  Job(const Settings& settings, std::uint64_t job_bytes)
      : bytes(static_cast<double>(std::max<std::uint64_t>(job_bytes, 1))) {
    const auto value = [&settings](const char* key) {
      return static_cast<double>(settings.number(key));
    };
    cycles_per_second = value("fpga.core_clock") + value("fpga.memory_clock");
    processing = bytes * std::max(kCoreCyclesPerByte / value("fpga.core_clock"),
                                  kAccessesPerByte * value("sram.access_cycles") /
                                      value("fpga.memory_clock"));
    const double bursts = 2 * bytes / std::min(value("host.burst_boundary"), kLongestBurstBytes);
    const double on_pci =
        (bytes * kWordsPerByte + bursts * kBurstOverheadClocks) / value("pci.clock") +
        bursts * value("host.memory_latency") / kSecond;
    total = processing + std::max(on_pci, bytes * kWordsPerByte / value("pci.local_clock"));
  }

  double bytes;
  double cycles_per_second = 0;  // of both clocks
  double processing = 0;         // seconds
  double total = 0;
};

}  // namespace

void fit_interval_to_job(Settings& settings, std::uint64_t job_bytes) {
  constexpr double kMostSamples = 10'000;
  const double duration = Job(settings, job_bytes).total * kSecond;
  Picoseconds interval = 1'000'000;
  while (duration > kMostSamples * static_cast<double>(interval) && interval < kSecond)
    interval *= 10;
  settings.set_default("trace.interval", format_quantity(interval, Dimension::kTime));
}

double expected_bytes(const traces::TraceWriter& trace, const Settings& settings,
                      std::uint64_t job_bytes) {
  const Job job(settings, job_bytes);
  const std::optional<Window>& detail = trace.options().detail;
  const double share = detail ? share_in(detail->length(), job.processing) : 0;
  const double counted = job.processing * kCountersWhileProcessing +
                         (job.total - job.processing) * kCountersWhileMoving;
  const double samples = counted * kSecond / static_cast<double>(trace.options().interval);
  return job.bytes * (kTraceBytesPerJobByte + kDetailBytesPerJobByte * share) +
         samples * kSampleBytes;
}

double expected_bytes(const traces::Waveform& waveform, const Settings& settings,
                      std::uint64_t job_bytes) {
  double rtl_bits = 0;
  bool has_clocks = false;
  traces::Waveform::Net next = 0;
  for (const traces::Declaration& signal : waveform.declarations()) {
    if (signal.net < next) continue;  // another name of a net
    next = signal.net + 1;
    rtl_bits += signal.in_rtl ? signal.bits : 0;
    has_clocks = has_clocks || signal.in_rtl || path_matches("fpga.*_clock", signal.path);
  }

  const Job job(settings, job_bytes);
  const auto& options = waveform.options();
  const Picoseconds window =
      waveform.armed() ? options.before + options.after : options.window.length();
  const Density& density = waveform.is_vcd() ? kVcd : kFst;
  const double at_work = job.bytes * (kCoreCyclesPerByte * rtl_bits * density.per_rtl_bit_cycle +
                                      density.per_job_byte);
  const double clocks =
      has_clocks ? job.total * job.cycles_per_second * density.per_clock_cycle : 0;
  return at_work * share_in(window, job.processing) + clocks * share_in(window, job.total);
}

}  // namespace rc1000::platform
