#include "sw/fastaes/device.h"

#include <algorithm>
#include <functional>

namespace rc1000::fastaes {
namespace {

// Applies `combine` to each field of each card that `others` has.
template <typename Combine>
void combine_cards(std::vector<Device::CardWork>& cards, std::span<const Device::CardWork> others,
                   Combine combine) {
  using Work = Device::CardWork;
  cards.resize(std::max(cards.size(), others.size()));
  for (std::size_t card = 0; card < others.size(); ++card) {
    for (const auto field :
         {&Work::bytes, &Work::upload, &Work::processing, &Work::download, &Work::total}) {
      cards[card].*field = combine(cards[card].*field, others[card].*field);
    }
  }
}

}  // namespace

Device::Timers& Device::Timers::operator+=(const Timers& more) {
  busy += more.busy;
  lanes.resize(std::max(lanes.size(), more.lanes.size()));
  for (std::size_t lane = 0; lane < more.lanes.size(); ++lane) lanes[lane] += more.lanes[lane];
  combine_cards(cards, more.cards, std::plus());
  return *this;
}

Device::Timers Device::Timers::operator-(const Timers& earlier) const {
  Timers elapsed{busy - earlier.busy, lanes, cards};
  for (std::size_t lane = 0; lane < earlier.lanes.size(); ++lane)
    elapsed.lanes.at(lane) -= earlier.lanes[lane];
  combine_cards(elapsed.cards, earlier.cards, std::minus());
  return elapsed;
}

std::uint64_t Device::get(fastaes_parameter parameter) const {
  if (parameter == FASTAES_CHUNK_BYTES) return chunk_bytes();
  throw Error(RC1000_E_UNSUPPORTED, "the device has no parameter {}", static_cast<int>(parameter));
}

void Device::set(fastaes_parameter parameter, std::uint64_t /*value*/) {
  get(parameter);
  throw Error(RC1000_E_UNSUPPORTED, "this device's parameter {} can only be read",
              static_cast<int>(parameter));
}

void check(rc1000_status status) {
  if (status != RC1000_OK) throw Error(status, "{}", rc1000_error());
}

}  // namespace rc1000::fastaes
