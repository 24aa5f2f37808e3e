// The state of the devices in words, from what a debugger can read. Nothing here has a side effect.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/tlm/register_file.h"
#include "platform/machine/node.h"

namespace rc1000::platform {

// A block of registers: in a BAR, or with no BAR in configuration space.
struct RegisterBlock {
  const char* title;
  pci::Function& function;
  std::optional<unsigned> bar;
  std::span<const Register> registers;
};

std::vector<RegisterBlock> register_blocks(Node& node);

// The register there, or null.
const Register* register_at(Node& node, const pci::Function& function, unsigned bar,
                            std::uint64_t offset);

// A line for each party that a wait may depend on. A GPU that no driver has enabled is left out.
std::vector<std::string> state_of_devices(Node& node);

}  // namespace rc1000::platform
