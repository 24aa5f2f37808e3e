#include "platform/recording/trace_interval.h"

#include "base/time.h"

namespace rc1000::platform {
namespace {

// Estimates for the shipped design and driver. Four lanes (parallel copies of the datapath) each
// process a 16-byte block at a time, so each lane processes one block per 64 bytes of the job. Each
// byte crosses the PCI bus twice.
constexpr double kBlocksPerByte = 1.0 / 64;
constexpr double kCoreCyclesPerByte = 33 * kBlocksPerByte;
constexpr double kAccessesPerByte = 8 * kBlocksPerByte;
constexpr double kWordsPerByte = 2.0 / 4;
constexpr double kBurstOverheadClocks = 4;
constexpr double kMaxBurstBytes = 128;

// A rough duration is enough, because the interval is a power of ten.
double estimated_seconds(const Settings& settings, std::uint64_t job_bytes) {
  const auto value = [&settings](const char* key) {
    return static_cast<double>(settings.number(key));
  };
  const auto bytes = static_cast<double>(job_bytes);
  const double processing =
      bytes * std::max(kCoreCyclesPerByte / value("fpga.core_clock"),
                       kAccessesPerByte * value("sram.access_cycles") / value("fpga.memory_clock"));
  const double bursts = 2 * bytes / std::min(value("host.burst_boundary"), kMaxBurstBytes);
  const double on_pci =
      (bytes * kWordsPerByte + bursts * kBurstOverheadClocks) / value("pci.clock") +
      bursts * value("host.memory_latency") / kSecond;
  return processing + std::max(on_pci, bytes * kWordsPerByte / value("pci.local_clock"));
}

}  // namespace

void fit_interval_to_job(Settings& settings, std::uint64_t job_bytes) {
  constexpr double kMaxSamples = 10'000;
  const double duration = estimated_seconds(settings, job_bytes) * kSecond;
  Picoseconds interval = 1'000'000;
  while (duration > kMaxSamples * static_cast<double>(interval) && interval < kSecond)
    interval *= 10;
  settings.set_default("trace.interval", format_quantity(interval, Dimension::kTime));
}

}  // namespace rc1000::platform
