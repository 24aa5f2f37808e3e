// Several cards in one node.
#include <rc1000/regs/pci.h>

#include <set>

#include "base/error.h"
#include "tests/support/card.h"

namespace rc1000::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr unsigned kBytes = 64 * kKiB;

// Coherent memory of one card.
struct DmaBuffer {
  explicit DmaBuffer(const CardDriver& card, const Bytes& contents = Bytes(kBytes)) {
    EXPECT_OK(rc1000_dma_alloc(card.device, kBytes, &data, &address));
    std::ranges::copy(contents, static_cast<std::uint8_t*>(data));
  }
  Bytes bytes() const {
    return {static_cast<std::uint8_t*>(data), static_cast<std::uint8_t*>(data) + kBytes};
  }

  void* data = nullptr;
  std::uint64_t address = 0;
};

bool dma_interrupt_is_pending(const CardDriver& card) {
  return (CardDriver::get(card.plx, PLX9080_INTCSR) & PLX9080_INTCSR_DMA0) != 0;
}

void finish_dma(const CardDriver& card) {
  do {
    ASSERT_OK(rc1000_irq_wait(card.device, 10 * RC1000_MS));
  } while (!dma_interrupt_is_pending(card));
  card.acknowledge_dma();
}

std::uint32_t config(const CardDriver& card, unsigned offset, unsigned bytes = 4) {
  std::uint32_t value = 0;
  EXPECT_OK(rc1000_config_read(card.device, offset, bytes, &value));
  return value;
}

std::uint32_t sram_address(const CardDriver& card) {
  return config(card, RC1000_PCI_BAR0 + 4 * RC1000_CARD_BAR_SRAM);
}

struct TwoCards : Card {
  explicit TwoCards(const std::string& settings = "")
      : Card("pci.cards=2," + settings), second(node(), 1) {
    take_banks(1);
    second.take_banks(1);
  }

  CardDriver second;
};

TEST(Cards, CardsGetDistinctAddressesAndInterruptLines) {
  const Rig rig("pci.cards=4");
  std::set<std::uint32_t> addresses;
  std::set<std::uint32_t> lines;
  for (unsigned index = 0; index < 4; ++index) {
    const CardDriver card(rig.node(), index);
    addresses.insert(sram_address(card));
    lines.insert(config(card, RC1000_PCI_INTERRUPT_LINE, 1));
  }
  EXPECT_EQ(addresses.size(), 4);
  EXPECT_EQ(lines.size(), 4);
  rc1000_device* fifth = nullptr;
  EXPECT_FAILS(rc1000_find_device(rig.node(), RC1000_CARD_VENDOR_ID, RC1000_ANY_ID, 4, &fifth),
               RC1000_E_NOT_FOUND, "4 were found");
}

TEST(Cards, TwoDmasShareTheBus) {
  const TwoCards cards;
  const DmaBuffer one(cards);
  const DmaBuffer other(cards.second);
  rc1000_time start = cards.now();
  EXPECT_OK(cards.start_dma(one.address, kBytes));
  finish_dma(cards);
  const double alone = seconds(cards.now() - start);

  start = cards.now();
  EXPECT_OK(cards.start_dma(one.address, kBytes));
  EXPECT_OK(cards.second.start_dma(other.address, kBytes));
  finish_dma(cards);
  const double first_done = seconds(cards.now() - start);
  finish_dma(cards.second);
  // A burst takes 33 clocks alone. A card's two idle clocks now include the other's bus turnaround,
  // so each burst takes 32. The cards alternate, so both finish at the end.
  EXPECT_NEAR(first_done / alone, 2 * 32 / 33.0, 0.02);
  EXPECT_NEAR(seconds(cards.now() - start) / alone, 2 * 32 / 33.0, 0.03);
  EXPECT_THAT(cards.rules(), IsEmpty());
}

