// The kernel of RC1000_GPU_LAUNCH, which executes a user's PTX from device memory. One execution
// gives both the output and the time, so the output is in memory from the start of the launch.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "models/gpu/fermi/timed_launch.h"
#include "models/gpu/kernel.h"
#include "models/gpu/simt/program.h"
#include "traces/recorder/recorder.h"

namespace rc1000::gpu {

// The outcome of a launch, with the profile as its trace record shows it.
struct ProfiledLaunch {
  Kernel::Execution execution;
  Details headlines;
  std::string profile;
  std::string printed;
  bool is_idempotent = false;
};

ProfiledLaunch run_and_profile(const fermi::Card& card, const simt::Program& program,
                               const simt::Grid& grid, const fermi::RunOptions& options);

class ProgramKernel final : public Kernel {
 public:
  struct Params {
    fermi::Card card;
    std::uint64_t instruction_limit = 0;
    std::size_t threads = 1;  // of the computer that runs the simulator; they do not affect results
  };

  ProgramKernel(const Params& params, const Recorder& recorder)
      : params_(params), recorder_(recorder) {}

  const char* command_name() const override { return "LAUNCH"; }
  std::vector<Range> validate(const rc1000_gpu_command& command) const override {
    return {{command.device_address, sizeof(rc1000_gpu_launch)}};
  }
  Execution start(const rc1000_gpu_command& command, std::span<std::uint8_t> memory) override;
  void note_change(const Range& range) override;

 private:
  // A launch that need not be executed again, since it would write the same bytes in the same time.
  struct Repeatable {
    std::shared_ptr<const simt::Program> program;
    const simt::Kernel* kernel;
    simt::Launch launch;
    ProfiledLaunch outcome;
  };

  std::shared_ptr<const simt::Program> program_at(const rc1000_gpu_range& module,
                                                  std::span<std::uint8_t> memory);
  simt::Limits limits() const;

  Params params_;
  const Recorder& recorder_;
  std::map<std::uint64_t, std::shared_ptr<const simt::Program>> programs_;  // by address
  std::optional<Repeatable> last_;
};

}  // namespace rc1000::gpu
