// The kernels of a module of PTX.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/gpu/ptx/annotations.h"
#include "models/gpu/simt/kernel.h"

namespace rc1000::simt {

struct Program {
  // Throws Error, which names the construct and its source line, if a kernel is not supported.
  explicit Program(std::string text);

  // Returns the index of the kernel, or the number of kernels if there is none.
  std::size_t find(std::string_view name) const;

  std::string ptx;
  ptx::Annotations annotations;
  std::vector<Kernel> kernels;  // in the order of the text
};

}  // namespace rc1000::simt
