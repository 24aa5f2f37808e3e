// Runs a Linux guest, with the simulated devices on its PCI bus.
#pragma once

#include "base/observer.h"
#include "sw/guest/guest_request.h"

namespace rc1000::guest {

struct GuestResult {
  bool has_failed = false;  // the guest failed, or the checker reported an error
  bool has_fetched_all = false;
  int exit_status = 0;  // of the guest's command or shell; 0 after a timeout
};

// Throws Error if the guest cannot be started. Later failures go to the observer.
GuestResult run_guest(const GuestRequest& request, Observer& observer);

}  // namespace rc1000::guest
