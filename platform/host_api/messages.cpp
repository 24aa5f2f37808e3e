// Messages between nodes. The sender offers a message in a control frame, the receiver accepts it
// in another, and then the data is copied directly between their buffers.
#include <list>

#include "models/tlm/kernel_time.h"
#include "platform/checker/program_memory.h"
#include "platform/host_api/call.h"

using namespace rc1000;
using namespace rc1000::platform;

namespace rc1000::platform {

struct Offer {
  enum class Stage { kOpen, kClaimed, kAccepted, kDelivered, kLost };

  std::uint64_t number;
  unsigned from;
  std::uint32_t tag;
  std::size_t bytes;
  Stage stage = Stage::kOpen;
  sc_core::sc_event stage_changed;

  void move_to(Stage next) {
    stage = next;
    stage_changed.notify(sc_core::SC_ZERO_TIME);
  }
};

struct Mailbox {
  std::list<std::shared_ptr<Offer>> open;  // in order of arrival
  sc_core::sc_event arrived;
  Track sent;
};

}  // namespace rc1000::platform

namespace {

// The sending or the receiving side of one message, for the duration of one host API call.
class Endpoint {
  using enum Offer::Stage;

 public:
  Endpoint(Machine& machine, const Call& call, rc1000_node* node, unsigned peer, std::uint32_t tag,
           Picoseconds timeout)
      : machine_(machine),
        call_(call),
        self_(machine.handles.get(node)->model.number),
        peer_(peer),
        tag_(tag),
        timeout_(timeout) {
    if (machine.network == nullptr) {
      throw Error(RC1000_E_ARGUMENT, "the machine has one node; set cluster.nodes for more");
    }
    if (peer == self_)
      throw Error(RC1000_E_ARGUMENT, "node {} cannot exchange a message with itself", peer);
    if (peer != RC1000_ANY_NODE && peer >= machine.nodes.size()) {
      throw Error(RC1000_E_ARGUMENT, "there is no node {}, since cluster.nodes is {}", peer,
                  machine.nodes.size());
    }
    if (call.record != nullptr) call.record->details.add("tag", tag);
    wait_for(machine.settings.number("network.message_time"));
    deadline_ = later_by(now(), timeout);
  }

  void send(std::span<const std::uint8_t> data) {
    awaited_ = [this] {
      return fmt::format("the receive of its message with tag {} by node {}", tag_, peer_);
    };
    // A receiver that is waiting already claims the offer within the same instant.
    timeout_ = std::max<Picoseconds>(timeout_, 1);
    const auto offer = std::make_shared<Offer>(call_.cause.call, self_, tag_, data.size());
    transmit_frames([&] { return port().send_control(peer_, call_.cause); });
    Mailbox& mailbox = mailbox_of(peer_);
    mailbox.open.push_back(offer);
    mailbox.arrived.notify(sc_core::SC_ZERO_TIME);
    try {
      await_peer([&] { return offer->stage != kOpen; }, offer->stage_changed);
      await_stage(*offer, kAccepted);
      deliver(*offer, data);
    } catch (const Error&) {
      mailbox.open.remove(offer);
      offer->move_to(kLost);
      throw;
    }
  }

  void receive(std::span<std::uint8_t> buffer, rc1000_message& message) {
    awaited_ = [this] {
      return fmt::format("a message with tag {} from {}", tag_,
                         peer_ == RC1000_ANY_NODE ? "any node" : fmt::format("node {}", peer_));
    };
    const std::shared_ptr<Offer> offer = claim(buffer.size(), message);
    peer_ = offer->from;
    port().expect(offer->number, buffer);
    try {
      transmit_frames([&] { return port().send_control(peer_, call_.cause); });
      if (offer->stage == kClaimed) offer->move_to(kAccepted);
      await_stage(*offer, kDelivered);
    } catch (const Error&) {
      port().forget(offer->number);
      offer->move_to(kLost);
      throw;
    }
    port().forget(offer->number);
  }

 private:
  network::Interface& port() const { return machine_.network->interface_of(self_); }

  Mailbox& mailbox_of(unsigned number) const {
    std::shared_ptr<Mailbox>& mailbox =
        machine_.handles.get(machine_.node_handles[number])->mailbox;
    if (mailbox) return *mailbox;
    mailbox = std::make_shared<Mailbox>();
    mailbox->sent = machine_.recorder.track(fmt::format("network.interface{}", number), "message");
    return *mailbox;
  }

  std::shared_ptr<Offer> claim(std::size_t room, rc1000_message& message) {
    Mailbox& mailbox = mailbox_of(self_);
    const auto first = [&] {
      return std::ranges::find_if(mailbox.open, [this](const auto& offer) {
        return offer->tag == tag_ && (peer_ == RC1000_ANY_NODE || offer->from == peer_);
      });
    };
    await_peer([&] { return first() != mailbox.open.end(); }, mailbox.arrived);
    std::shared_ptr<Offer> offer = *first();
    message = {offer->from, offer->bytes};
    if (offer->bytes > room) {
      throw Error(RC1000_E_ARGUMENT,
                  "the message from node {} has {} bytes, and the buffer has room for {}",
                  offer->from, offer->bytes, room);
    }
    mailbox.open.remove(offer);
    offer->move_to(kClaimed);
    return offer;
  }

