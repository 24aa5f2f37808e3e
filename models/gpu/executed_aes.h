// The duration of the AES kernel with gpu.timing = executed.
//
// It times a sample of aes_ctr.cl's work-groups, with fixed round keys and counters. So the time
// does not depend on the user's key or data.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "models/gpu/fermi/card.h"
#include "models/gpu/kernel.h"
#include "models/gpu/simt/program.h"

namespace rc1000::gpu {

const char* aes_ctr_source();

class ExecutedAes {
 public:
  // Takes a file's name, its OpenCL C, and one option.
  using Compiler =
      std::function<std::shared_ptr<simt::Program>(const char*, const char*, const std::string&)>;

  // `variant` is a value of the setting gpu.kernel.
  ExecutedAes(const fermi::Card& card, const std::string& variant, std::uint32_t group_size,
              Compiler compiler)
      : card_(card),
        name_("aes_ctr_" + variant),
        group_size_(group_size),
        compiler_(std::move(compiler)) {}

  // Both throw Error if the kernel cannot be compiled.
  void prepare();
  Kernel::Execution time(std::uint32_t blocks, std::uint32_t rounds);

 private:
  fermi::Card card_;
  std::string name_;
  std::uint32_t group_size_;
  Compiler compiler_;
  std::shared_ptr<simt::Program> program_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Kernel::Execution> timed_;
};

}  // namespace rc1000::gpu
