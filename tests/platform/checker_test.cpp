// The effect of each policy on a program, and the edge cases of the rules about registers, chains
// and interrupts. The basic case of each rule is an example that tests/sw/sdk/test_sdk.py runs.
#include <rc1000/regs/pci.h>
#include <rc1000/shell_protocol.h>

#include "tests/support/card.h"

namespace rc1000::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::uint32_t kStart = PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START;

TEST(Policies, FailBlocksAccessWhileWarnAndOffAllowAccess) {
  for (const std::string policy : {"fail", "warn", "off"}) {
    Card card("check.reserved-write=" + policy);
    // DMASIZ0 has 23 bits, so 0x800040 sets a reserved bit.
    for (int repeat = 0; repeat < 3; ++repeat) {
      EXPECT_EQ(rc1000_write32(card.plx, PLX9080_DMASIZ0, 0x800040),
                policy == "fail" ? RC1000_E_RULE : RC1000_OK);
    }
    EXPECT_EQ(Card::get(card.plx, PLX9080_DMASIZ0), policy == "fail" ? 0 : 0x40);
    ASSERT_EQ(card.diagnostics().size(), policy == "off" ? 0 : 1);
    if (policy == "off") continue;
    EXPECT_EQ(is_error(card.diagnostics()[0]), policy == "fail");
    EXPECT_EQ(card.diagnostics()[0].place, "DMASIZ0");
  }
}

TEST(Policies, BadArgumentFailsOnlyOneUntimedCall) {
  Card card;
  rc1000_lock* lock = nullptr;
  ASSERT_OK(rc1000_lock_create(card.node(), &lock));
  ASSERT_OK(rc1000_lock_destroy(lock));
  EXPECT_EQ(rc1000_lock_destroy(lock), RC1000_E_ARGUMENT);
  const int line = __LINE__ - 1;
  EXPECT_EQ(rc1000_completion_destroy(nullptr), RC1000_E_ARGUMENT);
  EXPECT_EQ(rc1000_completion_create(card.node(), nullptr), RC1000_E_ARGUMENT);
  EXPECT_EQ(rc1000_dma_segments(nullptr, nullptr, nullptr), RC1000_E_ARGUMENT);
  EXPECT_OK(rc1000_delay(card.node(), RC1000_US));
  ASSERT_EQ(card.diagnostics().size(), 4);
  EXPECT_EQ(card.diagnostics()[0].rule, "bad-call");
  EXPECT_EQ(card.diagnostics()[0].cause.line, line);
}

TEST(Policies, PoliciesDoNotAffectTimingOfCorrectRun) {
  const auto time_with = [](const char* settings) {
    return Rig(settings).crypt(Kind::kFpga, noise(9999)).result.total;
  };
  EXPECT_EQ(time_with("check.all=abort"), time_with("check.all=off"));
}

TEST(Policies, LateViolationEndsWaitAndFailsOneCallOfCausingThread) {
  Card card;
  std::function<void()> other_thread = [&] { EXPECT_OK(rc1000_delay(card.node(), RC1000_MS)); };
  rc1000_thread* thread = card.start(other_thread);
  const rc1000_time start = card.now();
  EXPECT_OK(card.start_dma(0x7000, 64));
  EXPECT_FAILS(rc1000_irq_wait(card.device, RC1000_S), RC1000_E_RULE,
               "[dma-unmapped, tests/support/card.h:");
  EXPECT_LT(card.now() - start, 10 * RC1000_US);
  EXPECT_OK(rc1000_delay(card.node(), RC1000_US));
  EXPECT_OK(rc1000_thread_join(thread));
}

