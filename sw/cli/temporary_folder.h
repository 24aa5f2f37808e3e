// Where the program keeps what it needs only while it runs.
#pragma once

#include <cstdlib>
#include <string>

namespace rc1000::cli {

// Unlike std::filesystem's, this gives a folder that does not exist too, for an error to name.
inline std::string temporary_folder() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

}  // namespace rc1000::cli
