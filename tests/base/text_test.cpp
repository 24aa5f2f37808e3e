// Path patterns, lists and quoting.

#include <gmock/gmock.h>

#include "base/paths.h"
#include "base/quoting.h"

namespace rc1000::traces {
namespace {

TEST(Paths, PatternMatchesConsecutiveWholeParts) {
  constexpr const char* kPath = "node0.board.fpga.g_lane[2].u_core";
  for (const char* pattern : {"board", "FPGA", "board.fpga", "g_lane[2]", "g_lane*.u_core", "*"}) {
    EXPECT_TRUE(path_matches(pattern, kPath)) << pattern;
  }
  for (const char* pattern : {"boa", "node0.fpga", "g_lane2", "g_lane[12]", "u_core.x", "."}) {
    EXPECT_FALSE(path_matches(pattern, kPath)) << pattern;
  }
}

TEST(Paths, ListSplitsAtCommasAndWhiteSpace) {
  EXPECT_THAT(items_of(" pci,\u00a0lane2\tgpu,"), testing::ElementsAre("pci", "lane2", "gpu"));
}

TEST(Quoting, CsvFieldEscapesFormulasAndSeparators) {
  EXPECT_EQ(csv_field("plain text"), "plain text");
  EXPECT_EQ(csv_field("a,\"b\"\n"), "\"a,\"\"b\"\"\n\"");
  for (const std::string formula : {"=1+1", "+1", "-1", "@SUM(A1)", "\t=1"}) {
    EXPECT_EQ(csv_field(formula), "'" + formula);
  }
}

TEST(Quoting, ShellWordIsQuotedOnlyWhenNecessary) {
  EXPECT_EQ(shell_word("fpga.design=./my/aes.so"), "fpga.design=./my/aes.so");
  EXPECT_EQ(shell_word(""), "''");
  EXPECT_EQ(shell_word("it's $(x)"), "'it'\\''s $(x)'");
}

}  // namespace
}  // namespace rc1000::traces
