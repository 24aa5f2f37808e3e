// Lists the shipped datapaths (designs that contain only a cipher core), for parameterised tests.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "platform/machine/design_catalog.h"

namespace rc1000::test {

inline std::vector<std::string> shipped_datapaths() {
  std::vector<std::string> names = platform::shipped_designs();
  std::erase_if(names, [](const std::string& name) {
    return platform::open_design(name)->kind != RC1000_DESIGN_DATAPATH;
  });
  return names;
}

inline std::string named_after_design(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

inline std::vector<std::string> finalists() {
  return {"mars", "rc6", "rijndael", "serpent", "twofish"};
}

// Only AES designs support the fast fidelity.
inline bool is_aes(const std::string& design) {
  return platform::open_design(design)->cipher == RC1000_CIPHER_AES;
}

// A naive design takes thousands of cycles for a block.
inline bool is_naive(const std::string& design) {
  return design.ends_with("-naive");
}

}  // namespace rc1000::test
