/* PP1000 calls for the SRAM banks, the control and status ports, and the FPGA's general-purpose
 * output and input pins (GPO and GPI). */
#include <rc1000/regs/board.h>
#include <string.h>

#include "drivers/common/driver.h"
#include "drivers/pp1000/frame.h"
#include "drivers/pp1000/open_card.h"

/* Reports a timeout with rc1000_timed_out(). The card_await_*() functions only return it. */
static rc1000_status reported(open_card* self, rc1000_status status) {
  return status == RC1000_E_TIMEOUT ? rc1000_timed_out(self->board.node, "%s", rc1000_error())
                                    : status;
}

static rc1000_status check_banks(unsigned long mask) {
  if (mask >> PP1000_BANKS == 0) return RC1000_OK;
  return rc1000_fail(RC1000_E_ARGUMENT, "the mask 0x%lx has a bank above 3, which the card lacks",
                     mask);
}

static rc1000_status read_owners(open_card* self, short* host, short* fpga) {
  REQUIRE(host);
  REQUIRE(fpga);
  uint32_t status = 0;
  TRY(rc1000_read32(self->board.board_bar, RC1000_BOARD_BANK_STATUS, &status));
  *host = (short)(status & RC1000_BOARD_BANK_STATUS_HOST);
  *fpga = (short)((status & RC1000_BOARD_BANK_STATUS_FPGA) >> RC1000_BOARD_BANK_STATUS_FPGA_SHIFT);
  return RC1000_OK;
}

static rc1000_status release_banks(open_card* self, unsigned long mask) {
  uint32_t flushed = 0;
  TRY(check_banks(mask));
  TRY(card_release_banks(&self->board, (unsigned)mask));
  return rc1000_read32(self->board.board_bar, RC1000_BOARD_BANK_STATUS, &flushed);
}

static rc1000_status request_banks(open_card* self, unsigned long mask) {
  short held = 0;
  short others = 0;
  TRY(check_banks(mask));
  TRY(read_owners(self, &held, &others));
  TRY(rc1000_write32(self->board.board_bar, RC1000_BOARD_BANK_REQUEST, (uint32_t)mask));
  const rc1000_status status = reported(self, card_await_banks(&self->board, self->timeout));
  if (status != RC1000_OK) release_banks(self, mask & ~(unsigned long)held);
  return status;
}

static rc1000_status write_control(open_card* self, unsigned char byte) {
  TRY(card_await_room(&self->board, self->timeout)); /* a byte that timed out may still be there */
  TRY(rc1000_write32(self->board.board_bar, RC1000_BOARD_CONTROL, byte));
  return card_await_room(&self->board, self->timeout);
}

static rc1000_status read_status(open_card* self, unsigned char* byte) {
  REQUIRE(byte);
  return reported(self, card_await_byte(&self->board, self->timeout, byte));
}

static rc1000_status read_gpi(open_card* self, void* level, unsigned long size) {
  REQUIRE(level);
  bool high = false;
  TRY(card_read_gpi(&self->board, &high));
  memset(level, 0, size);
  *(unsigned char*)level = high ? 1 : 0; /* the host is little-endian */
  return RC1000_OK;
}

PP1000_STATUS PP1000RequestMemoryBank(PP1000_HANDLE handle, unsigned long mask) {
  WITH_CARD(handle, request_banks(self, mask));
}

PP1000_STATUS PP1000ReleaseMemoryBank(PP1000_HANDLE handle, unsigned long mask) {
  WITH_CARD(handle, release_banks(self, mask));
}

PP1000_STATUS PP1000GetBankStatus(PP1000_HANDLE handle, short* host, short* fpga) {
  WITH_CARD(handle, read_owners(self, host, fpga));
}

PP1000_STATUS PP1000WriteControl(PP1000_HANDLE handle, unsigned char byte) {
  WITH_CARD(handle, reported(self, write_control(self, byte)));
}

PP1000_STATUS PP1000ReadStatus(PP1000_HANDLE handle, unsigned char* byte) {
  WITH_CARD(handle, read_status(self, byte));
}

PP1000_STATUS PP1000SetGPO(PP1000_HANDLE handle, int level) {
  WITH_CARD(handle, card_write_gpo(&self->board, level != 0));
}

PP1000_STATUS PP1000ReadGPI(PP1000_HANDLE handle, unsigned char* level) {
  return pp1000_read_gpi(handle, level, sizeof *level);
}

PP1000_STATUS pp1000_read_gpi(PP1000_HANDLE handle, void* level, unsigned long size) {
  WITH_CARD_AS("PP1000ReadGPI", handle, read_gpi(self, level, size));
}