TEST(Policies, MainInheritsFailureOfEndedThreadExceptInCallsReturningHandles) {
  Card card;
  std::function<void()> start_bad_dma = [&] { EXPECT_OK(card.start_dma(0x7000, 64)); };
  EXPECT_OK(rc1000_thread_join(card.start(start_bad_dma)));
  EXPECT_OK(rc1000_load_design(card.device, nullptr));
  rc1000_bar* bar = nullptr;
  EXPECT_OK(rc1000_map_bar(card.device, RC1000_CARD_BAR_SRAM, &bar));
  std::uint32_t value = 0;
  EXPECT_FAILS(rc1000_read32(card.plx, PLX9080_PCIHIDR, &value), RC1000_E_RULE, "dma-unmapped");
  // The PLX 9080's device id and vendor id.
  EXPECT_EQ(value, 0x908010B5);
}

TEST(Policies, CloseReturnsUnreportedFailure) {
  rc1000_machine* machine = nullptr;
  rc1000_node* node = nullptr;
  rc1000_lock* lock = nullptr;
  ASSERT_OK(rc1000_open("check.leak=fail", &machine));
  ASSERT_OK(rc1000_get_node(machine, 0, &node));
  ASSERT_OK(rc1000_lock_create(node, &lock));
  EXPECT_FAILS(rc1000_close(machine), RC1000_E_RULE, "the lock from this line is not released");
  ASSERT_OK(rc1000_open(nullptr, &machine));
  EXPECT_OK(rc1000_close(machine));
}

TEST(Policies, CloseFailsAfterUnfetchedError) {
  for (const bool fetches : {false, true}) {
    for (const bool is_bad_call : {false, true}) {
      rc1000_machine* machine = nullptr;
      rc1000_node* node = nullptr;
      rc1000_device* device = nullptr;
      ASSERT_OK(rc1000_open(nullptr, &machine));
      ASSERT_OK(rc1000_get_node(machine, 0, &node));
      ASSERT_OK(rc1000_find_device(node, RC1000_ANY_ID, RC1000_ANY_ID, 0, &device));
      rc1000_config_write(is_bad_call ? nullptr : device, RC1000_PCI_VENDOR, 2, 1);
      if (fetches) rc1000_error();
      // Fetching another error does not count.
      EXPECT_FAILS(rc1000_get_node(machine, 1, &node), RC1000_E_NOT_FOUND, "no node 1");
      if (fetches) {
        EXPECT_OK(rc1000_close(machine));
      } else {
        EXPECT_FAILS(rc1000_close(machine), RC1000_E_RULE, is_bad_call ? "is null" : "read-only");
      }
    }
  }
}

TEST(Leaks, EachLeakIsReportedWithSourceLocation) {
  std::vector<std::string> fixes;
  {
    platform::Settings settings;
    const platform::OpenMachine machine(settings, [&](const Diagnostic& found) {
      EXPECT_STREQ(found.cause.file, "tests/platform/checker_test.cpp");
      fixes.push_back(found.fix.substr(0, found.fix.find(" before")));
    });
    rc1000_device* device = nullptr;
    rc1000_bar* bar = nullptr;
    rc1000_thread* thread = nullptr;
    rc1000_completion* completion = nullptr;
    void* memory = nullptr;
    std::uint64_t address = 0;
    ASSERT_OK(
        enable_device(machine.node(), RC1000_CARD_VENDOR_ID, RC1000_CARD_DEVICE_ID, 0, &device));
    ASSERT_OK(rc1000_map_bar(device, RC1000_CARD_BAR_PLX, &bar));
    ASSERT_OK(rc1000_dma_alloc(device, 4, &memory, &address));
    ASSERT_OK(rc1000_thread_start(machine.node(), [](void*) {}, nullptr, &thread));
    ASSERT_OK(rc1000_completion_create(machine.node(), &completion));
    ASSERT_OK(rc1000_irq_request(device, [](void*) {}, nullptr));
    ASSERT_OK(rc1000_write32(bar, PLX9080_DMASIZ0, 4));
    ASSERT_OK(rc1000_write8(bar, PLX9080_DMACSR0, kStart));
  }
  EXPECT_THAT(fixes, ElementsAre("wait for it, or abort it,", "call rc1000_dma_free()",
                                 "call rc1000_unmap_bar()", "call rc1000_thread_join()",
                                 "call rc1000_completion_destroy()", "call rc1000_irq_free()"));
}

