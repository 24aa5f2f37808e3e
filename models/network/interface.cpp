// Sending and receiving of messages at one node.
#include "models/network/interface.h"

#include <array>

namespace rc1000::network {

Interface::Interface(const sc_core::sc_module_name& name, Params params, Recorder& recorder)
    : sc_module(name), params_(std::move(params)), recorder_(recorder) {
  in.register_b_transport(this, &Interface::receive);
}

bool Interface::send(unsigned to, std::uint64_t message, std::span<const std::uint8_t> data,
                     const Cause& cause) {
  return transmit(tlm::TLM_WRITE_COMMAND, to, message, data, cause);
}

bool Interface::send_control(unsigned to, const Cause& cause) {
  const std::array<std::uint8_t, kControlBytes> header{};
  return transmit(tlm::TLM_IGNORE_COMMAND, to, 0, header, cause);
}

bool Interface::transmit(tlm::tlm_command command, unsigned to, std::uint64_t message,
                         std::span<const std::uint8_t> data, const Cause& cause) {
  Payload payload;
  auto* batch = new FrameBatch;  // the payload frees it
  payload.set_extension(batch);
  batch->message = message;
  const std::size_t batch_bytes = kFramesPerBatch * params_.framing.payload_bytes;
  Picoseconds arrived = 0;
  for (std::size_t offset = 0; offset < data.size(); offset += batch_bytes) {
    if (has_failed_by_now(cause)) return false;
    payload.prepare(command, address_of(to, offset), const_cast<std::uint8_t*>(&data[offset]),
                    std::min(batch_bytes, data.size() - offset), cause);
    sc_core::sc_time delay;
    out->b_transport(payload, delay);
    if (!payload.is_response_ok()) return false;
    arrived = now() + delay.value() + batch->tail;
  }
  wait_until(arrived);
  return true;
}

bool Interface::has_failed_by_now(const Cause& cause) {
  if (!failed_at_ && params_.node_failure.should_inject()) {
    failed_at_ = now();
    params_.node_failure.announce(recorder_, {name(), cause},
                                  "the node permanently stops responding");
  }
  return failed_at_.has_value();
}

void Interface::receive(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
  payload.set_response_status(has_failed_by_now(cause_of(payload)) ? tlm::TLM_GENERIC_ERROR_RESPONSE
                                                                   : store(payload));
}

tlm::tlm_response_status Interface::store(tlm::tlm_generic_payload& payload) {
  if (payload.is_read()) return tlm::TLM_COMMAND_ERROR_RESPONSE;
  if (!payload.is_write()) return tlm::TLM_OK_RESPONSE;
  if (payload.get_streaming_width() < payload.get_data_length())
    return tlm::TLM_BURST_ERROR_RESPONSE;
  const auto* batch = payload.get_extension<FrameBatch>();
  const auto buffer = buffers_.find(batch != nullptr ? batch->message : 0);
  const std::uint64_t offset = offset_at(payload.get_address());
  if (buffer == buffers_.end() || offset + payload.get_data_length() > buffer->second.size()) {
    return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  }
  exchange(payload, 0, buffer->second.subspan(offset, payload.get_data_length()));
  return tlm::TLM_OK_RESPONSE;
}

}  // namespace rc1000::network
