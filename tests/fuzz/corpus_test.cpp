// Replays the fuzzer's corpus: its seeds, and every input with which it has found a bug.
#include <gtest/gtest.h>

#include <filesystem>

#include "base/files.h"
#include "tests/fuzz/parsers.h"

namespace rc1000::test {
namespace {

TEST(Corpus, ParsersRejectOnlyFilesNamedBad) {
  const std::filesystem::path corpus = RC1000_SOURCE_DIR "/tests/fuzz/corpus";
  for (const auto& [name, parse] : parsers()) {
    EXPECT_FALSE(is_empty(corpus / name)) << name;
    for (const auto& file : std::filesystem::directory_iterator(corpus / name)) {
      SCOPED_TRACE(file.path());
      const bool is_bad = file.path().filename().string().starts_with("bad-");
      EXPECT_EQ(parse(read_file(file)), !is_bad);
    }
  }
}

}  // namespace
}  // namespace rc1000::test
