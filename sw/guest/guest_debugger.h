// Writes the gdb script that attaches to a guest and loads its symbols, and answers the script's
// command rc1000-dump.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/descriptor.h"
#include "base/observer.h"
#include "base/output.h"
#include "sw/guest/guest_request.h"

namespace rc1000::guest {

// Puts `escape` before each of the `special` characters.
std::string escaped(const std::string& text, std::string_view special, char escape);

class GuestDebugger {
 public:
  // Throws Error.
  GuestDebugger(const std::filesystem::path& script, const char* label, Observer& observer);

  void add_section(const std::filesystem::path& module, const std::string& name,
                   std::uint64_t address);
  // Writes the script, and says how to use it. `attach` are gdb's commands to connect. Throws
  // Error.
  void invite(const std::filesystem::path& kernel_symbols, const std::string& attach);
  // Answers a request for a dump, if there is one.
  void serve(const std::function<std::vector<std::string>()>& dump) const;

 private:
  struct Pipe {
    Pipe();
    Descriptor reader;
    Descriptor writer;
  };

  std::filesystem::path path_;
  Observer& observer_;
  Output script_;
  std::map<std::filesystem::path, std::string> sections_;  // as options of add-symbol-file
  Pipe requests_;
  Pipe replies_;
  Descriptor dump_;
};

}  // namespace rc1000::guest
