// Selection and reporting of injected DMA faults.
#include "models/pci/dma_faults.h"

#include <fmt/core.h>

#include "base/units.h"
#include "models/pci/transaction.h"

namespace rc1000::pci {

std::optional<DmaFaults::Injection> DmaFaults::choose(std::uint32_t bytes) {
  for (unsigned kind = 0; kind < kKinds && bytes > 0; ++kind) {
    Fault& fault = plan_[kind];
    if (!fault.should_inject()) continue;
    const auto before = fault.below(divide_up(bytes, kWordBytes)) * kWordBytes;
    return Injection{static_cast<Kind>(kind), static_cast<std::uint32_t>(bytes - before),
                     fault.delay(), static_cast<std::uint8_t>(1U << fault.below(8))};
  }
  return std::nullopt;
}

void DmaFaults::announce(const Injection& injection, std::string_view subject,
                         const FaultSite& site) const {
  constexpr const char* kEffects[] = {"is retried for ", "gets a master abort",
                                      "gets a target abort", "moves a wrong bit",
                                      "stalls until it is aborted"};
  plan_[injection.kind].announce(
      recorder_, site,
      fmt::format("{} {}{}", subject, kEffects[injection.kind],
                  injection.kind == kRetryStorm ? format_time(injection.duration) : ""));
}

}  // namespace rc1000::pci
