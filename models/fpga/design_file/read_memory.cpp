#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <memory>
#include <sstream>

#include "models/fpga/design_file/model_hooks.h"
#include "models/fpga/design_file/source_facts.h"

#undef VL_READMEM_N

namespace rc1000::design_file {
namespace {

std::string memory_file_text(const std::string& name) {
  if (const std::ifstream file(name, std::ios::binary); file) {
    std::ostringstream text;
    text << file.rdbuf();
    return text.str();
  }
  const int error = errno;
  const auto& files = source_facts.memory_files;
  const auto built_in = std::ranges::find(files, name, &SourceFacts::File::name);
  if (error == ENOENT && built_in != files.end()) return std::string(built_in->contents);
  throw RtlStop("$readmem cannot read " + name + ": " + std::strerror(error) +
                ". Put it in the working directory, or beside the sources and build again");
}

}  // namespace

// Verilator drops the last word unless white space follows it, and rejects a byte-order mark. So it
// reads a corrected copy.
void read_memory(bool hex, int bits, QData depth, int array_lsb, const std::string& name,
                 void* memory, QData start, QData end) {
  constexpr std::string_view kByteOrderMark = "\ufeff";
  std::string text = memory_file_text(name) + "\n";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> copy(
      fdopen(memfd_create("readmem", MFD_CLOEXEC), "w"), std::fclose);
  if (!copy || std::fwrite(text.data(), 1, text.size(), copy.get()) != text.size() ||
      std::fflush(copy.get()) != 0) {
    throw RtlStop("$readmem cannot make a copy of " + name + ": " + std::strerror(errno));
  }
  const std::string path = "/proc/self/fd/" + std::to_string(fileno(copy.get()));
  if (RtlContext::current != nullptr) RtlContext::current->memory_file = {path, name};
  VL_READMEM_N(hex, bits, depth, array_lsb, path, memory, start, end);
}

}  // namespace rc1000::design_file
