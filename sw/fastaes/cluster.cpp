#include "sw/fastaes/cluster.h"

#include <algorithm>
#include <string>
#include <utility>

#include "sw/fastaes/buffer.h"
#include "sw/fastaes/device_group.h"

namespace rc1000::fastaes {
namespace {

constexpr unsigned kRoot = 0;

// From the root, ahead of a share.
struct Order {
  std::uint64_t bytes;
  std::uint64_t key_bytes;
  std::array<std::uint8_t, RC1000_MAX_KEY_BYTES> key;
  Counter counter;
};

// To the root. The share follows unless the node's device has failed.
struct Receipt {
  rc1000_status status;
  transfer_times times;
  std::array<char, 512> error;
};

// Blocks are dealt out evenly, and the first nodes take those that are left over.
std::span<std::uint8_t> share_of(std::span<std::uint8_t> data, std::size_t node,
                                 std::size_t nodes) {
  const auto start_of = [&, blocks = blocks_in(data.size())](std::size_t number) {
    const std::size_t before = number * (blocks / nodes) + std::min(number, blocks % nodes);
    return std::min(data.size(), before * RC1000_BLOCK_BYTES);
  };
  return data.subspan(start_of(node), start_of(node + 1) - start_of(node));
}

void on_node(std::size_t number, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    throw Error(error.status(), "node {}: {}", number, error.what());
  }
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
void serve_the_root(const Channel& root, Device& device) {
  Order order{};
  root.receive(&order, sizeof order);
  const Buffer share = make_buffer(order.bytes);
  root.receive(share.get(), order.bytes);

  Receipt receipt{};
  try {
    device.set_key({order.key.data(), order.key_bytes});
    receipt.times = crypt_share(device, order.counter, {share.get(), order.bytes});
  } catch (const Error& error) {
    receipt.status = error.status();
    std::string_view(error.what()).copy(receipt.error.data(), receipt.error.size() - 1);
  }
  root.send(&receipt, sizeof receipt);
  if (receipt.status == RC1000_OK) root.send(share.get(), order.bytes);
}

class Cluster : public Device {
 public:
  Cluster(std::vector<rc1000_node*> nodes, Kind kind)
      : nodes_(std::move(nodes)),
        tag_(static_cast<std::uint32_t>(kind)),
        devices_(nodes_.size()),
        last_timers_(nodes_.size()) {
    check(rc1000_setting(root(), "cluster.round", &round_bytes_));
    // What the settings do not allow is the same everywhere, and so names no node.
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

  // After a failure the root still sees every other node through, so that none is left waiting.
  void crypt(Counter& counter, std::span<std::uint8_t> data, transfer_times& times) override {
    const auto busy = static_cast<unsigned>(std::min(nodes_.size(), blocks_in(data.size())));
    DeviceGroup group;
    for (unsigned number = 1; number < busy; ++number) {
      group.start(nodes_[number],
                  [=, this] { serve_the_root({nodes_[number], kRoot, tag_}, *devices_[number]); });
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

  // They move on by what the busiest node's have since the last reading.
  Timers read_timers() override {
    Timers most;
    for (std::size_t number = 0; number < nodes_.size(); ++number) {
      Timers reading;
      on_node(number, [&] { reading = devices_[number]->read_timers(); });
      const Timers moved = reading - std::exchange(last_timers_[number], reading);
      if (number == kRoot || moved.busy > most.busy) most = moved;
    }
    return timers_ += most;
  }

 private:
  rc1000_node* root() const { return nodes_[kRoot]; }

  void scatter(unsigned number, const Counter& first, std::span<std::uint8_t> data) const {
    const std::span share = share_of(data, number, nodes_.size());
    Order order{.bytes = share.size(), .key_bytes = key_.size(), .counter = first};
    std::ranges::copy(key_, order.key.begin());
    advance_counter(order.counter.data(), (share.data() - data.data()) / RC1000_BLOCK_BYTES);
    const Channel node{root(), number, tag_};
    node.send(&order, sizeof order);
    node.send(share.data(), share.size());
  }

  void gather(unsigned number, std::span<std::uint8_t> data, transfer_times& slowest) const {
    const Channel node{root(), number, tag_};
    Receipt receipt{};
    node.receive(&receipt, sizeof receipt);
    if (receipt.status != RC1000_OK) {
      on_node(number, [&receipt] { throw Error(receipt.status, "{}", receipt.error.data()); });
    }
    const std::span share = share_of(data, number, nodes_.size());
    node.receive(share.data(), share.size());
    slowest.upload = std::max(slowest.upload, receipt.times.upload);
    slowest.download = std::max(slowest.download, receipt.times.download);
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
