// How two runs differ. Settings that only control recording are ignored.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "traces/store/trace.h"

namespace rc1000::traces {

// A setting, or an option such as --size, with its values in the runs `a` and `b`. A value is empty
// if that run does not have it.
struct InputChange {
  std::string name;
  std::string a;
  std::string b;
};

std::vector<InputChange> changed_inputs(const Trace& a, const Trace& b);

// The first moment at which a transaction starts or ends differently in the two runs.
struct Divergence {
  Picoseconds time = 0;
  std::optional<Transaction> a;  // nullopt if that run has no more transactions
  std::optional<Transaction> b;
};

std::optional<Divergence> first_divergence(const Trace& a, const Trace& b,
                                           bool compares_data = false);

// Whether two calls have checksums of the data that DMA has moved so far, and these differ.
bool differ_in_data(const Transaction& a, const Transaction& b);

}  // namespace rc1000::traces
