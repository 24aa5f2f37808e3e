// The SystemC library refers to sc_main, so it must exist even in a program with its own main().
extern "C" __attribute__((weak, visibility("default"))) int sc_main(int /*argc*/, char** /*argv*/) {
  return 1;
}
