#include "sw/fastaes/card_group.h"

#include <utility>

#include "sw/fastaes/device_group.h"
#include "sw/fastaes/shares.h"

namespace rc1000::fastaes {
namespace {

class CardGroup : public Device {
 public:
  CardGroup(rc1000_node* node, std::size_t count, const CardOpener& open)
      : node_(node), cards_(count) {
    on_cards(count, [&](unsigned number) { cards_[number].device = open(number); });
  }

  std::size_t chunk_bytes() const override { return cards_.size() * first().chunk_bytes(); }
  unsigned cipher() const override { return first().cipher(); }
  Verification verification() const override { return first().verification(); }

  std::uint64_t get(fastaes_parameter parameter) const override {
    return parameter == FASTAES_CHUNK_BYTES ? chunk_bytes() : first().get(parameter);
  }
  void set(fastaes_parameter parameter, std::uint64_t value) override {
    for (const Card& card : cards_) card.device->set(parameter, value);
  }

  // The first card loads the key now, which validates it. The others load it with their next share,
  // so that a key for a few blocks is not sent to cards that have no work.
  void set_key(std::span<const std::uint8_t> key) override {
    on_part("card", 0, [&] { first().set_key(key); });
    key_.assign(key.begin(), key.end());
    for (Card& card : std::span(cards_).subspan(1)) card.needs_key = true;
  }

  void crypt(Counter& counter, std::span<std::uint8_t> data, transfer_times& times) override {
    transfer_times longest{};
    on_cards(std::min(cards_.size(), blocks_in(data.size())), [&](unsigned number) {
      const std::span share = share_of(data, number, cards_.size());
      const transfer_times own = crypt_on(cards_[number], counter_of(share, data, counter), share);
      longest.upload = std::max(longest.upload, own.upload);
      longest.download = std::max(longest.download, own.download);
    });
    times.upload += longest.upload;
    times.download += longest.download;
    advance_counter(counter.data(), blocks_in(data.size()));
  }

  Timers read_timers() override {
    Timers all;
    rc1000_time longest = 0;
    for (std::size_t number = 0; number < cards_.size(); ++number) {
      Card& card = cards_[number];
      Timers reading;
      on_part("card", number, [&] { reading = card.device->read_timers(); });
      longest = std::max(longest, reading.busy - std::exchange(card.work.processing, reading.busy));
      all.lanes.insert(all.lanes.end(), reading.lanes.begin(), reading.lanes.end());
      all.cards.push_back(card.work);
    }
    busy_ += longest;
    all.busy = busy_;
    return all;
  }

 private:
  struct Card {
    std::unique_ptr<Device> device;
    bool needs_key = false;
    CardWork work;
  };

  Device& first() const { return *cards_.front().device; }

  // Runs `work` for the first `count` cards at once, and waits for all. Card 0 uses this thread.
  void on_cards(std::size_t count, const std::function<void(unsigned)>& work) const {
    const auto on_card = [&work](unsigned number) {
      on_part("card", number, [&] { work(number); });
    };
    DeviceGroup group;
    for (unsigned number = 1; number < count; ++number) {
      group.start(node_, [&on_card, number] { on_card(number); });
    }
    group.attempt([&on_card] { on_card(0); });
    group.finish();
  }

  transfer_times crypt_on(Card& card, Counter counter, std::span<std::uint8_t> share) const {
    const rc1000_time start = rc1000_now(node_);
    if (card.needs_key) card.device->set_key(key_);
    card.needs_key = false;
    transfer_times times{};
    card.device->crypt(counter, share, times);
    card.work.bytes += share.size();
    card.work.upload += times.upload;
    card.work.download += times.download;
    card.work.total += rc1000_now(node_) - start;
    return times;
  }

  rc1000_node* node_;
  std::vector<Card> cards_;
  std::vector<std::uint8_t> key_;
  rc1000_time busy_ = 0;
};

}  // namespace

std::unique_ptr<Device> open_cards(rc1000_node* node, std::size_t count, const CardOpener& open) {
  if (count == 1) return open(0);
  return std::make_unique<CardGroup>(node, count, open);
}

}  // namespace rc1000::fastaes
