#include "sw/cli/failure.h"

#include <csignal>
#include <exception>
#include <string>

#include "base/error.h"
#include "sw/cli/console.h"
#include "sw/fastaes/job.h"

namespace rc1000::cli {

Exit exit_for(const std::exception& error) {
  if (const auto* failure = dynamic_cast<const Failure*>(&error)) return failure->exit();
  if (const auto* own = dynamic_cast<const Error*>(&error)) return exit_for(own->status());
  if (const auto* own = dynamic_cast<const fastaes::Error*>(&error)) return exit_for(own->status());
  return Exit::kRunFailed;
}

int exit_status_of(const std::function<Exit()>& command) {
  Exit exit = Exit::kRunFailed;
  try {
    exit = command();
  } catch (const ClosedPipe&) {
    std::signal(SIGPIPE, SIG_DFL);
    std::raise(SIGPIPE);
  } catch (const std::bad_alloc&) {
    print_message(std::string("error: ") + fastaes::kOutOfMemory);
  } catch (const std::exception& error) {
    print_message(std::string("error: ") + error.what());
    exit = exit_for(error);
  }
  return static_cast<int>(exit);
}

}  // namespace rc1000::cli
