// Loading a design from its file.
#include "tests/models/fpga/socket.h"
#include "tests/support/folder.h"

namespace rc1000::test {
namespace {

using testing::HasSubstr;

TEST(DesignFile, OneThatIsBuiltAgainWhileTheOldOneRunsIsLoadedAfresh) {
  const Folder folder;
  const std::string file = folder / "mine.so";
  std::vector<fpga::Design> designs;
  for (const char* name : {"faulty", "bursty", "faulty"}) {
    std::filesystem::remove(file);
    std::filesystem::copy_file(test_design(name), file);
    EXPECT_STREQ(designs.emplace_back(fpga::load_design(file))->name, name);
  }
}

TEST(DesignFile, WhatIsNotADesignIsRefusedWithTheReason) {
  const auto refusal = [](const std::string& file) -> std::string {
    try {
      fpga::load_design(file);
    } catch (const Error& refused) {
      return refused.what();
    }
    return "loaded";
  };
  EXPECT_THAT(refusal("no/such.so"), HasSubstr("no/such.so does not exist"));
  EXPECT_THAT(refusal(RC1000_SOURCE_DIR "/rtl"), HasSubstr("is not a regular file"));
  EXPECT_THAT(refusal(RC1000_SOURCE_DIR "/rtl/aes/aes_core.sv"), HasSubstr("design build"));
  EXPECT_THAT(refusal(RC1000_SOURCE_DIR "/LICENSE"), HasSubstr("cannot be loaded"));
  EXPECT_THAT(refusal(test_design("no_entry")), HasSubstr("is a library, but not a design"));
  EXPECT_THAT(refusal(test_design("other_abi")), HasSubstr("version 2 of the design ABI"));
}

}  // namespace
}  // namespace rc1000::test
