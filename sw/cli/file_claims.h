// Keeps a command from writing over a file that it also reads, or writes for another purpose.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace rc1000::cli {

class FileClaims {
 public:
  // Registers input files. Several options may read the same file.
  void read(const char* option, const std::optional<std::string>& path);
  void read(const char* option, const std::vector<std::string>& paths);

  // Registers a file for exclusive use. Throws bad_input() if an earlier call has registered the
  // same file. To let an output replace an input, call claim() for it before read().
  void claim(const char* option, const std::optional<std::string>& path);

  // Registers --out and --in, which may name the same file.
  void claim_output(const std::optional<std::string>& out,
                    const std::optional<std::string>& in = {});

 private:
  std::vector<std::pair<const char*, std::string>> files_;
};

}  // namespace rc1000::cli