class Rules : public testing::Test, public Card {
 protected:
  Rules() { EXPECT_OK(rc1000_dma_alloc(device, 4096, &memory, &address)); }

  // Three descriptors in a ring, each with these flags.
  void start_ring(std::uint32_t flags) {
    take_banks(1);
    for (std::uint32_t i = 0; i < 3; ++i) {
      const std::uint32_t next = address + (i + 1) % 3 * sizeof(plx9080_descriptor);
      chain()[i] = {std::uint32_t(address), 0, 4096, next | PLX9080_DMADPR_IN_PCI | flags};
    }
    EXPECT_OK(start_chain());
  }
  rc1000_status start_chain() {
    set(plx, PLX9080_INTCSR, PLX9080_INTCSR_PCI_ENABLE | PLX9080_INTCSR_DMA0_ENABLE);
    set(plx, PLX9080_DMAMODE0,
        PLX9080_DMAMODE_WIDTH | PLX9080_DMAMODE_BURST | PLX9080_DMAMODE_CHAIN |
            PLX9080_DMAMODE_INTERRUPT_TO_PCI);
    set(plx, PLX9080_DMADPR0, address | PLX9080_DMADPR_IN_PCI);
    return rc1000_write8(plx, PLX9080_DMACSR0, kStart);
  }
  plx9080_descriptor* chain() const { return static_cast<plx9080_descriptor*>(memory); }

  void* memory = nullptr;
  std::uint64_t address = 0;
  std::uint32_t value = 0;
};

TEST_F(Rules, CommonDriverIdiomsViolateNoRule) {
  for (const unsigned offset : {PLX9080_INTCSR, PLX9080_CNTRL})
    set(plx, offset, get(plx, offset) | 0x10000);
  EXPECT_OK(rc1000_read8(plx, PLX9080_DMACSR1, &value));
  EXPECT_OK(rc1000_write8(plx, PLX9080_DMACSR1, value | PLX9080_DMACSR_ENABLE));
  EXPECT_OK(rc1000_write8(board, RC1000_BOARD_BANK_REQUEST, 1));
  EXPECT_OK(rc1000_read16(board, RC1000_BOARD_STATUS, &value));
  EXPECT_OK(rc1000_read32(plx, PLX9080_PCIHREV, &value));
  EXPECT_OK(rc1000_config_write(device, RC1000_PCI_COMMAND, 4, 0xFFFF0147));
  EXPECT_OK(rc1000_config_write(device, RC1000_PCI_INTERRUPT_LINE, 4, 0x100));
  EXPECT_OK(rc1000_config_read(device, 0x40, 4, &value));
  EXPECT_THAT(rules(), IsEmpty());
}

TEST_F(Rules, PlxRegistersAcceptEveryWidthAndSaveRestore) {
  EXPECT_OK(rc1000_write16(plx, PLX9080_INTCSR, 0x0900));
  EXPECT_OK(rc1000_write8(plx, PLX9080_INTCSR + 2, 0x04));
  EXPECT_EQ(get(plx, PLX9080_INTCSR), 0x0F040900);
  set(plx, PLX9080_DMACSR0, get(plx, PLX9080_DMACSR0) | 0x101);
  // The word covers DMACSR0 and DMACSR1. Each now has ENABLE (0x01) and DONE (0x10).
  EXPECT_EQ(get(plx, PLX9080_DMACSR0), 0x1111);
  set(plx, PLX9080_CNTRL, get(plx, PLX9080_CNTRL) | 7U << 24);
  set(plx, 0x30, 0);
  set(plx, 0x34, 8);
  for (unsigned offset = 0; offset < 256; offset += 4) get(plx, offset);
  for (unsigned offset = 0; offset <= 0x34; offset += 4) set(plx, offset, get(plx, offset));
  EXPECT_THAT(rules(), IsEmpty());
  EXPECT_FAILS(rc1000_write8(plx, PLX9080_DMASIZ0 + 2, 0x80), RC1000_E_RULE, "sets bit 23");
  EXPECT_FAILS(rc1000_write32(plx, 0x38, 0), RC1000_E_RULE, "finds no register there");
}

