// The kernel modules that a guest loads: prebuilt files, and those that are built from folders.
#pragma once

#include <filesystem>
#include <vector>

#include "base/observer.h"
#include "sw/guest/guest_request.h"

namespace rc1000::guest {

struct Module {
  std::filesystem::path file;
  bool is_checked;  // it was built here, to call the checker module
};

// Returns them in the order of loading. Throws Error, after the compiler's messages.
std::vector<Module> prepare_modules(const GuestRequest& request, Observer& observer);

}  // namespace rc1000::guest
