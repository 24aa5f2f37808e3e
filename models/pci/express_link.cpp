#include "models/pci/express_link.h"

#include <algorithm>

#include "models/base/kernel_time.h"

namespace rc1000::pci {

ExpressLink::ExpressLink(const sc_core::sc_module_name& name, const Params& params)
    : Segment(name), params_(params) {}

tlm::tlm_response_status ExpressLink::carry(unsigned master, tlm::tlm_generic_payload& payload,
                                            Transaction& transaction) {
  const bool to_host = function_of(master) != nullptr;
  const unsigned bytes = payload.get_data_length();
  const Picoseconds flight = transaction.pipelined ? 0 : params_.latency;

  if (payload.is_write()) {
    send(to_host, bytes, flight);
  } else if (!transaction.pipelined) {
    send(to_host, 0, flight);
  }
  const auto route = decode(master, transaction.space, payload.get_address());
  const auto response =
      route ? deliver(*route, payload, 0, bytes) : tlm::TLM_ADDRESS_ERROR_RESPONSE;
  if (response == tlm::TLM_OK_RESPONSE) transaction.moved = bytes;
  if (payload.is_read()) send(!to_host, transaction.moved, flight);
  return response;
}

void ExpressLink::send(bool to_host, unsigned bytes, Picoseconds flight) {
  const std::uint64_t packets = std::max<std::uint64_t>(1, scale_up(bytes, 1, kPacketDataBytes));
  Picoseconds& busy_until = busy_until_[to_host ? 1 : 0];
  busy_until = std::max(busy_until, now()) +
               scale_up(bytes + packets * kPacketOverheadBytes, kSecond, params_.bytes_per_second);
  wait_until(busy_until + flight);
}

}  // namespace rc1000::pci
