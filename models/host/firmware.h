// The bus set-up that a BIOS performs before any driver runs: it finds the functions, sizes their
// BARs, and assigns addresses, a latency timer and an interrupt number. It uses only configuration
// cycles.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/host/bridge.h"
#include "models/pci/function.h"

namespace rc1000::host {

struct FoundFunction {
  struct Window {
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;  // 0 for a BAR that is absent, or that did not fit
  };

  Bridge* bridge = nullptr;
  unsigned slot = 0;
  std::uint16_t vendor_id = 0;
  std::uint16_t device_id = 0;
  unsigned interrupt = 0;
  std::array<Window, pci::kBars> bars;
};

struct BusPlan {
  FoundFunction::Window window;  // the addresses that BARs may have
  unsigned first_interrupt = 0;  // slot n is wired to this + n mod kInterruptsPerBus
  unsigned latency_timer = 0;
};

inline constexpr unsigned kInterruptsPerBus = 4;

// Blocks, so call it from an SC_THREAD. Decoding and bus mastering are left off.
std::vector<FoundFunction> enumerate(Bridge& bridge, const BusPlan& plan);

}  // namespace rc1000::host
