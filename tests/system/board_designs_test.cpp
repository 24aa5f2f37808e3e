// Board designs (RTL that drives the FPGA's pins directly) in the whole machine.
#include "tests/support/faulty.h"
#include "tests/support/folder.h"
#include "tests/system/scenarios.h"
#include "traces/store/database.h"

namespace rc1000::test {
namespace {

TEST(BoardDesigns, ReplacingRunningDesignPreservesSram) {
  Card card;
  rc1000_bar* sram = nullptr;
  ASSERT_OK(rc1000_map_bar(card.device, RC1000_CARD_BAR_SRAM, &sram));
  const auto with_banks = [&](const std::function<void()>& use) {
    Card::set(card.board, RC1000_BOARD_BANK_REQUEST, 0b11);
    while (Card::get(card.board, RC1000_BOARD_BANK_STATUS) != 0b11) continue;
    use();
    Card::set(card.board, RC1000_BOARD_BANK_RELEASE, 0b11);
  };
  with_banks([&] {
    for (unsigned offset = 0; offset < 3 * 1024; offset += 4) Card::set(sram, offset, 0x80808080);
  });
  ASSERT_OK(rc1000_load_design(card.device, RC1000_BLUR_DESIGN));
  for (const unsigned byte : {0, 4, 0, 4}) {  // 1024 by 1024, which takes 32 ms
    Card::set(card.board, RC1000_BOARD_CONTROL, byte);
    Card::get(card.board, RC1000_BOARD_FPGA_STATE);
  }
  ASSERT_OK(rc1000_delay(card.node(), RC1000_MS));
  EXPECT_EQ(Card::get(card.board, RC1000_BOARD_BANK_STATUS), 0b11 << 4);

  ASSERT_OK(rc1000_load_design(card.device, "aes"));
  with_banks([&] {
    EXPECT_EQ(Card::get(sram, 0), 0x80808080);
    EXPECT_EQ(Card::get(sram, RC1000_CARD_BANK_BYTES), 0x80808080);  // a flat grey, blurred
  });
  card.crypt(Kind::kFpga, noise(1000));
  // Only three rows of the image were written, so the blur read unwritten SRAM.
  EXPECT_THAT(card.rules(), testing::ElementsAre("sram-never-written"));
}

TEST(BoardDesigns, FailedAssertionFailsNextCallWithoutHostLocation) {
  Card card;
  ASSERT_OK(rc1000_load_design(card.device, test_design("faulty").c_str()));
  Card::set(card.board, RC1000_BOARD_CONTROL, faulty::kAssert);
  EXPECT_FAILS(rc1000_delay(card.node(), 5 * RC1000_US), RC1000_E_RULE, "faulty.sv:");
  EXPECT_THAT(rc1000_error(), testing::EndsWith("[design-fault]"));
}

TEST(BoardDesigns, MaskedWriteIsTracedWithByteEnables) {
  Folder folder;
  {
    Card card(Arrangement("trace.detail=true,check.sram-never-written=off", {folder / "run.db"}));
    ASSERT_OK(rc1000_load_design(card.device, test_design("faulty").c_str()));
    Card::set(card.board, RC1000_BOARD_CONTROL, faulty::kLookUp);
    EXPECT_OK(rc1000_delay(card.node(), 10 * RC1000_US));
  }
  // It writes the middle two bytes of word 1 of bank 3.
  const traces::Database trace(folder / "run.db", traces::Database::Use::kRead);
  traces::Statement row = trace.query(
      "SELECT local_address, bytes, details FROM transactions WHERE component LIKE '%.bank3' AND "
      "kind IN ('sram', 'work') ORDER BY kind");
  for (const char* details : {R"({"byte_enables":6})", R"({"bytes_read":0,"bytes_written":2})"}) {
    ASSERT_TRUE(row.step());
    EXPECT_EQ(row.number(0), 3 * RC1000_CARD_BANK_BYTES + 5);
    EXPECT_EQ(row.number(1), 2);
    EXPECT_EQ(row.text(2), details);
  }
}

TEST(BoardDesigns, WaitForUnresponsiveDesignEndsAndReportsState) {
  Card card("fpga.silence_limit=3ms,check.timeout=off,check.deadlock=off");
  EXPECT_FAILS(rc1000_irq_wait(card.device, RC1000_US), RC1000_E_TIMEOUT, "FPGA has no design");
  ASSERT_OK(rc1000_load_design(card.device, test_design("faulty").c_str()));
  EXPECT_FAILS(rc1000_irq_wait(card.device, RC1000_FOREVER), RC1000_E_DEADLOCK, "faulty is idle");

  Card::set(card.board, RC1000_BOARD_CONTROL, faulty::kSpin);
  Card::get(card.board, RC1000_BOARD_FPGA_STATE);
  Card::set(card.board, RC1000_BOARD_CONTROL, 0x42);
  EXPECT_FAILS(rc1000_irq_wait(card.device, 10 * RC1000_MS), RC1000_E_TIMEOUT,
               "faulty is running, has not taken the control byte 0x42");
  EXPECT_TRUE(card.rules().empty());
  EXPECT_FAILS(rc1000_irq_wait(card.device, RC1000_FOREVER), RC1000_E_DEADLOCK, "is halted");
  ASSERT_THAT(card.rules(), testing::ElementsAre("design-silent"));
  EXPECT_THAT(card.diagnostics()[0].message, testing::HasSubstr("has not taken the control byte"));
}

TEST(BoardDesigns, RandomNumbersDependOnlyOnSeed) {
  const auto rolls = [](const Arrangement& arrangement) {
    Card card(arrangement);
    EXPECT_OK(rc1000_load_design(card.device, test_design("faulty").c_str()));
    Times seen;
    for (int roll = 0; roll < 8; ++roll) {
      Card::set(card.board, RC1000_BOARD_CONTROL, faulty::kRoll);
      EXPECT_OK(rc1000_delay(card.node(), 10 * RC1000_US));
      seen.push_back(Card::get(card.board, RC1000_BOARD_STATUS));
    }
    return seen;
  };
  const Folder folder;
  const Times first = rolls({"seed=1"});
  EXPECT_EQ(first, rolls({"seed=1,wave.trigger=dma-start", {{}, folder / "run.fst"}}));
  EXPECT_NE(first, rolls({"seed=2"}));
}

}  // namespace
}  // namespace rc1000::test
