// Places a kernel's parameters and variables in memory, as the decoder meets them.
#pragma once

#include <map>
#include <string>
#include <tuple>

#include "models/gpu/simt/kernel.h"

namespace rc1000::simt {

// Every member throws Error if a memory's capacity is exceeded.
class Symbols {
 public:
  // Also fills in the kernel's parameters.
  Symbols(const ptx::Module& module, const ptx::Function& entry, Kernel& kernel);

  Address of_parameter(std::size_t index) const;
  // `owner` is the function that declares the variable, or null for the module.
  Address of(const ptx::Variable& variable, const ptx::Function* owner);

 private:
  std::uint32_t reserve(Space space, const ptx::Variable& variable);

  const ptx::Module& module_;
  Kernel& kernel_;
  std::uint32_t constant_bytes_ = 0;
  // Variables with the same name and size, in different scopes of a function, share storage.
  std::map<std::tuple<const ptx::Function*, unsigned, std::string, std::uint32_t>, Address> placed_;
};

// The name that the OpenCL source gives to a function or a variable.
std::string source_name(const std::string& symbol);

}  // namespace rc1000::simt
