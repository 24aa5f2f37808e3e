#include "sw/jobs/kernel_job.h"

#include <numeric>

#include "base/units.h"
#include "platform/kernel/fresh_kernel.h"
#include "sw/jobs/crossover.h"
#include "sw/jobs/design_checks.h"
#include "sw/jobs/output_check.h"
#include "sw/jobs/stream_job.h"

namespace rc1000::jobs {
namespace {

using Bytes = std::vector<std::uint8_t>;
using fastaes::Kind;

constexpr std::uint64_t kWidestBeatBytes = 64;

Bytes read_whole(Input& input, std::uint64_t limit) {
  constexpr std::size_t kPieceBytes = 1 << 20;
  Bytes all;
  if (input.size() && *input.size() <= limit) all.reserve(*input.size() + kPieceBytes);
  for (std::size_t done = 0; input.size().value_or(done) <= limit; done += kPieceBytes) {
    all.resize(done + kPieceBytes);
    all.resize(done + input.read(done, std::span(all).subspan(done)));
    if (all.size() < done + kPieceBytes && all.size() <= limit) return all;
  }
  throw bad_input(
      "a kernel's input and output must both fit in gpu.memory and in 32-bit addresses, so the "
      "input can have {} at most",
      format_bytes(limit));
}

// Runs `body` in a simulated thread, while the caller goes on.
class SimulatedThread {
 public:
  SimulatedThread(rc1000_node* node, std::function<void()> body) : body_(std::move(body)) {
    fastaes::check(rc1000_thread_start(node, run, this, &thread_));
  }
  ~SimulatedThread() {
    if (thread_ != nullptr) rc1000_thread_join(thread_);
  }
  SimulatedThread(const SimulatedThread&) = delete;
  SimulatedThread& operator=(const SimulatedThread&) = delete;

  // Throws what the body has thrown.
  void join() {
    fastaes::check(rc1000_thread_join(std::exchange(thread_, nullptr)));
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  static void run(void* context) {
    auto& self = *static_cast<SimulatedThread*>(context);
    try {
      self.body_();
    } catch (const std::exception&) {
      self.failure_ = std::current_exception();
    }
  }

  std::function<void()> body_;
  rc1000_thread* thread_ = nullptr;
  std::exception_ptr failure_;
};

// One machine that runs the input on each device, from the same instant.
class BothDevices {
 public:
  BothDevices(const JobRequest& request, std::span<const std::uint8_t> input, Observer& observer)
      : run(request.machine, input.size(), observer),
        request_(request),
        input_(input),
        observer_(observer) {}

  bool execute() {
    return run.execute([this](MachineRun::Devices devices) {
      KernelRun gpu(run.node(), *request_.machine.kernel,
                    [this](std::string_view text) { observer_.log(text); });
      std::optional<FrameSender> sender;
      if (has_bus_design(request_.machine)) sender.emplace(run.node(), request_.machine.settings);
      SimulatedThread thread(run.node(), [&] { gpu.run(input_); });
      if (sender || !devices.empty()) run_fpga(sender, devices);
      thread.join();
      results[Kind::kGpu] = gpu.result;
      outputs[Kind::kGpu] = std::move(gpu.output);
      profile = std::move(gpu.profile);
    });
  }

  MachineRun run;
  std::map<Kind, fastaes::Result> results;
  std::map<Kind, Bytes> outputs;
  std::optional<JobReport::Stream> stream;
  std::string profile;

 private:
  void run_fpga(std::optional<FrameSender>& sender, MachineRun::Devices devices) {
    const std::unique_ptr<Input> input = input_in_memory(input_);
    const Observer::Progress progress =
        observer_.start_progress(input_.size(), Observer::Unit::kBytes);
    Bytes& output = outputs[Kind::kFpga];
    const auto append = [&output](std::span<const std::uint8_t> data) {
      output.insert(output.end(), data.begin(), data.end());
    };
    if (sender) {
      std::tie(results[Kind::kFpga], stream) = sender->send(*input, append, progress);
      return;
    }
    fastaes::Job job = request_.cipher;
    job.device = devices.front();
    job.read = input->reader();
    job.write = [&](std::span<const std::uint8_t> data) {
      append(data);
      progress(output.size());
    };
    results[Kind::kFpga] = fastaes::run(run.node(), {&job, 1}).front();
  }

