// A non-blocking store-and-forward switch: batches of frames contend only for the outgoing link. It
// forwards each frame once the frame has fully arrived, and routes by the payload's address.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <systemc>

#include "models/network/frame_batch.h"
#include "models/tlm/kernel_time.h"

namespace rc1000::network {

class Switch : public sc_core::sc_module {
 public:
  sc_core::sc_vector<tlm_utils::simple_target_socket<Switch>> inputs;
  sc_core::sc_vector<tlm_utils::simple_initiator_socket<Switch>> outputs;

  Switch(const sc_core::sc_module_name& name, std::size_t ports, Picoseconds latency)
      : sc_module(name), inputs("inputs", ports), outputs("outputs", ports), latency_(latency) {
    for (auto& input : inputs) input.register_b_transport(this, &Switch::forward);
  }

 private:
  void forward(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const unsigned port = node_at(payload.get_address());
    if (port >= outputs.size()) return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    delay += to_sc_time(latency_);
    outputs[port]->b_transport(payload, delay);
  }

  Picoseconds latency_;
};

}  // namespace rc1000::network
