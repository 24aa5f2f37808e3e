// The accelerators behind one interface: the FPGA and the GPU over their drivers, and the CPU.
#pragma once

#include <rc1000/host.h>

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/error.h"
#include "drivers/common/counter_mode.h"
#include "sw/fastaes/cipher.h"
#include "sw/fastaes/fastaes.h"

namespace rc1000::fastaes {

using Counter = std::array<std::uint8_t, RC1000_BLOCK_BYTES>;

// Throws the host API's latest error, unless `status` is RC1000_OK.
void check(rc1000_status status);

enum class Kind { kFpga = FASTAES_FPGA, kGpu = FASTAES_GPU, kCpu = FASTAES_CPU };

enum class Verification {
  kAgainstTheReference,
  kOnlyTheTransfers,  // at the fast fidelity OpenSSL makes the bytes, but the way may change them
  kIsOpenSsl,         // it makes the bytes itself, so a check would prove nothing
  kNoCipher           // the design declares none, so there is nothing to check against
};

// Every member throws Error.
class Device {
 public:
  // By the device's own clock, since it was opened.
  struct Timers {
    rc1000_time busy = 0;
    std::vector<rc1000_time> lanes;  // only the FPGA has these

    // A lane that one side lacks counts as zero.
    Timers& operator+=(const Timers& more);
    Timers operator-(const Timers& earlier) const;
  };

  virtual ~Device() = default;

  virtual std::size_t chunk_bytes() const = 0;
  virtual std::size_t nodes() const { return 1; }
  virtual unsigned cipher() const { return RC1000_CIPHER_AES; }
  virtual Verification verification() const = 0;

  // These refuse every parameter but the size of a chunk, which they read.
  virtual std::uint64_t get(fastaes_parameter parameter) const;
  virtual void set(fastaes_parameter parameter, std::uint64_t value);

  virtual void set_key(std::span<const std::uint8_t> key) = 0;
  // In place, at most chunk_bytes(). Advances the counter and adds to the times.
  virtual void crypt(Counter& counter, std::span<std::uint8_t> data, transfer_times& times) = 0;
  virtual Timers read_timers() = 0;
};

// One node's own. Opening the FPGA loads its design.
std::unique_ptr<Device> open_device(rc1000_node* node, Kind kind);

}  // namespace rc1000::fastaes
