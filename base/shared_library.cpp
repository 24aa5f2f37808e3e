#include "base/shared_library.h"

#include <dlfcn.h>
#include <elf.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <map>
#include <vector>

namespace rc1000 {
namespace {

// dlopen() caches libraries by path, and would return the old code for a rebuilt file. So each new
// version of a file is opened by a different but equivalent path: dir/./file, dir/././file.
std::string versioned_path(const std::filesystem::path& file) {
  static std::map<std::filesystem::path, std::vector<ino_t>> seen;
  const std::filesystem::path path = std::filesystem::canonical(file);
  struct stat status{};
  stat(path.c_str(), &status);
  std::vector<ino_t>& versions = seen[path];
  if (versions.empty() || versions.back() != status.st_ino) versions.push_back(status.st_ino);
  std::filesystem::path versioned = path.parent_path();
  for (std::size_t version = 1; version < versions.size(); ++version) versioned /= ".";
  return versioned / path.filename();
}

// dlopen() maps a file without checking its length, and the process crashes on the missing pages.
// The section headers are at the end of an ELF file, so they give its expected length.
bool is_truncated(const std::filesystem::path& file) {
  Elf64_Ehdr header{};
  std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(&header), sizeof header);
  return std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
         header.e_ident[EI_CLASS] == ELFCLASS64 &&
         header.e_shoff + std::uint64_t{header.e_shnum} * header.e_shentsize >
             std::filesystem::file_size(file);
}

}  // namespace

SharedLibrary::SharedLibrary(const std::filesystem::path& file, std::string_view role,
                             std::string_view hint, Unloading unloading)
    : title_(fmt::format("{} {}", role, file.string())) {
  std::error_code ignored;
  if (!std::filesystem::exists(file, ignored)) throw error("does not exist");
  if (!std::filesystem::is_regular_file(file, ignored)) throw error("is not a regular file");
  if (is_truncated(file)) throw error("is truncated; copy or build it again");

  void* handle =
      dlopen(versioned_path(file).c_str(),
             RTLD_NOW | RTLD_LOCAL | (unloading == Unloading::kNever ? RTLD_NODELETE : 0));
  if (handle == nullptr) throw error(fmt::format("cannot be loaded ({}); {}", dlerror(), hint));
  handle_.reset(handle, dlclose);
}

SharedLibrary SharedLibrary::load_again(std::string_view contents) const {
  const int file = memfd_create("library", MFD_CLOEXEC);
  const std::string path = fmt::format("/proc/self/fd/{}", file);
  std::ofstream(path, std::ios::binary) << contents;
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    close(file);
    throw error(fmt::format("cannot be loaded a second time ({})", dlerror()));
  }
  SharedLibrary copy = *this;
  // If the library cannot be unloaded, its descriptor stays open so that its path is not reused.
  copy.handle_.reset(handle, [file, path](void* loaded) {
    dlclose(loaded);
    if (dlopen(path.c_str(), RTLD_NOW | RTLD_NOLOAD) == nullptr) close(file);
  });
  return copy;
}

void* SharedLibrary::symbol(const char* name) const {
  return dlsym(handle_.get(), name);
}

}  // namespace rc1000
