// Finds the source line of an address in a kernel module, from the module's debug information.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.h"

struct Dwfl;
struct Dwfl_Module;

namespace rc1000::platform {

// An address as the kernel prints it: "probe+0x1c/0x90 [module]".
struct KernelSymbol {
  // Returns the first in the text that belongs to a module.
  static std::optional<KernelSymbol> find_in(std::string_view text);

  std::string function;
  std::uint64_t offset;
  std::uint64_t size;
  std::string module;
};

// The kernel's name for a module's file.
std::string module_name_of(const std::filesystem::path& file);

class SourceLines {
 public:
  explicit SourceLines(const std::vector<std::filesystem::path>& modules);

  // Sets only the file and the line, and skips the kernel's inline functions. The file is null if
  // the line is not known, and otherwise valid as long as this object.
  Cause line_of(const KernelSymbol& symbol, bool is_return_address = true);

 private:
  struct Module {
    std::filesystem::path file;
    std::unique_ptr<Dwfl, void (*)(Dwfl*)> session{nullptr, nullptr};  // opened at first use
    Dwfl_Module* contents = nullptr;
  };

  Dwfl_Module* open(const std::string& name);

  std::map<std::string, Module> modules_;
  std::set<std::string> files_;
};

}  // namespace rc1000::platform
