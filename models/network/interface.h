// A node's network interface. It cuts a message into trains, and puts those that arrive in the
// buffer that has been set aside for their message.
//
// It reaches the host's memory directly, and so loads neither the PCI bus nor the GPU's link.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <map>
#include <optional>
#include <span>
#include <systemc>

#include "models/network/frame_batch.h"
#include "models/tlm/fault.h"

namespace rc1000::network {

class Interface : public sc_core::sc_module {
 public:
  // Two senders to one node take turns of this length.
  static constexpr std::uint64_t kFramesPerBatch = 32;
  static constexpr std::size_t kControlBytes = 32;

  struct Params {
    Framing framing;
    Fault node_failure;  // at each train that arrives or leaves
  };

  tlm_utils::simple_initiator_socket<Interface> out{"out"};
  tlm_utils::simple_target_socket<Interface> in{"in"};

  Interface(const sc_core::sc_module_name& name, Params params, Recorder& recorder);

  // Both block until the last frame has arrived, and return false as soon as one is lost. A control
  // frame only takes its time.
  bool send(unsigned to, std::uint64_t message, std::span<const std::uint8_t> data,
            const Cause& cause);
  bool send_control(unsigned to, const Cause& cause);

  // The buffer must last until its message is forgotten. What fits no buffer is an address error.
  void expect(std::uint64_t message, std::span<std::uint8_t> buffer) { buffers_[message] = buffer; }
  void forget(std::uint64_t message) { buffers_.erase(message); }

  // From then on the node neither sends nor answers.
  std::optional<Picoseconds> failed_at() const { return failed_at_; }

 private:
  bool transmit(tlm::tlm_command command, unsigned to, std::uint64_t message,
                std::span<const std::uint8_t> data, const Cause& cause);
  bool has_failed_by_now(const Cause& cause);
  void receive(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  tlm::tlm_response_status store(tlm::tlm_generic_payload& payload);

  Params params_;
  Recorder& recorder_;
  std::map<std::uint64_t, std::span<std::uint8_t>> buffers_;
  std::optional<Picoseconds> failed_at_;
};

}  // namespace rc1000::network
