// `run` and `compare`, which differ only in how many devices they take.

#include <cstdint>
#include <memory>

#include "base/files.h"
#include "sw/cli/console.h"
#include "sw/cli/option_groups.h"
#include "sw/cli/option_values.h"
#include "sw/cli/result.h"
#include "sw/jobs/design_checks.h"
#include "sw/jobs/job.h"
#include "sw/jobs/seeded_input.h"

namespace rc1000::cli {
namespace {

constexpr const char* kRunExamples = R"(Examples:
  rc1000 run
  rc1000 run --device gpu --set gpu.profile=gt520 --size 32MiB --json
  rc1000 run --in plain.bin --out secret.bin \
      --key 2b7e151628aed2a6abf7158809cf4f3c --iv f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff
  rc1000 run --size 64KiB --trace run.db --wave run.fst --wave-trigger lane2-start
  rc1000 run --design serpent --size 64KiB --blocks-per-key 16

Counter mode is its own inverse: the same key and counter decrypt.)";

constexpr const char* kCompareExamples = R"(Examples:
  rc1000 compare
  rc1000 compare --device fpga,gpu,cpu --size 64KiB)";

class RunCommand {
 public:
  RunCommand(CLI::App& command, bool compares) : compares_(compares) {
    machine_.add_device_to(command, compares
                                        ? "A comma list of fpga, gpu and cpu (default: fpga,gpu)"
                                        : "fpga (default, but gpu with --kernel), gpu or cpu");
    add_option(command, "--in", in_, "FILE",
               "The input; - is standard input. A cipher needs --key and --iv");
    add_option(command, "--size", size_, "SIZE", "This much seeded data instead (default: 8MiB)");
    add_option(command, "--out", out_, "FILE",
               "The output; - is standard output. May be the input");
    kernel_.add_to(command);
    keys_.add_to(command);
    machine_.add_rest_to(command);
    command.footer(compares ? kCompareExamples : kRunExamples);
  }

  Exit run() const {
    jobs::JobRequest request = parse();
    const auto& [settings, devices, recording, kernel] = request.machine;
    const std::uint64_t size = parse_size(size_);
    FileClaims files = machine_.settings.files(settings);
    kernel_.claim(files);
    files.claim_output(out_, in_);
    machine_.recording.claim(files);

    const auto output = out_ ? std::make_unique<Output>("--out", *out_) : nullptr;
    check_stdout_is_free(machine_.json, {output.get()});
    const auto input = in_ ? open_input(*in_, devices.size() > 1)
                           : jobs::seeded_input(settings.number("seed"), jobs::kSeededData, size);
    std::unique_ptr<Input> expected;
    if (kernel_.expected) {
      check_readable_file("--expect", *kernel_.expected);
      expected = open_input(*kernel_.expected, true);
      request.expected = expected.get();
    }
    return finish_job(jobs::run_job(request, *input, output.get(), console()), machine_.json,
                      recording, {output.get()});
  }

 private:
  jobs::JobRequest parse() const {
    jobs::JobRequest request{machine_.parse(compares_      ? "fpga,gpu"
                                            : kernel_.file ? "gpu"
                                                           : "fpga")};
    auto& [settings, devices, recording, kernel] = request.machine;
    if (kernel_.file && !machine_.devices && !compares_ && settings.is_set("fpga.design"))
      throw bad_input("run takes a design or a kernel; `rc1000 compare` takes both");
    kernel = kernel_.parse();
    jobs::DeviceList keyed = devices;
    if (kernel) std::erase(keyed, fastaes::Kind::kGpu);
    if (keyed.empty() && (keys_.key || keys_.iv || keys_.blocks_per_key))
      throw bad_input("a kernel takes no --key, --iv or --blocks-per-key");
    if (!compares_ && devices.size() > 1)
      throw bad_input("run takes one device; `rc1000 compare` takes several");
    if (in_ && size_) throw bad_input("give --in or --size, not both");
    if (jobs::has_bus_design(request.machine)) {
      jobs::check_job(request);
      if (keys_.key || keys_.iv) throw bad_input("a bus design takes no --key or --iv");
    }
    if (in_ && (!keys_.key || !keys_.iv) && !keyed.empty() && jobs::needs_key(keyed, settings)) {
      throw bad_input("--in needs both --key and --iv, and {} is missing",
                      keys_.key ? "--iv" : "--key");
    }
    request.cipher = keys_.parse(settings.number("seed"));
    jobs::check_job(request);
    if (keys_.blocks_per_key && !jobs::needs_key(keyed, settings)) {
      throw bad_input("the design {} takes no key for --blocks-per-key to change",
                      jobs::model_of(fastaes::Kind::kFpga, settings));
    }
    using enum platform::RecordingRequest::Key;
    recording = machine_.recording.request(compares_ ? "compare" : "run",
                                           {{"--device", machine_.devices},
                                            {"--in", in_},
                                            {"--size", size_},
                                            {"--kernel", kernel_.file},
                                            {"--item-bytes", kernel_.item_bytes},
                                            {"--group-size", kernel_.group_size},
                                            {"--expect", kernel_.expected},
                                            {"--key", keys_.key_to_record(settings)},
                                            {"--iv", keys_.iv},
                                            {"--blocks-per-key", keys_.blocks_per_key}},
                                           keys_.key ? kGiven : kSeeded);
    return request;
  }

  bool compares_;
  MachineOptions machine_;
  KernelOptions kernel_;
  KeyOptions keys_;
  OptionalText in_;
  OptionalText size_;
  OptionalText out_;
};

const Registration kRunCommands(10, [](Commands& commands) {
  commands.add<RunCommand>(
      "run", "Run one job on one device: a cipher, a frame through a design, or a kernel", false);
  commands.add<RunCommand>("compare", "Run the same job on several devices at the same time", true);
});

}  // namespace
}  // namespace rc1000::cli
