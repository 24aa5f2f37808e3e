// Several SystemC kernels in sequence, in one process.
#include <gmock/gmock.h>
#include <rc1000/host.h>
#include <unistd.h>

#include <fstream>

namespace rc1000::test {
namespace {

std::size_t mapped_bytes() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * getpagesize();
}

TEST(FreshKernel, ClosingMachineFreesThreadStacks) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "under ASan they are kept on purpose";
#endif
  const auto open_and_close = [](int times) {
    for (; times > 0; --times) {
      rc1000_machine* machine = nullptr;
      ASSERT_EQ(rc1000_open(nullptr, &machine), RC1000_OK) << rc1000_error();
      rc1000_close(machine);
    }
  };
  open_and_close(3);
  const std::size_t before = mapped_bytes();
  ASSERT_GT(before, 0U);
  open_and_close(50);
  // A single leaked stack of 256 KiB for each machine would make 12.5 MiB.
  EXPECT_LT(mapped_bytes(), before + (std::size_t{4} << 20));
}

}  // namespace
}  // namespace rc1000::test
