// `rc1000 bench`: times repeated jobs on each device.

#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/machine/design_catalog.h"
#include "sw/cli/console.h"
#include "sw/cli/option_groups.h"
#include "sw/cli/option_values.h"
#include "sw/cli/result.h"
#include "sw/jobs/benchmark.h"

namespace rc1000::cli {
namespace {

constexpr const char* kBenchExamples = R"(Examples:
  rc1000 bench --size 64KiB
  rc1000 bench --device fpga --clocks 10MHz,35MHz,70MHz --fidelity fast --repeat 5)";

constexpr std::uint64_t kMaxRepeats = 10'000;
constexpr std::size_t kMaxClocks = 100;

std::vector<std::uint64_t> parse_clocks(const OptionalText& list, platform::Settings settings) {
  constexpr std::string_view kClock = "fpga.core_clock";
  platform::settle_design(settings);
  std::vector<std::uint64_t> clocks;
  for (const std::string& item : parse_list("--clocks", list.value_or(settings.text(kClock)))) {
    if (clocks.size() == kMaxClocks)
      throw bad_input("--clocks has more than {} clocks", kMaxClocks);
    settings.set(kClock, item);
    clocks.push_back(settings.number(kClock));
  }
  return clocks;
}

class BenchCommand {
 public:
  explicit BenchCommand(CLI::App& command) {
    add_option(command, "--size", size_, "SIZE", "Of each job, up to 256MiB (default: 8MiB)");
    add_option(command, "--repeat", repeat_, "COUNT",
               "Encryptions, and as many decryptions (default: 20)");
    add_option(command, "--clocks", clocks_, "LIST",
               "The FPGA's core clocks (default: fpga.core_clock)");
    machine_.add_device_to(command, "A comma list (default: fpga,gpu,cpu)");
    machine_.add_rest_to(command);
    command.footer(kBenchExamples);
  }

  Exit run() const {
    jobs::BenchmarkRequest request{machine_.parse("fpga,gpu,cpu")};
    request.bytes = parse_size(size_);
    request.repeats = parse_count("--repeat", repeat_.value_or("20"), kMaxRepeats);
    auto& [settings, devices, recording, kernel] = request.machine;
    request.clocks_hz = parse_clocks(clocks_, settings);
    if (request.bytes == 0 || request.bytes > jobs::kMaxBenchmarkBytes)
      throw bad_input("--size is from 1 byte to 256MiB in a benchmark");
    if (clocks_ && !jobs::includes(devices, fastaes::Kind::kFpga))
      throw bad_input("--clocks are the FPGA's, and --device leaves it out");
    FileClaims files = machine_.settings.files(settings);
    machine_.recording.claim(files);
    recording = machine_.recording.request("bench",
                                           {{"--device", machine_.devices},
                                            {"--size", size_},
                                            {"--repeat", repeat_},
                                            {"--clocks", clocks_}},
                                           platform::RecordingRequest::Key::kSeeded);

    const std::optional<jobs::BenchmarkResult> result = jobs::run_benchmark(request, console());
    if (!result) return Exit::kRunFailed;
    if (machine_.json) {
      print_json(jobs::benchmark_json(*result));
    } else if (result->report.succeeded()) {
      print_result(jobs::benchmark_text(*result) + how_to_open(recording));
    }
    return result->report.succeeded() ? Exit::kSuccess : Exit::kRunFailed;
  }

 private:
  MachineOptions machine_;
  OptionalText size_;
  OptionalText repeat_;
  OptionalText clocks_;
};

const Registration kBenchCommand(40, [](Commands& commands) {
  commands.add<BenchCommand>("bench", "Time repeated jobs on each device");
});

}  // namespace
}  // namespace rc1000::cli
