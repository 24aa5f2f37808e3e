// Address decoding on the board's local bus.
#include "models/board/local_bus.h"

#include <fmt/core.h>
#include <rc1000/card.h>

#include "models/tlm/kernel_time.h"
#include "models/tlm/payload.h"
#include "models/tlm/reporting.h"

namespace rc1000::board {

LocalBus::LocalBus(const sc_core::sc_module_name& name, Recorder& recorder)
    : sc_module(name), recorder_(recorder) {
  master.register_b_transport(this, &LocalBus::transport);
  master.register_transport_dbg(this, &LocalBus::debug);
}

void LocalBus::map(std::uint64_t base, std::uint64_t bytes, tlm::tlm_target_socket<>& target) {
  targets_.bind(target);
  ranges_.push_back({base, bytes});
}

std::optional<int> LocalBus::decode(tlm::tlm_generic_payload& payload) const {
  for (std::size_t number = 0; number < ranges_.size(); ++number) {
    const std::uint64_t offset = payload.get_address() - ranges_[number].base;
    if (offset >= ranges_[number].bytes) continue;
    payload.set_address(offset);
    return number;
  }
  return std::nullopt;
}

void LocalBus::transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  const std::uint64_t address = payload.get_address();
  payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  if (const auto target = decode(payload)) targets_[*target]->b_transport(payload, delay);
  payload.set_address(address);
  if (payload.get_response_status() != tlm::TLM_ADDRESS_ERROR_RESPONSE) return;
  synchronise(delay);
  float_high(payload, 0, payload.get_data_length());
  flag(recorder_,
       {Rule::kLocalAddressUnmapped,
        fmt::format("nothing answers at local address {:#010x}; the SRAM ends at {:#010x}", address,
                    RC1000_CARD_LOCAL_BOARD - 1),
        via_of(payload), cause_of(payload)});
}

unsigned LocalBus::debug(tlm::tlm_generic_payload& payload) {
  const std::uint64_t address = payload.get_address();
  const auto target = decode(payload);
  const unsigned bytes = target ? targets_[*target]->transport_dbg(payload) : 0;
  payload.set_address(address);
  return bytes;
}

}  // namespace rc1000::board
