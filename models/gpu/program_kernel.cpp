#include "models/gpu/program_kernel.h"

#include <cmath>
#include <cstring>
#include <set>

#include "models/gpu/fermi/profile.h"

namespace rc1000::gpu {
namespace {

constexpr std::size_t kMaxCachedPrograms = 64;
constexpr std::uint64_t kMaxModuleBytes = 256 << 20;
constexpr std::size_t kMaxQuotedLength = 120;

std::span<std::uint8_t> part_of(std::span<std::uint8_t> memory, const rc1000_gpu_range& range) {
  if (range.device_address > memory.size() || range.bytes > memory.size() - range.device_address)
    throw Error(RC1000_E_ARGUMENT, "its descriptor reaches past the end of device memory");
  return memory.subspan(range.device_address, range.bytes);
}

template <typename T>
T object_at(std::span<std::uint8_t> memory, std::uint64_t address) {
  T object;
  std::memcpy(&object, part_of(memory, {address, sizeof object}).data(), sizeof object);
  return object;
}

void write_text(std::span<std::uint8_t> place, std::string_view text) {
  std::uint32_t length = 0;
  if (place.size() < sizeof length) return;
  length = std::min(text.size(), place.size() - sizeof length);
  std::memcpy(place.data(), &length, sizeof length);
  std::copy_n(text.begin(), length, place.begin() + sizeof length);
}

simt::Launch launch_from(const rc1000_gpu_launch& descriptor, std::uint64_t address,
                         const simt::Kernel& kernel, std::span<std::uint8_t> memory) {
  if (descriptor.arguments != kernel.parameters.size()) {
    throw Error(RC1000_E_ARGUMENT, "kernel {} has {} arguments, not {}", kernel.name,
                kernel.parameters.size(), descriptor.arguments);
  }
  simt::Launch launch{descriptor.dimensions, std::to_array(descriptor.groups),
                      std::to_array(descriptor.group_size),
                      std::to_array(descriptor.global_offset)};
  address += sizeof descriptor;
  for (const simt::Parameter& parameter : kernel.parameters) {
    const auto range = object_at<rc1000_gpu_range>(memory, address);
    address += sizeof range;
    if (parameter.points_to) {
      launch.arguments.push_back({.address = range.device_address, .bytes = range.bytes});
    } else {
      const auto value = part_of(
          memory,
          {range.device_address, std::min<std::uint64_t>(range.bytes, simt::kMaxParameterBytes)});
      launch.arguments.push_back({.value = {value.begin(), value.end()}});
    }
  }
  return launch;
}

// A diagnostic points to its file's name, and can outlive the machine.
const char* lasting_copy(const std::string& name) {
  static auto& names = *new std::set<std::string>;
  return names.insert(name).first->c_str();
}

Violation violation_from(const simt::KernelViolation& found, const simt::Kernel& kernel,
                         const simt::Program& program) {
  Violation violation{found.rule, found.message};
  if (found.rule == Rule::kGpuFault)
    violation.fix = "look for a null pointer or an uninitialised variable";
  const auto file = kernel.files.find(found.location.file);
  if (file == kernel.files.end() || found.location.line == 0) return violation;
  violation.cause = {.file = lasting_copy(file->second),
                     .line = static_cast<int>(found.location.line)};
  const std::string text = program.annotations.source_line(file->second, found.location.line);
  if (!text.empty()) violation.state = {"source: " + text.substr(0, kMaxQuotedLength)};
  return violation;
}

}  // namespace

ProfiledLaunch run_and_profile(const fermi::Card& card, const simt::Program& program,
                               const simt::Grid& grid, const fermi::RunOptions& options) {
  fermi::TimedLaunch timed = fermi::run_launch(card, grid, options);
  fermi::Profile profile = fermi::profile_of(card, grid, program.annotations, timed.timing);
  ProfiledLaunch outcome{
      .execution = {Clock(card.clock).time_of(std::llround(timed.timing.cycles)), grid.kernel.name},
      .profile = std::move(profile.whole),
      .printed = std::move(timed.printed),
      .is_idempotent = timed.is_idempotent};
  for (const auto& [key, value] : profile.headlines) outcome.headlines.add_json(key, value);
  Kernel::Execution& execution = outcome.execution;
  execution.details = outcome.headlines;
  execution.has_failed = timed.has_halted;
  if (!timed.has_halted) execution.details.add_json("profile", outcome.profile);
  for (const simt::KernelViolation& found : timed.violations)
    execution.violations.push_back(violation_from(found, grid.kernel, program));
  return outcome;
}

Kernel::Execution ProgramKernel::start(const rc1000_gpu_command& command,
                                       std::span<std::uint8_t> memory) {
  const auto descriptor = object_at<rc1000_gpu_launch>(memory, command.device_address);
  const std::shared_ptr<const simt::Program> program = program_at(descriptor.module, memory);
  if (descriptor.kernel >= program->kernels.size())
    throw Error(RC1000_E_ARGUMENT, "its module has no kernel number {}", descriptor.kernel);
  const simt::Kernel& kernel = program->kernels[descriptor.kernel];
  const simt::Launch launch = launch_from(descriptor, command.device_address, kernel, memory);

  ProfiledLaunch outcome;
  if (last_ && last_->kernel == &kernel && last_->launch == launch) {
    outcome = last_->outcome;
  } else {
    last_.reset();
    const simt::AddressSpace space(kernel, launch, memory);
    outcome = run_and_profile(params_.card, *program, {kernel, launch, space, limits()},
                              {params_.threads, [this] { recorder_.tick(); }});
    if (outcome.is_idempotent) {
      last_ = {program, &kernel, launch, outcome};
      last_->outcome.execution.details = outcome.headlines;
    }
  }
  for (const auto& [range, text] :
       {std::pair(descriptor.printed, &outcome.printed), {descriptor.profile, &outcome.profile}}) {
    write_text(part_of(memory, range), *text);
    note_change({range.device_address, range.bytes});
  }
  Range& largest = outcome.execution.data.emplace(Range{});
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    const simt::Launch::Argument& argument = launch.arguments[i];
    if (kernel.parameters[i].points_to == simt::Space::kGlobal && argument.bytes > largest.bytes)
      largest = {argument.address, argument.bytes};
  }
  return std::move(outcome.execution);
}

