// Error recovery and argument checks of the FPGA's and the GPU's drivers.
#include <rc1000/gpu_queue.h>

#include "drivers/gpu/gpu_driver.h"
#include "drivers/rc1000/fpga_driver.h"
#include "tests/support/card.h"

namespace rc1000::test {
namespace {

class Drivers : public testing::Test, public Card {
 protected:
  // A second thread causes the faults by writing registers. Retries are off, so each is an error.
  Drivers() : Card("check.all=warn,driver.retries=0") {}

  // Runs the action in another thread, `delay` after the next call starts.
  void meanwhile(rc1000_time delay, std::function<void()> action) {
    interference_ = [this, delay, action = std::move(action)] {
      EXPECT_OK(rc1000_delay(node(), delay));
      action();
    };
    start(interference_);
  }

  // Sets the key and encrypts 1 MiB. On success the output must equal OpenSSL's.
  template <typename Driver, typename SetKey, typename Crypt>
  rc1000_status encrypt(Driver* driver, SetKey set_key, Crypt crypt) {
    Bytes data = noise(kMiB);
    Bytes counter(16);
    transfer_times times{};
    EXPECT_OK(set_key(driver, key.data(), key.size()));
    const rc1000_status status = crypt(driver, counter.data(), data.data(), data.size(), &times);
    if (status == RC1000_OK) {
      EXPECT_TRUE(data == openssl_ctr(key, Bytes(16), noise(kMiB)));
      EXPECT_EQ(counter, hex("00000000000000000000000000010000"));
    }
    return status;
  }

  Bytes key = noise(16, 4);

 private:
  std::function<void()> interference_;
};

TEST_F(Drivers, FpgaDriverRecoversFromAbortedDmaStuckDmaAndStoppedDesign) {
  fpga_driver* driver = nullptr;
  ASSERT_OK(fpga_open(node(), 0, &driver));
  const auto job = [&] { return encrypt(driver, fpga_set_key, fpga_crypt); };

  // Uploading takes 16 ms, and processing the next 8.
  // 0x7000 is an unmapped bus address, so fetching the next descriptor causes an abort.
  meanwhile(RC1000_MS, [&] { set(plx, PLX9080_DMADPR0, 0x7000 | PLX9080_DMADPR_IN_PCI); });
  EXPECT_FAILS(job(), RC1000_E_BUS, "aborted");
  EXPECT_OK(job());

  meanwhile(RC1000_MS, [&] { EXPECT_OK(rc1000_write8(plx, PLX9080_DMACSR0, 0)); });
  EXPECT_FAILS(job(), RC1000_E_TIMEOUT, "DMA is stuck");
  EXPECT_OK(job());

  meanwhile(20 * RC1000_MS, [&] { set(board, RC1000_BOARD_FPGA_RESET, 1); });
  EXPECT_FAILS(job(), RC1000_E_TIMEOUT, "before the design finished");
  EXPECT_OK(job());
  fpga_close(driver);
}

TEST_F(Drivers, GpuDriverRecoversFromDeviceFault) {
  gpu_driver* driver = nullptr;
  rc1000_device* gpu = nullptr;
  ASSERT_OK(gpu_open(node(), 0, &driver));
  ASSERT_OK(rc1000_find_device(node(), RC1000_GPU_VENDOR_ID, RC1000_GPU_DEVICE_ID, 0, &gpu));
  meanwhile(100 * RC1000_US, [&] { EXPECT_OK(rc1000_set_master(gpu, 0)); });
  EXPECT_FAILS(encrypt(driver, gpu_set_key, gpu_crypt), RC1000_E_DEVICE, "fault 3");
  ASSERT_OK(rc1000_set_master(gpu, 1));
  EXPECT_OK(encrypt(driver, gpu_set_key, gpu_crypt));
  gpu_close(driver);
}

TEST_F(Drivers, FpgaDriverRejectsMissingKeyBadKeyLengthAndOversizedData) {
  fpga_driver* driver = nullptr;
  ASSERT_OK(fpga_open(node(), 0, &driver));
  Bytes data(8 * kMiB + 1);
  transfer_times times{};
  EXPECT_FAILS(fpga_crypt(driver, key.data(), data.data(), 16, &times), RC1000_E_ARGUMENT,
               "no key");
  EXPECT_FAILS(fpga_set_key(driver, key.data(), 15), RC1000_E_ARGUMENT, "not 15");
  EXPECT_FAILS(fpga_crypt(driver, key.data(), data.data(), data.size(), &times), RC1000_E_ARGUMENT,
               "do not fit");
  fpga_close(driver);
}

}  // namespace
}  // namespace rc1000::test
