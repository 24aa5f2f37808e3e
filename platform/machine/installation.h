// Locates the files that are installed with this program or library.
#pragma once

#include <filesystem>

namespace rc1000::platform {

// The folder of the libraries, in the build tree or the installed copy that this code is part of.
std::filesystem::path library_folder();

}  // namespace rc1000::platform
