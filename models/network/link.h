// A full-duplex cable between a node and the switch: two independent directions, each with a
// bandwidth and a latency.
//
// Each direction carries one batch of frames at a time, in order of arrival. A batch that has to
// queue blocks its sender for that time, as Ethernet's pause frames would, so no batch is dropped.
// The propagation delay is only annotated, so a sender can keep a long cable full.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <optional>
#include <systemc>

#include "models/network/frame_batch.h"
#include "models/tlm/fault.h"

namespace rc1000::network {

class Link : public sc_core::sc_module {
 public:
  struct Params {
    std::uint64_t bits_per_second = 0;  // each way
    Picoseconds latency = 0;            // one way
    Framing framing;
    Fault failure;  // may be injected at each batch
  };

  tlm_utils::simple_target_socket<Link> from_node{"from_node"};
  tlm_utils::simple_initiator_socket<Link> to_switch{"to_switch"};
  tlm_utils::simple_target_socket<Link> from_switch{"from_switch"};
  tlm_utils::simple_initiator_socket<Link> to_node{"to_node"};

  Link(const sc_core::sc_module_name& name, Params params, Recorder& recorder);

  // The time from which the link answers every batch with a generic error, if it has failed.
  std::optional<Picoseconds> failed_at() const { return failed_at_; }

 private:
  struct Direction {
    Direction(Recorder& recorder, const std::string& link, const std::string& name);

    Picoseconds busy_until = 0;
    Picoseconds queued_until = 0;
    Track batches;
    Counter busy;
    Counter bytes;
    Counter queued;
    Signal sending;
  };

  void go_up(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  void go_down(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  // Returns false if the batch is lost.
  bool carry(Direction& direction, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  Picoseconds time_for(std::uint64_t wire_bytes) const;

  Params params_;
  Recorder& recorder_;
  Direction up_;
  Direction down_;
  std::optional<Picoseconds> failed_at_;
};

}  // namespace rc1000::network