void ProgramKernel::note_change(const Range& range) {
  const auto overlaps = [&range](const simt::Launch::Argument& argument,
                                 const simt::Parameter& parameter) {
    return parameter.points_to && parameter.points_to != simt::Space::kShared &&
           argument.address < range.address + range.bytes &&
           range.address < argument.address + argument.bytes;
  };
  for (std::size_t i = 0; last_ && i < last_->launch.arguments.size(); ++i) {
    if (overlaps(last_->launch.arguments[i], last_->kernel->parameters[i])) last_.reset();
  }
}

std::shared_ptr<const simt::Program> ProgramKernel::program_at(const rc1000_gpu_range& module,
                                                               std::span<std::uint8_t> memory) {
  if (module.bytes > kMaxModuleBytes)
    throw Error(RC1000_E_ARGUMENT, "a module has at most {} bytes", kMaxModuleBytes);
  const std::string_view text(reinterpret_cast<const char*>(part_of(memory, module).data()),
                              module.bytes);
  if (programs_.size() > kMaxCachedPrograms) programs_.clear();
  std::shared_ptr<const simt::Program>& program = programs_[module.device_address];
  if (!program || program->ptx != text)
    program = std::make_shared<simt::Program>(std::string(text));
  return program;
}

simt::Limits ProgramKernel::limits() const {
  simt::Limits limits{.instructions = params_.instruction_limit,
                      .detects_races = recorder_.checks(Rule::kKernelRace)};
  for (const Rule rule :
       {Rule::kKernelOutOfBounds, Rule::kKernelDivergentBarrier, Rule::kKernelRace}) {
    if (recorder_.tolerates(rule)) limits.tolerated.push_back(rule);
  }
  return limits;
}

}  // namespace rc1000::gpu
