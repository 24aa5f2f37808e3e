// The SystemC library refers to sc_main, so it must exist even in a program with its own main().
#include <cstdio>

extern "C" __attribute__((weak, visibility("default"))) int sc_main(int /*argc*/, char** /*argv*/) {
  std::fputs("rc1000: the program has neither a main() nor a visible sc_main()\n", stderr);
  return 1;
}
