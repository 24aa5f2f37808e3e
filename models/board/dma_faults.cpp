// Selection and reporting of injected DMA faults.
#include "models/board/dma_faults.h"

#include <fmt/core.h>

#include "base/units.h"
#include "models/pci/transaction.h"

namespace rc1000::board {

std::optional<DmaFaults::Injection> DmaFaults::choose(std::uint32_t bytes) {
  for (unsigned kind = 0; kind < kKinds && bytes > 0; ++kind) {
    Fault& fault = plan_[kind];
    if (!fault.should_inject()) continue;
    const auto before = fault.below(divide_up(bytes, pci::kWordBytes)) * pci::kWordBytes;
    return Injection{static_cast<Kind>(kind), static_cast<std::uint32_t>(bytes - before),
                     fault.delay(), static_cast<std::uint8_t>(1U << fault.below(8))};
  }
  return std::nullopt;
}

void DmaFaults::announce(const Injection& injection, unsigned channel,
                         const FaultSite& site) const {
  constexpr const char* kEffects[] = {"is retried for ", "gets a master abort",
                                      "gets a target abort", "moves a wrong bit",
                                      "stalls until it is aborted"};
  plan_[injection.kind].announce(
      recorder_, site,
      fmt::format("at local address {:#x}, DMA channel {} {}{}", site.local_address.value_or(0),
                  channel, kEffects[injection.kind],
                  injection.kind == kRetryStorm ? format_time(injection.duration) : ""));
}

}  // namespace rc1000::board
