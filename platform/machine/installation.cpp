#include "platform/machine/installation.h"

#include <dlfcn.h>
#include <link.h>

namespace rc1000::platform {

// The build tree and an installed copy have the same layout, so either can be moved.
std::filesystem::path library_folder() {
  Dl_info info{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&library_folder), &info, reinterpret_cast<void**>(&object),
          RTLD_DL_LINKMAP);
  const bool in_library = object != nullptr && object->l_name[0] != '\0';
  std::error_code ignored;
  const std::filesystem::path here =
      std::filesystem::canonical(in_library ? object->l_name : "/proc/self/exe", ignored)
          .parent_path();
  return in_library ? here : (here / RC1000_BIN_TO_LIB).lexically_normal();
}

}  // namespace rc1000::platform
