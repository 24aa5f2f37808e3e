// Tests of loading a design from its design file, a shared library with the Verilated RTL.
#include "tests/models/fpga/socket.h"
#include "tests/support/folder.h"

namespace rc1000::test {
namespace {

using testing::HasSubstr;

TEST(DesignFile, RebuiltFileLoadsWhileOldVersionIsInUse) {
  const Folder folder;
  const std::string file = folder / "mine.so";
  std::vector<fpga::Design> designs;
  for (const char* name : {"faulty", "bursty", "faulty"}) {
    std::filesystem::remove(file);
    std::filesystem::copy_file(test_design(name), file);
    EXPECT_STREQ(designs.emplace_back(fpga::load_design(file))->name, name);
  }
}

TEST(DesignFile, InvalidFileIsRejectedWithReason) {
  const auto load_error = [](const std::string& file) -> std::string {
    try {
      fpga::load_design(file);
    } catch (const Error& error) {
      return error.what();
    }
    return "loaded";
  };
  EXPECT_THAT(load_error("no/such.so"), HasSubstr("no/such.so does not exist"));
  EXPECT_THAT(load_error(RC1000_SOURCE_DIR "/rtl"), HasSubstr("is not a regular file"));
  EXPECT_THAT(load_error(RC1000_SOURCE_DIR "/rtl/aes/aes_core.sv"), HasSubstr("design build"));
  EXPECT_THAT(load_error(RC1000_SOURCE_DIR "/LICENSE"), HasSubstr("cannot be loaded"));
  EXPECT_THAT(load_error(test_design("no_entry")), HasSubstr("is a library, but not a design"));
  EXPECT_THAT(load_error(test_design("other_abi")), HasSubstr("version 2 of the design ABI"));
}

}  // namespace
}  // namespace rc1000::test
