// Loads a shared library that the user has named, such as a design or a device.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "base/error.h"

namespace rc1000 {

// The library is trusted native code. It stays loaded while any copy of this object exists.
class SharedLibrary {
 public:
  enum class Unloading { kAllowed, kNever };

  // `role` starts each message, as in "the design file". `hint` says how to build such a file.
  SharedLibrary(const std::filesystem::path& file, std::string_view role, std::string_view hint,
                Unloading unloading = Unloading::kAllowed);

  // Loads a separate copy, with its own static variables. `contents` are those of this file.
  SharedLibrary load_again(std::string_view contents) const;

  // Null if the library has no such function.
  template <typename Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(symbol(name));
  }

  // `reason` continues "the design file NAME ...".
  Error error(std::string_view reason) const { return bad_input("{} {}", title_, reason); }

 private:
  void* symbol(const char* name) const;

  std::string title_;
  std::shared_ptr<void> handle_;
};

}  // namespace rc1000
