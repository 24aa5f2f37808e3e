// A user's OpenCL kernel that turns an input into an output of the same size, and its run on the
// GPU.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/observer.h"
#include "models/gpu/simt/program.h"
#include "platform/settings/settings.h"
#include "sw/compute/gpu.h"
#include "sw/fastaes/job.h"

namespace rc1000::jobs {

inline constexpr std::uint32_t kDefaultItemBytes = 16;

struct UserKernel {
  // Compiles the file, and checks its kernel's signature. The observer gets the compiler's
  // messages. Throws Error.
  static UserKernel load(const std::string& file, std::uint32_t item_bytes,
                         std::optional<std::uint32_t> group_size, Observer& observer);

  const simt::Kernel& code() const { return program->kernels.front(); }
  // The most bytes for which the input and the output both fit on the GPU.
  std::uint64_t largest_job(const platform::Settings& settings) const;

  std::shared_ptr<const simt::Program> program;
  std::uint32_t item_bytes = kDefaultItemBytes;
  std::optional<std::uint32_t> group_size;  // gpu.work_group if there is none
};

// Every member throws Error.
class KernelRun {
 public:
  // Loads the program, which is not part of the job's time.
  KernelRun(rc1000_node* node, const UserKernel& kernel,
            std::function<void(std::string_view)> print);

  void run(std::span<const std::uint8_t> input);

  fastaes::Result result{.cipher = RC1000_CIPHER_NONE,
                         .verification = fastaes::Verification::kNoCipher};
  std::vector<std::uint8_t> output;
  std::string profile;  // as JSON; empty if the input was

 private:
  rc1000_node* node_;
  const UserKernel& kernel_;
  compute::Gpu gpu_;
  compute::Allocation module_;
};

}  // namespace rc1000::jobs