TEST_F(Rules, WordWritePausingOtherChannelReportsWrongWidth) {
  take_banks(1);
  for (const unsigned offset : {PLX9080_DMAPADR0, PLX9080_DMAPADR1}) set(plx, offset, address);
  for (const unsigned offset : {PLX9080_DMASIZ0, PLX9080_DMASIZ1}) set(plx, offset, 4096);
  EXPECT_OK(rc1000_write8(plx, PLX9080_DMACSR1, kStart));
  set(plx, PLX9080_DMACSR0, kStart);
  EXPECT_FAILS(rc1000_delay(node(), RC1000_MS), RC1000_E_RULE, "pauses channel 1 [wrong-width");
}

TEST_F(Rules, AbortedReadReportsCause) {
  constexpr unsigned kBar = RC1000_PCI_BAR0 + 4 * RC1000_CARD_BAR_BOARD;
  std::uint32_t original = 0;
  ASSERT_OK(rc1000_config_read(device, kBar, 4, &original));
  ASSERT_OK(rc1000_config_write(device, kBar, 4, UINT32_MAX));
  EXPECT_FAILS(rc1000_read32(board, 0, &value), RC1000_E_BUS,
               "0xfffff000, as it does after sizing");
  ASSERT_OK(rc1000_config_write(device, kBar, 4, 0));
  EXPECT_FAILS(rc1000_read32(board, 0, &value), RC1000_E_BUS, "BAR3 holds 0x00000000, but");
  set(board, RC1000_BOARD_IRQ_ENABLE, 0);
  EXPECT_FAILS(rc1000_delay(node(), RC1000_MS), RC1000_E_RULE, "is lost; BAR3 holds 0x00000000");
  ASSERT_OK(rc1000_config_write(device, kBar, 4, original));
  set(plx, PLX9080_LAS1BA, RC1000_CARD_LOCAL_BOARD);
  EXPECT_FAILS(rc1000_read32(board, 0, &value), RC1000_E_BUS, "LAS1BA.ENABLE is 0");
  EXPECT_EQ(value, UINT32_MAX);
  EXPECT_THAT(rules(),
              ElementsAre("read-aborted", "read-aborted", "write-aborted", "read-aborted"));
}

TEST_F(Rules, SoftwareResetResetsDesign) {
  ASSERT_OK(rc1000_load_design(device, nullptr));
  set(board, RC1000_BOARD_CONTROL, RC1000_SHELL_IDENTIFY);
  EXPECT_OK(rc1000_delay(node(), 10 * RC1000_US));
  EXPECT_NE(get(board, RC1000_BOARD_FPGA_STATE) & RC1000_BOARD_FPGA_STATE_STATUS_FULL, 0);
  set(plx, PLX9080_CNTRL, PLX9080_CNTRL_SOFTWARE_RESET);
  set(plx, PLX9080_CNTRL, 0);
  EXPECT_OK(rc1000_delay(node(), 10 * RC1000_US));
  EXPECT_EQ(get(board, RC1000_BOARD_FPGA_STATE), RC1000_BOARD_FPGA_STATE_CONFIGURED);
}

TEST_F(Rules, RingWithoutInterruptsIsLegalUnlessDriverWaitsForCompletion) {
  for (const bool follows : {true, false}) {
    start_ring(0);
    for (int poll = 0; poll < 150; ++poll) {
      ASSERT_OK(rc1000_delay(node(), RC1000_MS));
      if (follows) get(plx, PLX9080_DMAPADR0);
      if (follows) get(plx, PLX9080_DMACSR0);
    }
    EXPECT_OK(rc1000_write8(plx, PLX9080_DMACSR0, PLX9080_DMACSR_ABORT));
    EXPECT_OK(rc1000_delay(node(), RC1000_MS));
  }
  EXPECT_THAT(rules(), IsEmpty());
  start_ring(0);
  EXPECT_NE(rc1000_irq_wait(device, 5 * RC1000_MS), RC1000_OK);
  EXPECT_THAT(rules(), testing::Contains("endless-chain"));
}

