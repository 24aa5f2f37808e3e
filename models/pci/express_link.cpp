// Packet timing on the PCIe link.
#include "models/pci/express_link.h"

#include <algorithm>

#include "models/tlm/kernel_time.h"

namespace rc1000::pci {

ExpressLink::Direction::Direction(Recorder& recorder, const std::string& link,
                                  const std::string& name)
    : busy(recorder.counter(link, name + "_busy", "ps")),
      bytes(recorder.counter(link, name, "bytes")),
      sending(recorder.signal(link + "." + name + "_busy")) {}

ExpressLink::ExpressLink(const sc_core::sc_module_name& name, const Params& params,
                         Recorder& recorder)
    : Segment(name),
      params_(params),
      recorder_(recorder),
      directions_{{{recorder, this->name(), "to_device"}, {recorder, this->name(), "to_host"}}} {}

tlm::tlm_response_status ExpressLink::carry(unsigned master, tlm::tlm_generic_payload& payload,
                                            Transaction& transaction, Picoseconds asked) {
  wait_until(asked);
  recorder_.tick();
  const bool to_host = function_of(master) != nullptr;
  const unsigned bytes = payload.get_data_length();
  const Picoseconds latency = transaction.pipelined ? 0 : params_.latency;

  if (payload.is_write()) {
    transaction.bus_time = send(to_host, bytes, latency);
  } else if (!transaction.pipelined) {
    send(to_host, 0, latency);
  }
  const auto route = decode(master, transaction.space, payload.get_address());
  const auto response =
      route ? deliver(*route, payload, 0, bytes) : tlm::TLM_ADDRESS_ERROR_RESPONSE;
  if (response == tlm::TLM_OK_RESPONSE) transaction.moved = bytes;
  if (payload.is_read()) transaction.bus_time = send(!to_host, transaction.moved, latency);
  return response;
}

Picoseconds ExpressLink::send(bool to_host, unsigned bytes, Picoseconds latency) {
  const std::uint64_t packets = std::max<std::uint64_t>(1, divide_up(bytes, kPacketDataBytes));
  const Picoseconds duration =
      scale_up(bytes + packets * kPacketOverheadBytes, kSecond, params_.bytes_per_second);
  Direction& direction = directions_[to_host ? 1 : 0];
  const Picoseconds start = std::max(direction.busy_until, now());
  direction.busy_until = start + duration;
  direction.busy.add_time(start, direction.busy_until);
  direction.bytes.spread(start, direction.busy_until, bytes);
  direction.sending.set(start, true);
  direction.sending.set(direction.busy_until, false);
  wait_until(direction.busy_until + latency);
  return duration;
}

}  // namespace rc1000::pci