// Host to card 0, by peer-to-peer DMA to card 1, and back to the host. Returns the time.
rc1000_time copy_through_both(const std::string& settings, bool second_pulls) {
  const TwoCards cards(settings);
  const Bytes data = noise(kBytes);
  const DmaBuffer source(cards, data);
  const DmaBuffer result(cards.second);
  EXPECT_OK(cards.start_dma(source.address, kBytes));
  finish_dma(cards);
  const CardDriver& master = second_pulls ? cards.second : cards;
  const CardDriver& target = second_pulls ? cards : cards.second;
  EXPECT_OK(master.start_dma(sram_address(target), kBytes, !second_pulls));
  finish_dma(master);
  EXPECT_OK(cards.second.start_dma(result.address, kBytes, true));
  finish_dma(cards.second);
  EXPECT_TRUE(result.bytes() == data);
  EXPECT_THAT(cards.rules(), IsEmpty());
  return cards.now();
}

TEST(Cards, PeerToPeerDmaIsIdenticalWithoutShortcuts) {
  for (const bool pulls : {false, true}) {
    EXPECT_EQ(copy_through_both("", pulls), copy_through_both("simulation.shortcuts=false", pulls));
  }
}

TEST(Cards, PeerToPeerDmaRequiresTargetBankAndDecoding) {
  const TwoCards cards("check.sram-never-written=off");
  const std::uint32_t address = sram_address(cards.second);
  EXPECT_OK(cards.start_dma(address + RC1000_CARD_BANK_BYTES, 4, true));
  EXPECT_FAILS(rc1000_delay(cards.node(), RC1000_MS), RC1000_E_RULE, "card 1 (board1): ");
  EXPECT_THAT(cards.rules(), ElementsAre("bank-not-owned"));
  cards.acknowledge_dma();

  EXPECT_OK(rc1000_set_decode(cards.second.device, 0));
  EXPECT_OK(cards.start_dma(address, 4, true));
  EXPECT_FAILS(rc1000_delay(cards.node(), RC1000_MS), RC1000_E_RULE,
               "lies in BAR2 of card 1 (board1), whose memory decoding is off");
}

TEST(Cards, WrongDeviceDmaReportNamesBothCards) {
  const TwoCards cards;
  Bytes buffer = noise(4096);
  rc1000_mapping* mapping = nullptr;
  const rc1000_dma_segment* segments = nullptr;
  std::size_t count = 0;
  ASSERT_OK(
      rc1000_dma_map(cards.device, buffer.data(), buffer.size(), RC1000_DMA_TO_DEVICE, &mapping));
  ASSERT_OK(rc1000_dma_segments(mapping, &segments, &count));
  EXPECT_OK(cards.second.start_dma(segments->bus_address, 4096));
  EXPECT_FAILS(rc1000_delay(cards.node(), RC1000_MS), RC1000_E_RULE, "for card 0 (board)");
  ASSERT_THAT(cards.rules(), ElementsAre("dma-wrong-device"));
  EXPECT_EQ(cards.diagnostics()[0].device, "board1");

  const DmaBuffer coherent(cards);
  EXPECT_FAILS(rc1000_dma_free(cards.second.device, coherent.data), RC1000_E_RULE,
               "belongs to card 0 (board)");
}

TEST(Cards, ViolationFromOneSourceLineIsReportedPerCard) {
  const TwoCards cards("check.reserved-write=warn");
  for (rc1000_bar* board : {cards.board, cards.second.board, cards.board}) {
    Card::set(board, RC1000_BOARD_BANK_REQUEST, 0x101);
  }
  ASSERT_THAT(cards.rules(), ElementsAre("reserved-write", "reserved-write"));
  EXPECT_THAT(cards.diagnostics()[0].message, testing::StartsWith("card 0 (board): "));
  EXPECT_THAT(cards.diagnostics()[1].message, testing::StartsWith("card 1 (board1): "));
}

TEST(Cards, CardsHaveSeparateDesignsAndSram) {
  const TwoCards cards;
  EXPECT_OK(rc1000_load_design(cards.device, "aes"));
  EXPECT_OK(rc1000_load_design(cards.second.device, RC1000_BLUR_DESIGN));
  EXPECT_FAILS(rc1000_irq_wait(cards.device, RC1000_US), RC1000_E_TIMEOUT, "the design aes is");
  EXPECT_FAILS(rc1000_irq_wait(cards.second.device, RC1000_US), RC1000_E_TIMEOUT,
               "the design blur is");

  void* first = nullptr;
  void* second = nullptr;
  ASSERT_OK(rc1000_sram_pointer(cards.device, &first));
  ASSERT_OK(rc1000_sram_pointer(cards.second.device, &second));
  *static_cast<std::uint32_t*>(first) = 1;
  *static_cast<std::uint32_t*>(second) = 2;
  rc1000_bar* sram = nullptr;
  ASSERT_OK(rc1000_map_bar(cards.device, RC1000_CARD_BAR_SRAM, &sram));
  EXPECT_EQ(Card::get(sram, 0), 1);
  ASSERT_OK(rc1000_map_bar(cards.second.device, RC1000_CARD_BAR_SRAM, &sram));
  EXPECT_EQ(Card::get(sram, 0), 2);
}

