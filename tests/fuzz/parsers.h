// The parsers that this project has written, each behind a function that takes any bytes.
//
// Each function returns whether the input was accepted. The parser's own error means rejection. The
// function throws on any other exception, or if an accepted input violates an invariant.
#pragma once

#include <functional>
#include <map>
#include <string>

namespace rc1000::test {

// Returns the functions, indexed by the names of their folders in corpus/.
const std::map<std::string, std::function<bool(const std::string&)>>& parsers();

}  // namespace rc1000::test
