// Timing, queueing and recording of a network link.
#include "models/network/link.h"

namespace rc1000::network {

Link::Direction::Direction(Recorder& recorder, const std::string& link, const std::string& name)
    : batches(recorder.track(link + "." + name, "train")),
      busy(recorder.counter(link, name + "_busy", "ps")),
      bytes(recorder.counter(link, name, "bytes")),
      queued(recorder.counter(link, name + "_queued", "ps")),
      sending(recorder.signal(link + "." + name + "_busy")) {}

Link::Link(const sc_core::sc_module_name& name, Params params, Recorder& recorder)
    : sc_module(name),
      params_(std::move(params)),
      recorder_(recorder),
      up_(recorder, this->name(), "to_switch"),
      down_(recorder, this->name(), "to_node") {
  from_node.register_b_transport(this, &Link::go_up);
  from_switch.register_b_transport(this, &Link::go_down);
}

void Link::go_up(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  if (carry(up_, payload, delay)) to_switch->b_transport(payload, delay);
}

void Link::go_down(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  if (carry(down_, payload, delay)) to_node->b_transport(payload, delay);
}

Picoseconds Link::time_for(std::uint64_t wire_bytes) const {
  return scale_up(8 * wire_bytes, kSecond, params_.bits_per_second);
}

bool Link::carry(Direction& direction, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  recorder_.tick();
  if (!failed_at_ && params_.failure.should_inject()) {
    failed_at_ = now();
    params_.failure.announce(recorder_, {name(), cause_of(payload)},
                             "the link to the switch is permanently down");
  }
  if (failed_at_) {
    payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
    return false;
  }

  const std::uint64_t bytes = payload.get_data_length();
  const Picoseconds ready = now() + delay.value();
  const Picoseconds start = std::max(ready, direction.busy_until);
  const Picoseconds end = start + time_for(params_.framing.on_the_wire(bytes));
  // Queueing time is counted once, however many batches are waiting.
  direction.queued.add_time(std::max(ready, std::exchange(direction.queued_until, start)), start);
  direction.busy_until = end;
  direction.busy.add_time(start, end);
  if (payload.is_write()) direction.bytes.spread(start, end, bytes);
  direction.sending.set(start, true);
  direction.sending.set(end, false);
  direction.batches.add_detail(cause_of(payload), start, end, [&] {
    Record record{.name = payload.is_write() ? "data" : "control", .bytes = bytes};
    record.details.add("to", node_at(payload.get_address()));
    return record;
  });

  wait_for(start - ready);
  const Picoseconds first_frame = time_for(params_.framing.first_frame_of(bytes));
  delay += to_sc_time(first_frame + params_.latency);
  if (auto* batch = payload.get_extension<FrameBatch>()) batch->tail = end - start - first_frame;
  return true;
}

}  // namespace rc1000::network