TEST(DoneAddress, SettingSelectsStartOrEndOfLastBlock) {
  for (const unsigned past : {0, 64}) {
    Card card(past == 0 ? "" : "pci.dma_done_address=end");
    void* memory = nullptr;
    std::uint64_t address = 0;
    ASSERT_OK(rc1000_dma_alloc(card.device, 64, &memory, &address));
    card.take_banks(1);
    EXPECT_OK(card.start_dma(address, 64));
    EXPECT_OK(rc1000_irq_wait(card.device, RC1000_MS));
    EXPECT_EQ(Card::get(card.plx, PLX9080_DMAPADR0), address + past);
  }
}

TEST(Secrets, AreRedactedInMessagesOnlyWhileMarkedSecret) {
  Card card;
  ASSERT_OK(rc1000_set_secret(card.node(), 1));
  EXPECT_FAILS(rc1000_write32(card.board, RC1000_BOARD_CONTROL, 0x2B), RC1000_E_RULE,
               "byte (redacted) is");
  ASSERT_OK(rc1000_set_secret(card.node(), 0));
  EXPECT_FAILS(rc1000_write32(card.board, RC1000_BOARD_CONTROL, 0x2B), RC1000_E_RULE,
               "byte 0x2b is");
}

TEST_F(Rules, SavedConfigurationHeaderCanBeRestored) {
  for (unsigned offset = 0; offset < 64; offset += 4) {
    std::uint32_t saved = 0;
    EXPECT_OK(rc1000_config_read(device, offset, 4, &saved));
    EXPECT_OK(rc1000_config_write(device, offset, 4, saved));
  }
  EXPECT_FAILS(rc1000_config_write(device, 0, 2, 1), RC1000_E_RULE, "[read-only-write");
}

TEST_F(Rules, ZeroLengthDmaReportsBadDescriptor) {
  EXPECT_OK(start_dma(0, 0));
  EXPECT_FAILS(rc1000_delay(node(), RC1000_MS), RC1000_E_RULE, "of zero bytes [bad-descriptor");
}

TEST_F(Rules, StaleReadOnlyFlagCanBeWrittenBack) {
  take_banks(1);
  EXPECT_OK(start_dma(address, 4));
  EXPECT_OK(rc1000_irq_wait(device, RC1000_MS));
  const std::uint32_t with_flag = get(plx, PLX9080_INTCSR);
  EXPECT_OK(rc1000_write8(plx, PLX9080_DMACSR0, PLX9080_DMACSR_CLEAR_INTERRUPT));
  EXPECT_EQ(get(plx, PLX9080_INTCSR) & PLX9080_INTCSR_DMA0, 0);
  set(plx, PLX9080_INTCSR, with_flag);
  EXPECT_FAILS(rc1000_write32(plx, PLX9080_INTCSR, PLX9080_INTCSR_DMA1), RC1000_E_RULE,
               "INTCSR.DMA1, which is read-only");
}

TEST_F(Rules, BadAccessReportNamesRegisterAndField) {
  EXPECT_FAILS(rc1000_read8(board, RC1000_BOARD_STATUS, &value), RC1000_E_RULE, "wrong-width");
  EXPECT_EQ(diagnostics().back().place, "STATUS.VALID");
  EXPECT_FAILS(rc1000_write16(board, RC1000_BOARD_MCLK + 2, 0), RC1000_E_RULE, "wrong-width");
  EXPECT_EQ(diagnostics().back().place, "MCLK.HZ");
  EXPECT_FAILS(rc1000_read32(plx, PLX9080_INTCSR + 2, &value), RC1000_E_RULE, "misaligned-access");
  EXPECT_EQ(diagnostics().back().place, "INTCSR");
  EXPECT_FAILS(rc1000_config_write(device, RC1000_PCI_VENDOR, 2, 1), RC1000_E_RULE,
               "read-only-write");
  EXPECT_EQ(diagnostics().back().place, "VENDOR.ID");
  EXPECT_FAILS(rc1000_write32(board, 0x0C, 0), RC1000_E_RULE, "finds no register there");
  EXPECT_FAILS(rc1000_read32(plx, UINT64_MAX - 3, &value), RC1000_E_RULE, "outside BAR0");
}

