// The guest's root file system: the user's initramfs, followed by a generated archive that Linux
// unpacks on top of it. That archive contains init.sh, the script that it runs, the kernel modules
// and the user's files.
#pragma once

#include "base/descriptor.h"
#include "sw/guest/modules.h"

namespace rc1000::guest {

inline constexpr const char* kGuestInit = "/rc1000/init";

// Returns an in-memory file with both archives. Throws Error.
Descriptor make_initramfs(const GuestRequest& request, const std::vector<Module>& modules);

}  // namespace rc1000::guest
