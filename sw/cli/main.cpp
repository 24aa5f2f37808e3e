// The program `rc1000`. Whatever goes wrong ends here, as one line and an exit status.
#include <exception>
#include <string>

#include "platform/error.h"
#include "sw/cli/command_line.h"
#include "sw/cli/console.h"
#include "sw/cli/interrupt.h"
#include "sw/fastaes/device.h"
#include "traces/error.h"

namespace {

using namespace rc1000;
using cli::Exit;
using cli::exit_for;

int fail(const char* message, Exit exit) {
  cli::print_message(std::string("error: ") + message);
  return static_cast<int>(exit);
}

}  // namespace

int main(int argc, char** argv) {
  cli::install_signal_handlers();
  try {
    return static_cast<int>(cli::run_command_line(argc, argv));
  } catch (const cli::Failure& failure) {
    return fail(failure.what(), failure.exit());
  } catch (const platform::Error& error) {
    return fail(error.what(), exit_for(error.status()));
  } catch (const fastaes::Error& error) {
    return fail(error.what(), exit_for(error.status()));
  } catch (const traces::Error& error) {
    return fail(error.what(), Exit::kBadInput);
  } catch (const std::bad_alloc&) {
    return fail("there is not enough memory", Exit::kRunFailed);
  } catch (const std::exception& error) {
    return fail(error.what(), Exit::kRunFailed);
  }
}
