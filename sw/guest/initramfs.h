// The guest's root file system: the user's initramfs, and after it an archive of our own, which
// Linux unpacks on top. That has the first process, its plan, the modules and the files.
#pragma once

#include "sw/cli/descriptor.h"
#include "sw/cli/qemu/guest_request.h"

namespace rc1000::cli {

inline constexpr const char* kGuestInit = "/rc1000/init";

// The whole of it, in memory. Throws Failure.
Descriptor make_initramfs(const GuestRequest& request);

}  // namespace rc1000::cli
