// Inside a design file: how $fatal, $finish and failed assertions reach the ABI's error() call.
#pragma once

#include <stdexcept>

namespace rc1000::design_file {

// Thrown out of the model's eval(), where Verilator would print and abort.
struct RtlStop : std::runtime_error {
  using runtime_error::runtime_error;
};

}  // namespace rc1000::design_file
