// Functions with which targets check and serve a generic payload.
#include "models/tlm/payload.h"

#include <cstring>

namespace rc1000 {

bool byte_enabled(const tlm::tlm_generic_payload& payload, std::size_t index) {
  const unsigned char* enables = payload.get_byte_enable_ptr();
  const unsigned length = payload.get_byte_enable_length();
  return enables == nullptr || length == 0 || enables[index % length] == TLM_BYTE_ENABLED;
}

tlm::tlm_response_status check_access(const tlm::tlm_generic_payload& payload, std::uint64_t size) {
  const std::uint64_t address = payload.get_address();
  const unsigned length = payload.get_data_length();
  if (address >= size || length > size - address) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  if (payload.get_streaming_width() < length) return tlm::TLM_BURST_ERROR_RESPONSE;
  return tlm::TLM_OK_RESPONSE;
}

void exchange(tlm::tlm_generic_payload& payload, std::size_t offset,
              std::span<std::uint8_t> memory) {
  if (!payload.is_read() && !payload.is_write()) return;
  std::uint8_t* data = payload.get_data_ptr() + offset;
  std::uint8_t* to = payload.is_read() ? data : memory.data();
  const std::uint8_t* from = payload.is_read() ? memory.data() : data;
  if (payload.get_byte_enable_ptr() == nullptr) {
    std::memcpy(to, from, memory.size());
    return;
  }
  for (std::size_t i = 0; i < memory.size(); ++i) {
    if (byte_enabled(payload, offset + i)) to[i] = from[i];
  }
}

void float_high(tlm::tlm_generic_payload& payload, std::size_t offset, std::size_t bytes) {
  if (!payload.is_read()) return;
  for (std::size_t i = offset; i < offset + bytes; ++i) {
    if (byte_enabled(payload, i)) payload.get_data_ptr()[i] = 0xFF;
  }
}

}  // namespace rc1000
