// Checks on DMA descriptors, and detection of descriptor chains that never end.
#include "models/board/chain_rules.h"

#include <fmt/core.h>
#include <rc1000/regs/plx9080.h>

#include <bit>

#include "models/tlm/kernel_time.h"
#include "models/tlm/reporting.h"

namespace rc1000::board {
namespace {

// How long a ring may run without being serviced by the driver, with and without an interrupt
// enabled.
constexpr Picoseconds kTimeoutWithInterrupt = kSecond / 10;
constexpr Picoseconds kTimeoutWithoutInterrupt = 10 * kSecond;
constexpr unsigned kMaxPolls = 100;

constexpr std::uint32_t kLocationBits = PLX9080_DMADPR_NEXT | PLX9080_DMADPR_IN_PCI;

}  // namespace

ChainRules::ChainRules(Recorder& recorder, unsigned channel, const Cause& start, std::uint32_t mode)
    : recorder_(&recorder), channel_(channel), start_(start), mode_(mode), served_at_(now()) {}

void ChainRules::fetching(std::uint32_t pointer) {
  const std::uint32_t address = pointer & PLX9080_DMADPR_NEXT;
  if (loaded_ > 0 && address == 0) {
    flag_no_last("address 0");
  } else if ((pointer & PLX9080_DMADPR_IN_PCI) == 0 && address >= RC1000_CARD_LOCAL_BOARD) {
    report_violation(
        Rule::kBadDescriptor,
        fmt::format("looks for descriptor {} at {:#010x} on the card's local bus, where there "
                    "is no memory",
                    loaded_, address),
        "DMADPR", "IN_PCI",
        "set PLX9080_DMADPR_IN_PCI in every pointer to a descriptor in host memory");
  }
  detect_ring(pointer & kLocationBits);
}

void ChainRules::found_no_memory(std::uint32_t address) const {
  if (loaded_ > 0 && address == last_address_ + sizeof(plx9080_descriptor))
    flag_no_last("the end of the descriptors' memory");
}

void ChainRules::flag_no_last(const std::string& next) const {
  report_violation(Rule::kBadDescriptor,
                   fmt::format("goes on to {} after descriptor {}, which is not marked as the last",
                               next, loaded_ - 1),
                   "DMADPR", "LAST",
                   "set PLX9080_DMADPR_LAST in the last descriptor's `next`, and write each "
                   "descriptor before the channel can reach it");
}

void ChainRules::served() {
  served_at_ = now();
  has_been_served_ = true;
  polls_ = 0;
}

void ChainRules::polled() {
  if (ring_ && ++polls_ == kMaxPolls && !has_been_served_ && !ring_interrupts_) flag_endless();
}

void ChainRules::timed_out() {
  if (ring_ && !has_been_served_ && !ring_interrupts_) flag_endless();
}

void ChainRules::flag_endless() {
  if (std::exchange(endless_, true)) return;
  report_violation(
      Rule::kEndlessChain,
      fmt::format("has come back to the descriptor at {:#010x}, and will never be done{}",
                  mark_ & PLX9080_DMADPR_NEXT,
                  ring_interrupts_ ? "; the ring's interrupt is never serviced" : ""),
      "DMADPR", "LAST");
}

void ChainRules::detect_ring(std::uint32_t pointer) {
  if (endless_) return;
  if (loaded_ > marked_at_ && pointer == mark_) {
    ring_ = true;
    ring_interrupts_ = interrupts_since_mark_;
    const bool is_awaited =
        ring_interrupts_ || polls_ >= kMaxPolls || (mode_ & PLX9080_DMAMODE_DONE_INTERRUPT) != 0;
    if (now() - served_at_ > (is_awaited ? kTimeoutWithInterrupt : kTimeoutWithoutInterrupt))
      return flag_endless();
  }
  if (loaded_ != 0 && !std::has_single_bit(loaded_)) return;
  mark_ = pointer;
  marked_at_ = loaded_;
  interrupts_since_mark_ = false;
}

void ChainRules::loaded(std::uint32_t pointer, const plx9080_descriptor& descriptor) {
  interrupts_since_mark_ |= (descriptor.next & PLX9080_DMADPR_INTERRUPT) != 0;
  const auto has = [&](const std::string& what) {
    return fmt::format("has read descriptor {}, at {:#010x}, which {}", loaded_,
                       pointer & PLX9080_DMADPR_NEXT, what);
  };
  const std::uint64_t end = std::uint64_t{descriptor.local_address} + descriptor.bytes;
  if (descriptor.bytes > PLX9080_DMASIZ_BYTES) {
    report_violation(
        Rule::kBadDescriptor,
        has(fmt::format("has a count of {:#x}, too much for 23 bits", descriptor.bytes)), "DMASIZ",
        "BYTES", "split the block; the words are bus address, local address, count and next");
  } else if (loaded_ > 0 && (descriptor.pci_address | descriptor.local_address | descriptor.bytes |
                             descriptor.next) == 0) {
    flag_no_last(fmt::format("an empty descriptor at {:#010x}", pointer & PLX9080_DMADPR_NEXT));
  } else if (descriptor.bytes == 0 && (mode_ & PLX9080_DMAMODE_CLEAR_COUNT) == 0) {
    report_violation(Rule::kBadDescriptor, has("has a count of zero"), "DMASIZ", "BYTES",
                     "fill in every descriptor before the start, and align each to 16 bytes");
  } else if (descriptor.local_address < RC1000_CARD_LOCAL_BOARD && end > RC1000_CARD_LOCAL_BOARD) {
    report_violation(
        Rule::kBadDescriptor,
        has(fmt::format("runs {} bytes past the end of the SRAM", end - RC1000_CARD_LOCAL_BOARD)),
        "DMALADR", "ADDRESS", "keep each block within the SRAM's 8 MiB");
  }
  last_address_ = pointer & PLX9080_DMADPR_NEXT;
  ++loaded_;
}

void ChainRules::check_block(std::uint32_t bytes) const {
  if (bytes != 0) return;
  report_violation(Rule::kBadDescriptor, "is started on one block of zero bytes", "DMASIZ", "BYTES",
                   "write DMASIZ before each start, or set DMAMODE.CHAIN to follow descriptors");
}

void ChainRules::report_violation(Rule rule, const std::string& what, const char* register_name,
                                  const char* field, std::string fix) const {
  flag(*recorder_,
       {rule, fmt::format("DMA channel {} {}", channel_, what),
        fmt::format("{}{}.{}", register_name, channel_, field), start_, std::move(fix)});
}

}  // namespace rc1000::board
