// libFuzzer's entry. RC1000_PARSER names the parser.
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/parsers.h"

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const char* name = std::getenv("RC1000_PARSER");
  static const auto& parse = rc1000::test::parsers().at(name != nullptr ? name : "settings");
  parse({data, data + size});
  return 0;
}
