// The program `rc1000`.
#include "sw/cli/command_line.h"
#include "sw/cli/interrupt.h"

int main(int argc, char** argv) {
  using namespace rc1000::cli;
  install_signal_handlers();
  return exit_status_of([&] { return run_command_line(argc, argv); });
}
