#include "sw/cli/files.h"

#include <sys/mman.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

#include "sw/cli/failure.h"

namespace rc1000::cli {

std::string contents_of(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

std::string temporary_folder() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

Descriptor memory_file() {
  Descriptor file(memfd_create("rc1000", MFD_CLOEXEC));
  if (!file)
    throw Failure(Exit::kRunFailed, "no file can be made in memory: {}", std::strerror(errno));
  return file;
}

}  // namespace rc1000::cli
