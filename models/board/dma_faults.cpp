#include "models/board/dma_faults.h"

#include <fmt/core.h>

#include "base/units.h"
#include "models/pci/transaction.h"

namespace rc1000::board {

std::optional<DmaFaults::Strike> DmaFaults::draw(std::uint32_t bytes) {
  for (unsigned kind = 0; kind < kKinds && bytes > 0; ++kind) {
    Fault& fault = plan_[kind];
    if (!fault.strikes()) continue;
    const auto before = fault.below(divide_up(bytes, pci::kWordBytes)) * pci::kWordBytes;
    return Strike{static_cast<Kind>(kind), static_cast<std::uint32_t>(bytes - before),
                  fault.delay(), static_cast<std::uint8_t>(1U << fault.below(8))};
  }
  return std::nullopt;
}

void DmaFaults::announce(const Strike& strike, unsigned channel, const FaultSite& site) const {
  constexpr const char* kEffects[] = {"is retried for ", "meets a master abort",
                                      "meets a target abort", "moves a wrong bit",
                                      "stalls until it is aborted"};
  plan_[strike.kind].announce(
      recorder_, site,
      fmt::format("at local address {:#x}, DMA channel {} {}{}", site.local_address.value_or(0),
                  channel, kEffects[strike.kind],
                  strike.kind == kRetryStorm ? format_time(strike.duration) : ""));
}

}  // namespace rc1000::board
