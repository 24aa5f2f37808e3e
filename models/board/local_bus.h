// The address decoder of the board's local bus: a table of address ranges. It adds no time, because
// the 9080 counts the local clocks.
#pragma once

#include <tlm_utils/multi_passthrough_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <optional>
#include <systemc>
#include <vector>

#include "traces/recorder/recorder.h"

namespace rc1000::board {

class LocalBus : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<LocalBus> master{"master"};

  LocalBus(const sc_core::sc_module_name& name, Recorder& recorder);

  // The target receives addresses as offsets from `base`. Ranges must not overlap.
  void map(std::uint64_t base, std::uint64_t bytes, tlm::tlm_target_socket<>& target);

 private:
  struct Range {
    std::uint64_t base;
    std::uint64_t bytes;
  };

  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned debug(tlm::tlm_generic_payload& payload);
  // Returns the number of the target, and converts the payload's address to an offset in that
  // target.
  std::optional<int> decode(tlm::tlm_generic_payload& payload) const;

  Recorder& recorder_;
  tlm_utils::multi_passthrough_initiator_socket<LocalBus> targets_{"targets"};
  std::vector<Range> ranges_;  // in the order of targets_
};

}  // namespace rc1000::board
