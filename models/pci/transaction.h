// What a PCI transaction carries beyond the generic payload, and how targets behave on the bus.
//
// Responses: TLM_ADDRESS_ERROR_RESPONSE is a master abort (no target claimed the address), and any
// other error is a target abort. A read that aborts returns all ones. A target that answers an
// address phase with TLM_INCOMPLETE_RESPONSE makes the master retry.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <tlm>

#include "models/tlm/clock.h"
#include "models/tlm/payload.h"

namespace rc1000::pci {

class Function;
struct MergedBursts;

inline constexpr unsigned kWordBytes = 4;
inline constexpr unsigned kSlots = 32;

enum class Space { kMemory, kConfig };

// The address of a configuration register, in Space::kConfig.
inline constexpr unsigned kConfigBytes = 256;
constexpr std::uint64_t config_address(unsigned slot, unsigned offset) {
  return std::uint64_t{slot} * kConfigBytes + offset;
}

inline const char* abort_name(tlm::tlm_response_status response) {
  return response == tlm::TLM_ADDRESS_ERROR_RESPONSE ? "master abort" : "target abort";
}

// The limits on a master's use of the bus.
struct Pacing {
  unsigned burst_bytes = 0;   // the maximum that its FIFO can move at once; 0 for no limit
  unsigned idle_clocks = 0;   // REQ# stays off this long after a burst
  Picoseconds word_time = 0;  // time per word on its other bus (the far side)
};

// The reason why a target aborted a transaction. Real hardware has no signal for this; the checker
// uses it.
struct AbortInfo {
  bool injected = false;     // an injected fault, not a driver error
  std::optional<Rule> rule;  // the rule that the master's driver has broken
  std::string reason;        // continues "the read of 4 bytes at that address ..."

  void clear() {
    injected = false;
    rule.reset();
    reason.clear();
  }
};

// An ignorable extension. A payload without it is a memory access that the bus transfers
// completely.
struct Transaction : Extension<Transaction> {
  enum class Extent {
    kWhole,      // resume after every disconnect, until all is moved
    kOneBurst,   // return at the first disconnect
    kWhileQuiet  // the same, but more bursts may be merged in while nothing else can happen
  };

  Space space = Space::kMemory;
  Extent extent = Extent::kWhole;
  Pacing pacing;
  unsigned retry_limit = 0;  // give up after this many retries in a row; 0 for never
  bool pipelined = false;    // PCIe: issued while the previous request was in flight

  // Called whenever the bus is granted. If it returns true, the transaction ends without an error.
  std::function<bool()> withdrawn;

  // Injected faults, which the bus simulates: the target retries until `retried_until`, or aborts
  // with the response `forced_abort`.
  Picoseconds retried_until = 0;
  tlm::tlm_response_status forced_abort = tlm::TLM_OK_RESPONSE;

  // For targets: whether an address phase (TLM_IGNORE_COMMAND) belongs to a write.
  bool writes = false;
  // For targets: the function that masters the access, or null for the host.
  const Function* master = nullptr;

  // Results.
  bool timed = false;  // set by a bus that supports this extension
  unsigned moved = 0;
  AbortInfo abort_info;
  bool retried_out = false;
  Picoseconds far_side_done = 0;  // when the master's far side finishes the last burst
  Picoseconds bus_time = 0;       // time that the bus was occupied; only if recorded
  // With Extent::kWhileQuiet, if bursts were merged that a waveform may still have to show.
  std::shared_ptr<const MergedBursts> merged;
};

// A master's payload, with the extension attached.
class Request : public Payload {
 public:
  Request() { set_extension(&transaction); }
  ~Request() override { clear_extension(&transaction); }
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;

  Transaction transaction;
};

// A target's response times, which the bus converts to clocks.
struct TargetTiming {
  unsigned devsel_clocks = 2;       // 1 fast, 2 medium, 3 slow
  Picoseconds read_latency = 0;     // before the first data phase
  Picoseconds write_latency = 0;    // likewise
  unsigned wait_states = 0;         // before each later data phase
  unsigned disconnect_bytes = 0;    // a burst cannot cross a multiple of this; 0 for no limit
  unsigned first_data_clocks = 16;  // a slower target retries, and fetches the data meanwhile
  bool takes_single_words = false;  // each word may have a side effect, so none are merged
};

}  // namespace rc1000::pci
