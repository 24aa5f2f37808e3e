// Describes the state of an RC1000, from what a debugger can read. Nothing here has a side effect.
#pragma once

#include <string>
#include <vector>

#include "models/board/board.h"

namespace rc1000::platform {

// A sentence for each part of the card that a wait may depend on.
std::vector<std::string> state_of_card(board::Board& board);

// The next descriptors of each DMA channel that follows a chain.
std::vector<std::string> unread_descriptors(board::Plx9080& plx);

}  // namespace rc1000::platform