// For each of 32 DMAs, whether its interrupt was lost.
std::vector<bool> lost_interrupts(const CardDriver& card) {
  const DmaBuffer buffer(card);
  std::vector<bool> lost;
  for (int i = 0; i < 32; ++i) {
    int interrupted = 0;
    EXPECT_OK(card.start_dma(buffer.address, 64));
    EXPECT_OK(rc1000_irq_sleep(card.device, 100 * RC1000_US, &interrupted));
    card.acknowledge_dma();
    lost.push_back(interrupted == 0);
  }
  return lost;
}

TEST(Cards, InjectedFaultsAreIndependentAndUnaffectedBySecondCard) {
  const std::string faults = "fault.lost_interrupt=50%";
  const std::vector<bool> alone = [&] {
    const Card card(faults);
    card.take_banks(1);
    return lost_interrupts(card);
  }();
  const TwoCards cards(faults);
  EXPECT_EQ(lost_interrupts(cards), alone);
  EXPECT_NE(lost_interrupts(cards.second), alone);
}

TEST(Cards, FaultDeviceSettingSelectsOneCard) {
  {
    const TwoCards cards("fault.lost_interrupt=100%,fault.device=board1");
    EXPECT_THAT(lost_interrupts(cards), testing::Each(false));
    EXPECT_THAT(lost_interrupts(cards.second), testing::Each(true));
  }
  EXPECT_THAT([] { const Rig rig("fault.device=board1"); },
              testing::ThrowsMessage<Error>(HasSubstr("fault.device = board1 names no device")));
}

struct CountingHandler {
  explicit CountingHandler(const CardDriver& its_card) : card(its_card) {
    const auto handle = [](void* context) {
      auto& self = *static_cast<CountingHandler*>(context);
      ++self.calls;
      if (!dma_interrupt_is_pending(self.card)) return;
      ++self.claimed;
      self.card.acknowledge_dma();
    };
    EXPECT_OK(rc1000_irq_request(card.device, handle, this));
  }

  const CardDriver& card;
  unsigned calls = 0;
  unsigned claimed = 0;
};

TEST(Cards, SharedInterruptCallsEveryHandler) {
  const TwoCards cards("pci.interrupt_lines=1");
  EXPECT_EQ(config(cards, RC1000_PCI_INTERRUPT_LINE, 1),
            config(cards.second, RC1000_PCI_INTERRUPT_LINE, 1));
  const DmaBuffer buffer(cards.second);
  const CountingHandler first(cards);
  const CountingHandler second(cards.second);
  for (int i = 0; i < 150; ++i) {
    EXPECT_OK(cards.second.start_dma(buffer.address, 64));
    EXPECT_OK(rc1000_delay(cards.node(), 50 * RC1000_US));
  }
  EXPECT_GE(first.calls, 150);
  EXPECT_EQ(first.claimed, 0);
  EXPECT_EQ(second.claimed, 150);
  EXPECT_THAT(cards.rules(), IsEmpty());
}

TEST(Cards, UnclaimedSharedInterruptReportNamesSourceCard) {
  const TwoCards cards("pci.interrupt_lines=1,check.interrupt-not-acknowledged=fail");
  const DmaBuffer buffer(cards.second);
  const CountingHandler first(cards);
  EXPECT_OK(cards.second.start_dma(buffer.address, 64));
  EXPECT_FAILS(rc1000_delay(cards.node(), 10 * RC1000_MS), RC1000_E_RULE,
               "card 1 (board1): the interrupt of the device is still pending after 100 calls of "
               "the handler of card 0 (board), which shares its line");
  EXPECT_EQ(first.calls, 100);
}

}  // namespace
}  // namespace rc1000::test
