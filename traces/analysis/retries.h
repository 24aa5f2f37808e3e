// Recognises the bytes that a driver moves or processes again after a failure.
//
// A trace does not record the driver's intent, so a retry is recognised by its addresses: it is the
// work that comes next after a failed attempt, for as long as it covers that attempt's bytes in
// order. The same transfer after a successful attempt is new work.
#pragma once

#include <cstdint>
#include <deque>

namespace rc1000::traces {

// Follows one engine: a DMA channel, or a GPU's uploads or kernels.
class Retries {
 public:
  struct Extent {
    bool is_download = false;
    std::uint64_t bus_offset = 0;  // the bus address minus the local address; 0 for a GPU kernel
    std::uint64_t from = 0;        // local addresses
    std::uint64_t to = 0;
  };

  // Adds a range to the current attempt. Returns how many of its bytes repeat a failed attempt.
  std::uint64_t add(const Extent& extent);
  // These two end the current attempt.
  void succeed() { attempt_.clear(); }
  void fail();
  // These local addresses have been downloaded, so a later failure cannot lose their data.
  void commit(std::uint64_t from, std::uint64_t to);

 private:
  std::deque<Extent> attempt_;
  std::deque<Extent> failed_;  // ranges of failed attempts that have not yet been repeated
};

}  // namespace rc1000::traces
