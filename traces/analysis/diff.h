// How two runs differ. What only chooses how a run is recorded is no difference.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "traces/store/trace.h"

namespace rc1000::traces {

// A setting, or an option such as --size. A side that does not have it is empty.
struct InputChange {
  std::string name;
  std::string a;
  std::string b;
};

std::vector<InputChange> changed_inputs(const Trace& a, const Trace& b);

// The first moment at which something began or ended in one run and not likewise in the other.
struct Divergence {
  Picoseconds time = 0;
  std::optional<Transaction> a;  // nothing if that run has no more
  std::optional<Transaction> b;
};

std::optional<Divergence> first_divergence(const Trace& a, const Trace& b);

}  // namespace rc1000::traces
