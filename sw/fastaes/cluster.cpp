#include "sw/fastaes/cluster.h"

#include <algorithm>
#include <string>
#include <utility>

#include "sw/fastaes/buffer.h"
#include "sw/fastaes/device_group.h"
#include "sw/fastaes/node_devices.h"
#include "sw/fastaes/shares.h"

namespace rc1000::fastaes {
namespace {

constexpr unsigned kRoot = 0;

// The root sends this before a share.
struct Request {
  std::uint64_t bytes;
  std::uint64_t key_bytes;
  std::array<std::uint8_t, RC1000_MAX_KEY_BYTES> key;
  Counter counter;
};

// A node sends this to the root. The share follows unless the node's device has failed.
struct Reply {
  rc1000_status status;
  transfer_times times;
  std::array<char, 512> error;
};

void on_node(std::size_t number, const std::function<void()>& work) {
  on_part("node", number, work);
}

transfer_times crypt_share(Device& device, Counter counter, std::span<std::uint8_t> share) {
  transfer_times times{};
  for (std::size_t done = 0; done < share.size(); done += device.chunk_bytes()) {
    device.crypt(counter, share.subspan(done, std::min(device.chunk_bytes(), share.size() - done)),
                 times);
  }
  return times;
}

// A node's end of its exchanges with another.
struct Channel {
  rc1000_node* node;
  unsigned peer;
  std::uint32_t tag;

  void send(const void* data, std::size_t bytes) const {
    check(rc1000_send(node, peer, tag, data, bytes, RC1000_FOREVER));
  }
  void receive(void* buffer, std::size_t bytes) const {
    check(rc1000_receive(node, peer, tag, buffer, bytes, RC1000_FOREVER, nullptr));
  }
};

// The program of every node but the root.
void run_worker(const Channel& root, Device& device) {
  Request request{};
  root.receive(&request, sizeof request);
  const Buffer share = make_buffer(request.bytes);
  root.receive(share.get(), request.bytes);

  Reply reply{};
  try {
    device.set_key({request.key.data(), request.key_bytes});
    reply.times = crypt_share(device, request.counter, {share.get(), request.bytes});
  } catch (const Error& error) {
    reply.status = error.status();
    std::string_view(error.what()).copy(reply.error.data(), reply.error.size() - 1);
  }
  root.send(&reply, sizeof reply);
  if (reply.status == RC1000_OK) root.send(share.get(), request.bytes);
}

class Cluster : public Device {
 public:
  Cluster(std::vector<rc1000_node*> nodes, Kind kind)
      : nodes_(std::move(nodes)),
        tag_(static_cast<std::uint32_t>(kind)),
        devices_(nodes_.size()),
        last_timers_(nodes_.size()) {
    check(rc1000_setting(root(), "cluster.round", &round_bytes_));
    // An invalid setting would fail on every node, so an error here is not prefixed with "node 0".
    devices_[kRoot] = open_device(root(), kind);
    DeviceGroup group;
    for (std::size_t number = 1; number < nodes_.size(); ++number) {
      group.start(nodes_[number], [=, this] {
        on_node(number, [&] { devices_[number] = open_device(nodes_[number], kind); });
      });
    }
    group.finish();
  }

  std::size_t chunk_bytes() const override {
    return round_bytes_ - round_bytes_ % RC1000_BLOCK_BYTES;
  }
  std::size_t nodes() const override { return nodes_.size(); }
  unsigned cipher() const override { return devices_[kRoot]->cipher(); }
  Verification verification() const override {
    const Verification own = devices_[kRoot]->verification();
    return own == Verification::kIsOpenSsl ? Verification::kOnlyTheTransfers : own;
  }

  std::uint64_t get(fastaes_parameter parameter) const override {
    return devices_[kRoot]->get(parameter);
  }
  void set(fastaes_parameter parameter, std::uint64_t value) override {
    for (const auto& device : devices_) device->set(parameter, value);
  }

  void set_key(std::span<const std::uint8_t> key) override {
    on_node(kRoot, [&] { devices_[kRoot]->set_key(key); });
    key_.assign(key.begin(), key.end());
  }

