// Presents all the RC1000 cards of a node (one simulated computer) as one Device.
//
// A chunk (the data of one crypt() call) is at most the size of all the cards' banks. Each chunk,
// however short, is divided evenly, and every card processes its share in its own simulated thread.
// The cards' phases overlap, so the upload and download times of a chunk are the longest that any
// card took, including its waits for the bus. The processing time is that of the card whose timer
// advanced most.
#pragma once

#include <functional>

#include "sw/fastaes/device.h"

namespace rc1000::fastaes {

using CardOpener = std::function<std::unique_ptr<Device>(unsigned card)>;

// Opens the cards concurrently. If `count` is 1, the result is that card itself. Otherwise an error
// names its card, and is thrown after the other cards have finished their shares.
std::unique_ptr<Device> open_cards(rc1000_node* node, std::size_t count, const CardOpener& open);

}  // namespace rc1000::fastaes
