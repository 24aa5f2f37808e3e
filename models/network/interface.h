// A node's network interface. It splits a message into batches of frames, and stores each received
// batch in the buffer that was registered for its message.
//
// It reaches the host's memory directly, so it causes no traffic on the PCI bus or the GPU's link.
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
  // Two senders to one node alternate after this many frames.
  static constexpr std::uint64_t kFramesPerBatch = 32;
  static constexpr std::size_t kControlBytes = 32;

  struct Params {
    Framing framing;
    Fault node_failure;  // may be injected at each batch that is sent or received
  };

  tlm_utils::simple_initiator_socket<Interface> out{"out"};
  tlm_utils::simple_target_socket<Interface> in{"in"};

  Interface(const sc_core::sc_module_name& name, Params params, Recorder& recorder);

  // Both block until the last frame has arrived, and return false as soon as a frame is lost. A
  // control frame takes time but delivers no data.
  bool send(unsigned to, std::uint64_t message, std::span<const std::uint8_t> data,
            const Cause& cause);
  bool send_control(unsigned to, const Cause& cause);

  // Registers the receive buffer for a message. The buffer must stay valid until forget() is called
  // for its message. Data that fits no buffer gets an address error.
  void expect(std::uint64_t message, std::span<std::uint8_t> buffer) { buffers_[message] = buffer; }
  void forget(std::uint64_t message) { buffers_.erase(message); }

  // The time from which the node neither sends nor responds, if it has failed.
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