  // After a failure the root still completes its exchange with every node, so that none blocks.
  void crypt(Counter& counter, std::span<std::uint8_t> data, transfer_times& times) override {
    const auto busy = static_cast<unsigned>(std::min(nodes_.size(), blocks_in(data.size())));
    DeviceGroup group;
    for (unsigned number = 1; number < busy; ++number) {
      group.start(nodes_[number],
                  [=, this] { run_worker({nodes_[number], kRoot, tag_}, *devices_[number]); });
    }

    rc1000_time start = rc1000_now(root());
    for (unsigned number = 1; number < busy; ++number)
      group.attempt([&] { scatter(number, counter, data); });
    times.scatter += rc1000_now(root()) - start;

    transfer_times slowest{};
    const auto own_share = [&] {
      slowest = crypt_share(*devices_[kRoot], counter, share_of(data, kRoot, nodes_.size()));
    };
    if (!group.has_failed()) group.attempt([&] { on_node(kRoot, own_share); });

    start = rc1000_now(root());
    for (unsigned number = 1; number < busy; ++number)
      group.attempt([&] { gather(number, data, slowest); });
    times.gather += rc1000_now(root()) - start;
    group.finish();

    times.upload += slowest.upload;
    times.download += slowest.download;
    advance_counter(counter.data(), blocks_in(data.size()));
  }

  // The timers advance by as much as the busiest node's have since the last reading.
  Timers read_timers() override {
    Timers most;
    std::vector<CardWork> cards;
    for (std::size_t number = 0; number < nodes_.size(); ++number) {
      Timers reading;
      on_node(number, [&] { reading = devices_[number]->read_timers(); });
      const Timers elapsed = reading - std::exchange(last_timers_[number], reading);
      if (number == kRoot || elapsed.busy > most.busy) most = elapsed;
      cards.insert(cards.end(), elapsed.cards.begin(), elapsed.cards.end());
    }
    most.cards = std::move(cards);
    return timers_ += most;
  }

 private:
  rc1000_node* root() const { return nodes_[kRoot]; }

  void scatter(unsigned number, const Counter& first, std::span<std::uint8_t> data) const {
    const std::span share = share_of(data, number, nodes_.size());
    Request request{
        .bytes = share.size(), .key_bytes = key_.size(), .counter = counter_of(share, data, first)};
    std::ranges::copy(key_, request.key.begin());
    const Channel node{root(), number, tag_};
    node.send(&request, sizeof request);
    node.send(share.data(), share.size());
  }

  void gather(unsigned number, std::span<std::uint8_t> data, transfer_times& slowest) const {
    const Channel node{root(), number, tag_};
    Reply reply{};
    node.receive(&reply, sizeof reply);
    if (reply.status != RC1000_OK) {
      on_node(number, [&reply] { throw Error(reply.status, "{}", reply.error.data()); });
    }
    const std::span share = share_of(data, number, nodes_.size());
    node.receive(share.data(), share.size());
    slowest.upload = std::max(slowest.upload, reply.times.upload);
    slowest.download = std::max(slowest.download, reply.times.download);
  }

  std::vector<rc1000_node*> nodes_;
  std::uint32_t tag_;  // so that clusters of two kinds can work at once
  std::vector<std::unique_ptr<Device>> devices_;
  std::uint64_t round_bytes_ = 0;
  std::vector<std::uint8_t> key_;
  std::vector<Timers> last_timers_;
  Timers timers_;
};

}  // namespace

std::unique_ptr<Device> open_on_every_node(rc1000_machine* machine, Kind kind) {
  rc1000_node* root = nullptr;
  std::uint64_t count = 0;
  check(rc1000_get_node(machine, kRoot, &root));
  check(rc1000_setting(root, "cluster.nodes", &count));
  if (count == 1) return open_device(root, kind);
  std::vector<rc1000_node*> nodes(count);
  for (unsigned number = 0; number < count; ++number)
    check(rc1000_get_node(machine, number, &nodes[number]));
  return std::make_unique<Cluster>(std::move(nodes), kind);
}

}  // namespace rc1000::fastaes
