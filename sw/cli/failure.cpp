#include "sw/cli/failure.h"

#include <exception>
#include <string>

#include "platform/error.h"
#include "sw/cli/console.h"
#include "sw/fastaes/device.h"
#include "traces/error.h"

namespace rc1000::cli {

int exit_status_of(const std::function<Exit()>& command) {
  const auto fail = [](const char* message, Exit exit) {
    print_message(std::string("error: ") + message);
    return static_cast<int>(exit);
  };
  try {
    return static_cast<int>(command());
  } catch (const Failure& failure) {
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

}  // namespace rc1000::cli
