// Removal of duplicate diagnostics.

#include "base/diagnostics.h"

#include <gtest/gtest.h>

namespace rc1000::test {
namespace {

TEST(Diagnostics, RepeatedViolationIsReportedOnce) {
  int reported = 0;
  Diagnostics diagnostics([&reported](const Diagnostic&) { ++reported; });
  for (std::uint64_t call = 1; call < 5; ++call) {
    diagnostics.report({Severity::kError, "rule", std::to_string(call), 0, {call, "driver.c", 7}});
  }
  EXPECT_EQ(reported, 1);
  diagnostics.report({Severity::kError, "rule", "elsewhere", 0, {9, "driver.c", 8}});
  diagnostics.report({Severity::kError, "other", "same line", 0, {9, "driver.c", 8}});
  EXPECT_EQ(reported, 3);
  EXPECT_EQ(describe(diagnostics.all()[1]), "elsewhere [rule, driver.c:8]");
}

}  // namespace
}  // namespace rc1000::test
