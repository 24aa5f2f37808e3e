// The interface of a device that processes data in counter mode.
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
  kOnlyTheTransfers,  // OpenSSL computes the output, but a transfer may corrupt it
  kIsOpenSsl,         // OpenSSL computes the output, so a check would prove nothing
  kNoCipher           // the design declares none, so there is nothing to check against
};

// Every member throws Error.
class Device {
 public:
  // The work of one card of a node that has several.
  struct CardWork {
    std::uint64_t bytes = 0;
    rc1000_time upload = 0;
    rc1000_time processing = 0;  // by the card's own timer
    rc1000_time download = 0;
    rc1000_time total = 0;  // from the start of each of its shares to the end, summed
  };

  // Times measured by the device's own timers since it was opened.
  struct Timers {
    rc1000_time busy = 0;
    std::vector<rc1000_time> lanes;  // for each FPGA lane (cipher core); card 0 first
    std::vector<CardWork> cards;     // by node, then by card; empty with one card in a node

    // A lane or card that one side lacks counts as zero.
    Timers& operator+=(const Timers& more);
    Timers operator-(const Timers& earlier) const;
  };

  virtual ~Device() = default;

  // The maximum size of a chunk, the data of one crypt() call.
  virtual std::size_t chunk_bytes() const = 0;
  virtual std::size_t nodes() const { return 1; }
  virtual unsigned cipher() const { return RC1000_CIPHER_AES; }
  virtual Verification verification() const = 0;

  // By default the chunk size can be read, and every other access is rejected.
  virtual std::uint64_t get(fastaes_parameter parameter) const;
  virtual void set(fastaes_parameter parameter, std::uint64_t value);

  virtual void set_key(std::span<const std::uint8_t> key) = 0;
  // Encrypts at most chunk_bytes() in place. Advances the counter and adds to the times.
  virtual void crypt(Counter& counter, std::span<std::uint8_t> data, transfer_times& times) = 0;
  virtual Timers read_timers() = 0;
};

}  // namespace rc1000::fastaes
