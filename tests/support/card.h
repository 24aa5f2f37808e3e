// For tests that act as a driver: a machine with the RC1000 found, enabled and mapped.
#pragma once

#include <rc1000/card.h>
#include <rc1000/regs/board.h>
#include <rc1000/regs/plx9080.h>

#include "drivers/common/driver.h"
#include "tests/support/rig.h"

namespace rc1000::test {

// One card of an open machine.
struct CardDriver {
  CardDriver(rc1000_node* node, unsigned index) {
    EXPECT_OK(
        rc1000_find_device(node, RC1000_CARD_VENDOR_ID, RC1000_CARD_DEVICE_ID, index, &device));
    EXPECT_OK(rc1000_set_decode(device, 1));
    EXPECT_OK(rc1000_set_master(device, 1));
    EXPECT_OK(rc1000_map_bar(device, RC1000_CARD_BAR_PLX, &plx));
    EXPECT_OK(rc1000_map_bar(device, RC1000_CARD_BAR_BOARD, &board));
  }

  static std::uint32_t get(rc1000_bar* bar, unsigned offset) {
    std::uint32_t value = 0;
    EXPECT_OK(rc1000_read32(bar, offset, &value));
    return value;
  }
  static void set(rc1000_bar* bar, unsigned offset, std::uint32_t value) {
    EXPECT_OK(rc1000_write32(bar, offset, value));
  }

  // Requests the SRAM banks in this bit mask for the host, and polls until they are granted.
  void take_banks(unsigned banks) const {
    set(board, RC1000_BOARD_BANK_REQUEST, banks);
    while ((get(board, RC1000_BOARD_BANK_STATUS) & banks) != banks) continue;
  }

  // Starts a single (unchained) DMA transfer on channel 0, with its interrupt enabled.
  rc1000_status start_dma(std::uint64_t bus_address, unsigned bytes, bool to_host = false) const {
    set(plx, PLX9080_INTCSR, PLX9080_INTCSR_PCI_ENABLE | PLX9080_INTCSR_DMA0_ENABLE);
    set(plx, PLX9080_DMAMODE0,
        PLX9080_DMAMODE_WIDTH | PLX9080_DMAMODE_BURST | PLX9080_DMAMODE_DONE_INTERRUPT |
            PLX9080_DMAMODE_INTERRUPT_TO_PCI);
    set(plx, PLX9080_DMAPADR0, bus_address);
    set(plx, PLX9080_DMALADR0, 0);
    set(plx, PLX9080_DMASIZ0, bytes);
    set(plx, PLX9080_DMADPR0, to_host ? PLX9080_DMADPR_TO_PCI : 0);
    return rc1000_write8(plx, PLX9080_DMACSR0, PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START);
  }
  void acknowledge_dma() const {
    EXPECT_OK(rc1000_write8(plx, PLX9080_DMACSR0,
                            PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_CLEAR_INTERRUPT));
    get(plx, PLX9080_INTCSR);
  }

  rc1000_device* device = nullptr;
  rc1000_bar* plx = nullptr;
  rc1000_bar* board = nullptr;
};

struct Card : Rig, CardDriver {
  explicit Card(const std::string& assignments = "") : Card(Arrangement(assignments)) {}
  explicit Card(const Arrangement& arrangement) : Rig(arrangement), CardDriver(node(), 0) {}

  rc1000_time now() const { return rc1000_now(node()); }

  std::string last_message() const {
    return diagnostics().empty() ? "" : diagnostics().back().message;
  }

  // Starts a simulated thread. `body` must outlive the thread.
  rc1000_thread* start(std::function<void()>& body) const {
    rc1000_thread* thread = nullptr;
    const auto call = [](void* context) { (*static_cast<std::function<void()>*>(context))(); };
    EXPECT_OK(rc1000_thread_start(node(), call, &body, &thread));
    return thread;
  }
};

}  // namespace rc1000::test