TEST_F(Rules, EachKindOfBadDescriptorIsReportedOnce) {
  const auto bus = static_cast<std::uint32_t>(address);
  const std::pair<plx9080_descriptor, const char*> cases[] = {
      {{bus, 0, 0x800000, PLX9080_DMADPR_LAST}, "too much for 23 bits"},
      {{bus, 0, 0, PLX9080_DMADPR_LAST}, "has a count of zero"},
      {{bus, 0x7FFFFC, 8, PLX9080_DMADPR_LAST}, "runs 4 bytes past the end of the SRAM"},
      {{bus, 0, 4, PLX9080_DMADPR_IN_PCI}, "after descriptor 0, which is not marked as the last"},
      {{bus, 0, 4, 0x7000 | PLX9080_DMADPR_IN_PCI},
       "fetching a descriptor, stopped in a master abort"}};
  take_banks(0xF);
  for (const auto& [descriptor, text] : cases) {
    chain()[0] = descriptor;
    EXPECT_OK(start_chain());
    EXPECT_FAILS(rc1000_delay(node(), RC1000_MS), RC1000_E_RULE, text);
    EXPECT_THAT(rc1000_error(), HasSubstr("[bad-descriptor"));
    EXPECT_OK(rc1000_delay(node(), RC1000_MS));
  }
}

TEST_F(Rules, RingIsLegalWhileInterruptsAreServiced) {
  start_ring(PLX9080_DMADPR_INTERRUPT);
  for (int block = 0; block < 2000; ++block) {  // 130 ms
    ASSERT_OK(rc1000_irq_wait(device, RC1000_MS));
    acknowledge_dma();
  }
  EXPECT_THAT(rules(), IsEmpty());
  set(plx, PLX9080_INTCSR, 0);
  get(plx, PLX9080_INTCSR);
  EXPECT_FAILS(rc1000_irq_wait(device, RC1000_FOREVER), RC1000_E_RULE,
               "the ring's interrupt is never serviced");
}

TEST_F(Rules, UnflushedAcknowledgementIsReportedAtNextWait) {
  take_banks(1);
  EXPECT_OK(start_dma(address, 4));
  EXPECT_OK(rc1000_irq_wait(device, RC1000_MS));
  const int line = __LINE__ + 1;
  EXPECT_OK(rc1000_write8(plx, PLX9080_DMACSR0, PLX9080_DMACSR_CLEAR_INTERRUPT));
  EXPECT_OK(rc1000_irq_wait(device, RC1000_MS));  // returns at once, with no new interrupt
  ASSERT_THAT(rules(), ElementsAre("acknowledge-not-flushed"));
  EXPECT_EQ(diagnostics()[0].cause.line, line);
}

TEST_F(Rules, HandlerWithoutAcknowledgementIsDisabled) {
  int calls = 0;
  rc1000_completion* never = nullptr;
  ASSERT_OK(rc1000_completion_create(node(), &never));
  ASSERT_OK(rc1000_irq_request(device, [](void* count) { ++*static_cast<int*>(count); }, &calls));
  take_banks(1);
  EXPECT_OK(start_dma(address, 4));
  EXPECT_FAILS(rc1000_completion_wait(never, RC1000_FOREVER), RC1000_E_RULE,
               "after 100 calls of its handler");
  EXPECT_FAILS(rc1000_completion_wait(never, RC1000_FOREVER), RC1000_E_DEADLOCK, "can never end");
  EXPECT_EQ(calls, 100);

  acknowledge_dma();
  EXPECT_OK(start_dma(address, 4));
  EXPECT_OK(rc1000_delay(node(), 10 * RC1000_US));
  EXPECT_GT(calls, 100);
}