  void deliver(Offer& offer, std::span<const std::uint8_t> data) {
    const Track track = mailbox_of(self_).sent;
    const Cause record = track.add(call_.cause, [&] {
      Record message{
          .name = fmt::format("to node {}", peer_), .start = now(), .bytes = data.size()};
      message.details.add("to", peer_).add("tag", tag_);
      return message;
    });
    transmit_frames([&] { return port().send(peer_, offer.number, data, record); });
    track.end(record, now());
    offer.move_to(kDelivered);
  }

  template <typename Transmit>
  void transmit_frames(Transmit transmit) {
    fail_for_an_outage();
    machine_.checker.loops.message_started();
    const bool arrived = transmit();
    machine_.scheduler.take_turn();
    machine_.checker.loops.message_ended();
    if (arrived) return;
    machine_.scheduler.wake_all();  // wakes other threads that wait for that node
    fail_for_an_outage();
    throw abandoned_error();
  }

  void await_peer(const std::function<bool()>& peer_is_ready, const sc_core::sc_event& changed) {
    machine_.checker.waits.block(call_,
                                 {.what = awaited_,
                                  .is_satisfied = [&] { return peer_is_ready() || outage(); },
                                  .changed = changed,
                                  .timeout = timeout_,
                                  .at_deadlock = [this] { fail_for_any_outage(); }});
    if (!peer_is_ready()) fail_for_an_outage();
    deadline_ = RC1000_FOREVER;
  }

  // Called at a deadlock. No working node will send, so a failed node is reported as the cause.
  void fail_for_any_outage() {
    if (peer_ != RC1000_ANY_NODE) return;
    for (unsigned number = 0; number < machine_.nodes.size(); ++number) {
      if (const auto found = machine_.network->outage_of(number)) fail_for(*found);
    }
  }

  // The peer is already handling the message, so this wait needs no timeout.
  void await_stage(Offer& offer, Offer::Stage stage) {
    machine_.checker.waits.block(
        call_,
        {.what = [this] { return fmt::format("the rest of its exchange with node {}", peer_); },
         .is_satisfied = [&] { return offer.stage >= stage || own_outage(); },
         .changed = offer.stage_changed});
    if (offer.stage >= stage && offer.stage != kLost) return;
    fail_for_an_outage();
    throw abandoned_error();
  }

  Error abandoned_error() const {
    return {RC1000_E_NETWORK, "node {} has abandoned the message", peer_};
  }

  std::optional<Network::Outage> own_outage() const { return machine_.network->outage_of(self_); }

  std::optional<Network::Outage> outage() const {
    const auto own = own_outage();
    return own || peer_ == RC1000_ANY_NODE ? own : machine_.network->outage_of(peer_);
  }

  void fail_for_an_outage() const {
    if (const auto found = outage()) fail_for(*found);
  }

  // A node detects its own failure at once, and another node's failure after network.timeout. The
  // call's timeout may expire first.
  [[noreturn]] void fail_for(const Network::Outage& found) const {
    if (!own_outage()) {
      const Picoseconds known = found.since + machine_.settings.number("network.timeout");
      if (deadline_ < known) time_out();
      call_.caller.until = known;
      wait_until(known);
    }
    throw Error(RC1000_E_NETWORK, "{}", found.what);
  }

  void time_out() const {
    const sc_core::sc_event never;
    machine_.checker.waits.block(call_, {.what = awaited_,
                                         .is_satisfied = [] { return false; },
                                         .changed = never,
                                         .timeout = earlier_by(deadline_, now())});
  }

  Machine& machine_;
  const Call& call_;
  unsigned self_;
  unsigned peer_;
  std::uint32_t tag_;
  Picoseconds timeout_;
  Picoseconds deadline_ = RC1000_FOREVER;  // for the peer's matching call
  std::function<std::string()> awaited_;
};

// Throws unless the buffer is mapped in this process and passes the access check `allows`.
std::span<std::uint8_t> checked_buffer(const void* start, std::size_t bytes, const char* name,
                                       bool (*allows)(std::span<std::uint8_t>)) {
  if (bytes == 0) return {};
  const std::span buffer(&required(static_cast<std::uint8_t*>(const_cast<void*>(start)), name),
                         bytes);
  if (bytes >> network::kOffsetBits == 0 && is_in_address_space(buffer) && allows(buffer))
    return buffer;
  throw Error(RC1000_E_ARGUMENT,
              "the {} bytes at `{}` are not all memory that this program may access in this way",
              bytes, name);
}

}  // namespace

rc1000_status rc1000_send_at(RC1000_SITE, rc1000_node* node, unsigned to, uint32_t tag,
                             const void* data, size_t bytes, rc1000_time timeout) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    if (to == RC1000_ANY_NODE)
      throw Error(RC1000_E_ARGUMENT, "a message goes to one node, not to RC1000_ANY_NODE");
    const std::span<const std::uint8_t> message = checked_buffer(data, bytes, "data", is_readable);
    if (call.record != nullptr) call.record->bytes = bytes;
    Endpoint(machine, call, node, to, tag, timeout).send(message);
  });
}

rc1000_status rc1000_receive_at(RC1000_SITE, rc1000_node* node, unsigned from, uint32_t tag,
                                void* buffer, size_t room, rc1000_time timeout,
                                rc1000_message* message) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    const std::span<std::uint8_t> place = checked_buffer(buffer, room, "buffer", is_writable);
    rc1000_message unwanted{};
    rc1000_message& received = message != nullptr ? *message : unwanted;
    Endpoint(machine, call, node, from, tag, timeout).receive(place, received);
    if (Record* record = call.caller.calls.find(call.cause)) record->bytes = received.bytes;
  });
}
