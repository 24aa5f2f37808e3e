// A PCIe link between the host and one function: two independent directions, each with a bandwidth
// and a latency.
//
// Data travels in packets that each carry a header. A write incurs the latency once. A read incurs
// it twice, for the request and for the data. A pipelined request incurs none, because it overlaps
// the previous request.
#pragma once

#include <array>
#include <systemc>

#include "models/pci/segment.h"
#include "models/tlm/clock.h"

namespace rc1000::pci {

class ExpressLink : public Segment {
 public:
  struct Params {
    std::uint64_t bytes_per_second = 0;  // each way, headers included
    Picoseconds latency = 0;             // one way
  };
  static constexpr unsigned kPacketDataBytes = 128;
  static constexpr unsigned kPacketOverheadBytes = 20;  // framing, sequence, header and CRC

  ExpressLink(const sc_core::sc_module_name& name, const Params& params, Recorder& recorder);

 private:
  struct Direction {
    Direction(Recorder& recorder, const std::string& link, const std::string& name);

    Picoseconds busy_until = 0;
    Counter busy;
    Counter bytes;
    Signal sending;
  };

  tlm::tlm_response_status carry(unsigned master, tlm::tlm_generic_payload& payload,
                                 Transaction& transaction, Picoseconds asked) override;
  // Sends packets with `bytes` of data, after those already queued in that direction. Returns the
  // time for which they occupied the link.
  Picoseconds send(bool to_host, unsigned bytes, Picoseconds latency);

  Params params_;
  Recorder& recorder_;
  std::array<Direction, 2> directions_;
};

}  // namespace rc1000::pci