  const JobRequest& request_;
  std::span<const std::uint8_t> input_;
  Observer& observer_;
};

std::optional<std::uint64_t> first_difference(Input& reference, const Bytes& output) {
  OutputCheck check(reference);
  check.add(output);
  return check.finish();
}

class SilentObserver final : public Observer {
  void message(const std::string& /*text*/) override {}
  void diagnostic(const Diagnostic& /*diagnostic*/) override {}
  void log(std::string_view /*text*/) override {}
  Progress start_progress(std::optional<std::uint64_t> /*total*/, Unit /*unit*/) override {
    return [](std::uint64_t) {};
  }
};

// Each size runs on a new machine that is not recorded, with the input cut short or repeated.
Crossover search_sizes(JobRequest request, const Bytes& input, const Race& known) {
  request.machine.recording = {};
  request.machine.settings.set("fpga.coverage", "");
  const UserKernel& kernel = *request.machine.kernel;
  const auto time_of = [&](std::uint64_t bytes) -> std::optional<Race> {
    if (!platform::FreshKernel::is_repeatable()) return std::nullopt;
    Bytes data;
    while (data.size() < bytes)
      data.insert(data.end(), input.begin(),
                  input.begin() + std::min(input.size(), bytes - data.size()));
    SilentObserver silent;
    try {
      BothDevices both(request, data, silent);
      if (!both.execute()) return std::nullopt;
      return Race{bytes, both.results[Kind::kFpga].total, both.results[Kind::kGpu].total};
    } catch (const Error&) {
      return std::nullopt;
    }
  };
  return find_crossover(known, std::lcm<std::uint64_t>(kWidestBeatBytes, kernel.item_bytes),
                        kernel.item_bytes * kernel.group_size.value_or(
                                                request.machine.settings.number("gpu.work_group")),
                        kernel.largest_job(request.machine.settings), time_of);
}

std::optional<JobReport> run_and_check(const JobRequest& request, const Bytes& input,
                                       Output* output, Observer& observer) {
  const DeviceList& devices = request.machine.devices;
  BothDevices both(request, input, observer);
  if (!both.execute()) return std::nullopt;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    both.run.add_result(i, both.results[devices[i]]);
    if (request.expected != nullptr)
      both.run.add_check(i, kExpectedFile,
                         first_difference(*request.expected, both.outputs[devices[i]]));
  }
  if (request.expected == nullptr && devices.size() == 2) {
    both.run.add_mutual_check(
        first_difference(*input_in_memory(both.outputs[Kind::kFpga]), both.outputs[Kind::kGpu]));
  }
  if (output != nullptr) output->write(both.outputs[devices.front()]);
  JobReport report = both.run.finish();
  report.stream = both.stream;
  report.kernel = {request.machine.kernel->code().name,
                   request.machine.kernel->program->annotations.compiler, both.profile};
  return report;
}

}  // namespace

void check_kernel_job(const JobRequest& request) {
  const MachineRequest& machine = request.machine;
  if (!includes(machine.devices, Kind::kGpu) || includes(machine.devices, Kind::kCpu))
    throw bad_input("--kernel runs on the GPU, so the devices must be gpu, or fpga,gpu");
  if (machine.settings.number("cluster.nodes") > 1)
    throw bad_input("a kernel runs on one GPU; leave cluster.nodes at 1");
  if (!includes(machine.devices, Kind::kFpga)) return;
  if (has_bus_design(machine)) return check_stream_job({machine.settings, {Kind::kFpga}});
  check_key_size(8 * request.cipher.key.size(), {Kind::kFpga}, machine.settings);
}

std::optional<JobReport> run_kernel_job(const JobRequest& request, Input& input, Output* output,
                                        Observer& observer) {
  check_kernel_job(request);
  const MachineRequest& machine = request.machine;
  const Bytes data = read_whole(input, machine.kernel->largest_job(machine.settings));
  if (has_bus_design(machine)) check_frame_length(machine.settings, data.size());
  std::optional<JobReport> report = run_and_check(request, data, output, observer);
  if (!report || !report->succeeded() || machine.devices.size() == 1 || data.empty()) return report;
  const auto total_of = [&report](Kind device) {
    return std::ranges::find(report->entries, device, &JobReport::Entry::device)->result.total;
  };
  report->crossover =
      search_sizes(request, data, {data.size(), total_of(Kind::kFpga), total_of(Kind::kGpu)});
  return report;
}

}  // namespace rc1000::jobs
