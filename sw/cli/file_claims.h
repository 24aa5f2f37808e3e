// Keeps a command from writing over a file that it also reads, or writes for another purpose.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace rc1000::cli {

class FileClaims {
 public:
  // Several options may read the same file.
  void read(const char* option, const std::optional<std::string>& path);
  void read(const char* option, const std::vector<std::string>& paths);

  // Throws bad_input() if an earlier call has named the file. So an output that may replace an
  // input is claimed first.
  void claim(const char* option, const std::optional<std::string>& path);

  // --out, which may be --in.
  void claim_output(const std::optional<std::string>& out,
                    const std::optional<std::string>& in = {});

 private:
  std::vector<std::pair<const char*, std::string>> files_;
};

}  // namespace rc1000::cli
