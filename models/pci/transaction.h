// What a PCI transaction carries beyond the generic payload, and how targets behave on the bus.
//
// Responses: TLM_ADDRESS_ERROR_RESPONSE is a master abort (nobody claimed the address), and any
// other error is a target abort. A read that aborts gives all ones. A target that answers an
// address phase with TLM_INCOMPLETE_RESPONSE makes the master retry.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <tlm>

#include "models/tlm/clock.h"
#include "models/tlm/payload.h"

namespace rc1000::pci {

class Function;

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

// What keeps a master from filling the bus.
struct Pacing {
  unsigned burst_bytes = 0;   // the most that its FIFO can move at once; 0 for no limit
  unsigned rest_clocks = 0;   // REQ# stays off this long after a burst
  Picoseconds word_time = 0;  // its far side needs this long for each word
};

// What a target that ends a transaction in an abort knows of the reason. Real hardware has no wire
// for this; it is for the checker.
struct Refusal {
  bool injected = false;     // nobody is to blame
  std::optional<Rule> rule;  // that the master's driver has broken
  std::string reason;        // continues "the read of 4 bytes at that address ..."

  void clear() {
    injected = false;
    rule.reset();
    reason.clear();
  }
};

// Ignorable. A payload without it is a memory access that the bus carries to its end.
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
  bool pipelined = false;    // PCIe: asked for while the last request was in flight

  // Asked whenever the bus is granted. If it says so, the transaction ends there, without error.
  std::function<bool()> withdrawn;

  // Injected faults, which the bus plays out: the target retries until then, or ends it so.
  Picoseconds retried_until = 0;
  tlm::tlm_response_status forced_abort = tlm::TLM_OK_RESPONSE;

  // For targets: what the TLM_IGNORE_COMMAND of an address phase announces.
  bool writes = false;
  // For targets: the function that masters the access, or null for the host.
  const Function* master = nullptr;

  // Results.
  bool timed = false;  // by a bus that knows this extension
  unsigned moved = 0;
  Refusal refusal;
  bool retried_out = false;
  Picoseconds far_side_done = 0;  // when the master's far side is through with the last burst
  Picoseconds bus_time = 0;       // for which it kept the bus busy; only in a recorded run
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

// How a target answers, which the bus turns into clocks.
struct TargetTiming {
  unsigned devsel_clocks = 2;       // 1 fast, 2 medium, 3 slow
  Picoseconds read_latency = 0;     // before the first data phase
  Picoseconds write_latency = 0;    // likewise
  unsigned wait_states = 0;         // before each later one
  unsigned disconnect_bytes = 0;    // a burst cannot cross a multiple of this; 0 for no limit
  unsigned first_data_clocks = 16;  // one that needs longer retries, and fetches meanwhile
  bool takes_single_words = false;  // it may act on each word, so no accesses are merged
};

}  // namespace rc1000::pci
