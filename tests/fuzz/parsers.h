// The parsers that this project has written, each behind a function that takes any bytes.
//
// One returns whether the input was accepted. It lets the parser's own error pass, and throws for
// any other exception, or if an accepted input lacks a property that all should have.
#pragma once

#include <functional>
#include <map>
#include <string>

namespace rc1000::test {

// By the names of their folders in corpus/.
const std::map<std::string, std::function<bool(const std::string&)>>& parsers();

}  // namespace rc1000::test
