#include "sw/cli/exit_status.h"

#include "base/signals.h"
#include "sw/cli/console.h"
#include "sw/fastaes/job.h"

namespace rc1000::cli {

int exit_status_of(const std::function<Exit()>& command) {
  Exit exit = Exit::kRunFailed;
  try {
    exit = command();
  } catch (const std::bad_alloc&) {
    print_message(std::string("error: ") + fastaes::kOutOfMemory);
  } catch (const std::exception& error) {
    if (is_closed_pipe(error)) die_of_sigpipe();
    print_message(std::string("error: ") + error.what());
    if (is_bad_input(error)) exit = Exit::kBadInput;
  }
  return static_cast<int>(exit);
}

}  // namespace rc1000::cli
