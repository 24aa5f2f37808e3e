// Describes a launch: its counters, the resource that limits it, and its most costly source lines.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "models/gpu/fermi/timed_launch.h"

namespace rc1000::fermi {

// Every value is JSON text. docs/trace-format.md lists the members.
struct Profile {
  std::vector<std::pair<std::string, std::string>> headlines;
  std::string whole;
};

Profile profile_of(const Card& card, const simt::Grid& grid, const ptx::Annotations& annotations,
                   const LaunchTiming& timing);

}  // namespace rc1000::fermi