TEST(SramNeverWritten, UnwrittenLaneInputIsReportedAtBothFidelities) {
  for (const std::string fidelity : {"cycle", "pin"}) {
    Card card("simulation.fidelity=" + fidelity);
    card.crypt(Kind::kFpga, noise(4 * 3 * 16));  // which writes three blocks of each bank
    Bytes command(1 + 16);
    command[0] = RC1000_SHELL_ARM + 2;
    command.insert(command.end(), {4, 0, 0, RC1000_SHELL_START + 0b100});
    for (const std::uint8_t byte : command) {
      Card::set(card.board, RC1000_BOARD_CONTROL, byte);
      EXPECT_OK(rc1000_delay(card.node(), 5 * RC1000_US));
    }
    EXPECT_THAT(card.rules(), ElementsAre("sram-never-written"));
    EXPECT_THAT(card.last_message(), HasSubstr("the FPGA read byte 0x30 of SRAM bank 2"));
  }
}

TEST_F(Rules, SramPointerHasNoDelayAndRequiresBankOwnership) {
  void* pointer = nullptr;
  rc1000_bar* sram = nullptr;
  ASSERT_OK(rc1000_map_bar(device, RC1000_CARD_BAR_SRAM, &sram));
  take_banks(0b10);
  set(sram, RC1000_CARD_BANK_BYTES, 7);
  get(board, RC1000_BOARD_ID);
  ASSERT_OK(rc1000_sram_pointer(device, &pointer));
  auto* bank_1 = static_cast<volatile std::uint32_t*>(pointer) + RC1000_CARD_BANK_BYTES / 4;
  bank_1[1] = bank_1[0] + 1;
  EXPECT_EQ(get(sram, RC1000_CARD_BANK_BYTES + 4), 8);
  set(board, RC1000_BOARD_BANK_RELEASE, 0b10);
  get(board, RC1000_BOARD_BANK_STATUS);
  EXPECT_OK(rc1000_delay(node(), RC1000_US));
  EXPECT_THAT(rules(), IsEmpty());

  EXPECT_EQ(bank_1[1], 8);
  EXPECT_FAILS(rc1000_delay(node(), RC1000_US), RC1000_E_RULE, "pointer to SRAM bank 1");
}

TEST(Dump, ShowsRegistersDescriptorsAndBanksAndChangesNothing) {
  const auto run = [](bool dumps) {
    Card card;
    EXPECT_OK(rc1000_load_design(card.device, nullptr));
    Card::set(card.board, RC1000_BOARD_CONTROL, RC1000_SHELL_IDENTIFY);
    void* memory = nullptr;
    std::uint64_t address = 0;
    EXPECT_OK(rc1000_dma_alloc(card.device, 16, &memory, &address));
    *static_cast<plx9080_descriptor*>(memory) = {0x1230, 0x200000, 48, PLX9080_DMADPR_LAST};
    Card::set(card.plx, PLX9080_DMAMODE1, PLX9080_DMAMODE_CHAIN);
    Card::set(card.plx, PLX9080_DMADPR1, address | PLX9080_DMADPR_IN_PCI);
    card.take_banks(0b100);
    if (dumps) rc1000_dump();
    return std::pair(Card::get(card.board, RC1000_BOARD_STATUS), card.now());
  };
  testing::internal::CaptureStderr();
  EXPECT_EQ(run(true), run(false));
  const std::string dump = testing::internal::GetCapturedStderr();
  EXPECT_THAT(dump, HasSubstr("2 is the host's"));
  EXPECT_THAT(dump, HasSubstr("24 STATUS         0x00000101 DATA=0x1 VALID"));
  EXPECT_THAT(dump, HasSubstr("bus 0x00001230, local 0x200000, 48 bytes, next 0x00000000 LAST"));
  EXPECT_THAT(dump, HasSubstr("16 bytes, coherent, from tests/platform/checker_test.cpp"));
}

}  // namespace
}  // namespace rc1000::test
