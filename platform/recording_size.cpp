#include "platform/recording_size.h"

#include <algorithm>

#include "traces/paths.h"

namespace rc1000::platform {
namespace {

// Measured on files of the default job.
constexpr double kTraceBytesPerJobByte = 0.14;
constexpr double kDetailBytesPerJobByte = 24;
struct Density {
  double per_rtl_bit_cycle;  // while the cores work
  double per_clock_cycle;
  double per_job_byte;  // the models' other signals
};
constexpr Density kVcd{0.31, 32, 93};
constexpr Density kFst{0.04, 0.03, 6.6};

// The default job's shape: what a byte takes of the cores and of the bus.
constexpr double kCoreCyclesPerByte = 33.0 / 64;
constexpr double kPciCyclesPerByte = 1;

// How much of a phase that takes `seconds` can fall in a window.
double share_in(Picoseconds window, double seconds) {
  return std::min(1.0, static_cast<double>(window) / kSecond / seconds);
}

struct Job {
  Job(const Settings& settings, std::uint64_t job_bytes)
      : bytes(static_cast<double>(std::max<std::uint64_t>(job_bytes, 1))),
        core_hz(static_cast<double>(settings.number("fpga.core_clock"))),
        memory_hz(static_cast<double>(settings.number("fpga.memory_clock"))),
        processing(bytes * kCoreCyclesPerByte / core_hz),
        total(processing +
              bytes * kPciCyclesPerByte / static_cast<double>(settings.number("pci.clock"))) {}

  double bytes;
  double core_hz;
  double memory_hz;
  double processing;  // seconds
  double total;
};

}  // namespace

double expected_bytes(const traces::TraceWriter& trace, const Settings& settings,
                      std::uint64_t job_bytes) {
  const Job job(settings, job_bytes);
  const std::optional<Window>& detail = trace.options().detail;
  const double share = detail ? share_in(detail->length(), job.processing) : 0;
  return job.bytes * (kTraceBytesPerJobByte + kDetailBytesPerJobByte * share);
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
    has_clocks = has_clocks || signal.in_rtl || traces::path_matches("fpga.*_clock", signal.path);
  }

  const Job job(settings, job_bytes);
  const auto& options = waveform.options();
  const Picoseconds window =
      waveform.armed() ? options.before + options.after : options.window.length();
  const Density& density = waveform.is_vcd() ? kVcd : kFst;
  const double at_work = job.bytes * (kCoreCyclesPerByte * rtl_bits * density.per_rtl_bit_cycle +
                                      density.per_job_byte);
  const double clocks =
      has_clocks ? job.total * (job.core_hz + job.memory_hz) * density.per_clock_cycle : 0;
  return at_work * share_in(window, job.processing) + clocks * share_in(window, job.total);
}

}  // namespace rc1000::platform
