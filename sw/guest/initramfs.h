// The guest's root file system: the user's initramfs, and after it an archive of our own, which
// Linux unpacks on top. That has the first process, the script that it runs, the modules and the
// files.
#pragma once

#include "base/descriptor.h"
#include "sw/guest/guest_request.h"

namespace rc1000::guest {

inline constexpr const char* kGuestInit = "/rc1000/init";

// The whole of it, in memory. Throws Error.
Descriptor make_initramfs(const GuestRequest& request);

}  // namespace rc1000::guest
