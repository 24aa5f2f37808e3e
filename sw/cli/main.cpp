// The program `rc1000`.
#include <cstring>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/signals.h"
#include "sw/cli/command_line.h"

namespace {

// Erases passwords and cipher keys from argv, which other users can read in the process list.
void erase_secrets(const std::vector<std::string>& words, char** argv) {
  for (std::size_t i = 1; i < words.size(); ++i) {
    for (const std::string option : {"--pass", "--key"}) {
      const bool is_joined = words[i].starts_with(option + "=");
      if (!is_joined && words[i - 1] != option) continue;
      const std::size_t kept = is_joined ? option.size() + 1 : 0;
      std::memset(argv[i] + kept, 0, words[i].size() - kept);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  using namespace rc1000::cli;
  const std::vector<std::string> words(argv, argv + argc);
  erase_secrets(words, argv);
  std::vector<const char*> arguments;
  arguments.reserve(words.size());
  for (const std::string& word : words) arguments.push_back(word.c_str());

  rc1000::reserve_standard_streams();
  rc1000::install_signal_handlers();
  return exit_status_of([&] { return run_command_line(argc, arguments.data()); });
}
