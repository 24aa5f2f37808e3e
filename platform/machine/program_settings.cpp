#include "platform/machine/program_settings.h"

#include <fcntl.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/descriptor.h"
#include "base/error.h"
#include "base/quoting.h"
#include "platform/recording/recording_request.h"

namespace rc1000::platform {

Settings program_settings(const char* assignments) {
  Settings settings;
  if (assignments != nullptr) settings.assign_all(assignments);
  const char* file = std::getenv("RC1000_CONFIG");
  if (file != nullptr && *file != '\0') settings.load(file);
  for (const std::string& warning : settings.warnings())
    std::fprintf(stderr, "rc1000: warning: %s\n", printable(warning).c_str());
  try {
    if (const char* more = std::getenv("RC1000_SET")) settings.assign_all(more);
  } catch (const Error& error) {
    throw Error(error.status(), "RC1000_SET: {}", error.what());
  }
  return settings;
}

Diagnostics::Listener program_listener(const Settings& settings) {
  return [replay = replay_command(settings)](const Diagnostic& diagnostic) mutable {
    print_diagnostic(diagnostic);
    if (const char* file = std::getenv(kErrorFileVariable); file != nullptr && is_error(diagnostic))
      Descriptor(open(file, O_WRONLY | O_APPEND | O_CLOEXEC)).write(diagnostic.rule + "\n");
    if (replay.empty()) return;
    const std::string line = "rc1000: to replay this run: " + printable(std::exchange(replay, {}));
    std::fprintf(stderr, "%s\n", line.c_str());
  };
}

}  // namespace rc1000::platform
