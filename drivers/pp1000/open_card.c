/* Violation, opening, configuring and closing the card. */
#include "drivers/pp1000/open_card.h"

#include <rc1000/regs/board.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "drivers/common/driver.h"
#include "drivers/pp1000/frame.h"

/* There is no switch on the simulated card to set it by. */
#define CARD_ID 0UL

open_card the_card;

/* It stays open until the program ends, as a real card stays in its slot. */
static rc1000_machine* machine;
static rc1000_node* node;

uintptr_t new_token(void) {
  static uintptr_t last = 0;
  return ++last;
}

static rc1000_status close_card(void) {
  while (the_card.transfers) {
    transfer* first = the_card.transfers;
    the_card.transfers = first->next;
    free(first);
  }
  card* board = &the_card.board;
  const rc1000_status status =
      board->board_bar ? card_release_banks(board, RC1000_BOARD_BANK_RELEASE_BANKS) : RC1000_OK;
  card_close(board);
  the_card = (open_card){0};
  return status;
}

/* An operating system would tidy up after a program too. */
static void close_machine(void) {
  if (!frame_try_enter("the program's exit"))
    return; /* another thread is in a call, or a signal has come */
  close_card();
  rc1000_close(machine);
  machine = NULL;
  frame_leave(RC1000_OK);
}

static rc1000_status open_machine(void) {
  if (machine) return RC1000_OK;
  TRY(rc1000_open(NULL, &machine));
  atexit(close_machine);
  return rc1000_get_node(machine, 0, &node);
}

static rc1000_status open_first(PP1000_HANDLE* handle) {
  REQUIRE(handle);
  if (the_card.token != 0) return rc1000_fail(RC1000_E_BUSY, "the only card is already open");
  TRY(open_machine());
  rc1000_status status = card_open(&the_card.board, node);
  if (status == RC1000_OK) status = card_write_gpo(&the_card.board, false);
  if (status != RC1000_OK) {
    close_card();
    return status;
  }
  the_card.token = new_token();
  the_card.timeout = RC1000_FOREVER;
  *handle = (PP1000_HANDLE)the_card.token; /* NOLINT(performance-no-int-to-ptr): never followed */
  return RC1000_OK;
}

static rc1000_status list_cards(unsigned long* total, PP1000_DEVICE_COUNT** cards) {
  REQUIRE(total);
  REQUIRE(cards);
  rc1000_device* device = NULL;
  TRY(open_machine());
  TRY(rc1000_find_device(node, RC1000_CARD_VENDOR_ID, RC1000_CARD_DEVICE_ID, 0, &device));
  *cards = malloc(sizeof **cards);
  if (!*cards)
    return rc1000_fail(RC1000_E_MEMORY, "there is not enough memory for the table of cards");
  **cards = (PP1000_DEVICE_COUNT){CARD_ID, 1};
  *total = 1;
  return RC1000_OK;
}

static rc1000_status describe_card(PP1000_CARD_INFO* info) {
  REQUIRE(info);
  void* sram = NULL;
  TRY(rc1000_sram_pointer(the_card.board.device, &sram));
  *info = (PP1000_CARD_INFO){.CardID = CARD_ID, .FPGAType = PP1000_XCV2000E, .MemoryBase = sram};
  for (unsigned bank = 0; bank < PP1000_BANKS; ++bank)
    info->RAMBankSpace[bank] = RC1000_CARD_BANK_BYTES;
  return RC1000_OK;
}

static rc1000_status set_timeout(unsigned long milliseconds) {
  const bool endless = milliseconds == 0 || milliseconds >= UINT32_MAX;
  the_card.timeout = endless ? RC1000_FOREVER : milliseconds * RC1000_MS;
  return RC1000_OK;
}

static rc1000_status set_clock(int which, double hertz) {
  if (which != PP1000_MCLK && which != PP1000_VCLK) {
    return rc1000_fail(RC1000_E_ARGUMENT, "the clock is PP1000_MCLK or PP1000_VCLK, not %d", which);
  }
  if (!(hertz >= RC1000_CARD_MIN_CLOCK_HZ && hertz <= RC1000_CARD_MAX_CLOCK_HZ)) {
    return rc1000_fail(RC1000_E_ARGUMENT,
                       "%g Hz is outside the clock chip's range, 400kHz to 100MHz", hertz);
  }
  return rc1000_write32(
      the_card.board.board_bar, which == PP1000_MCLK ? RC1000_BOARD_MCLK : RC1000_BOARD_VCLK,
      (uint32_t)(hertz + 0.5)); /* NOLINT(bugprone-incorrect-roundings): positive */
}

static bool is_a_file(const char* path) {
  struct stat status;
  return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

/* Programs name files on their authors' computers. What is no file may be a shipped design. */
static const char* design_for(const char* path, char* found, size_t size) {
  const char* last = path + strlen(path);
  while (last > path && last[-1] != '/' && last[-1] != '\\') --last;
  const char* name = is_a_file(path) ? path : last;
  if (!is_a_file(name)) return path;
  snprintf(found, size, "%s%s", strchr(name, '/') ? "" : "./", name);
  return found;
}

static rc1000_status configure(const char* path) {
  REQUIRE(path);
  char found[FILENAME_MAX + 2];
  card* board = &the_card.board;
  /* The reset empties the ports of what the design before has left. */
  TRY(rc1000_write32(board->board_bar, RC1000_BOARD_FPGA_RESET, RC1000_BOARD_FPGA_RESET_ASSERT));
  const rc1000_status loaded =
      rc1000_load_design(board->device, design_for(path, found, sizeof found));
  TRY(rc1000_write32(board->board_bar, RC1000_BOARD_FPGA_RESET, 0));
  if (loaded == RC1000_E_SETTING) {
    return rc1000_fail(loaded, "%s; `rc1000 design build` makes one in place of a bitstream",
                       rc1000_error());
  }
  TRY(loaded);
  /* A design that claims a bank as it starts gets there before the program. */
  return rc1000_delay(node, 100 * RC1000_US);
}

PP1000_STATUS PP1000OpenFirstCard(PP1000_HANDLE* handle) {
  frame_enter(__func__);
  return frame_leave(open_first(handle));
}

PP1000_STATUS PP1000_GetCards(unsigned long* total, PP1000_DEVICE_COUNT** cards) {
  frame_enter(__func__);
  return frame_leave(list_cards(total, cards));
}

PP1000_STATUS PP1000CloseCard(PP1000_HANDLE handle) {
  WITH_CARD(handle, close_card());
}

PP1000_STATUS PP1000_GetCardInfo(PP1000_HANDLE handle, PP1000_CARD_INFO* info) {
  WITH_CARD(handle, describe_card(info));
}

PP1000_STATUS PP1000SetTimeout(PP1000_HANDLE handle, unsigned long milliseconds) {
  WITH_CARD(handle, set_timeout(milliseconds));
}

PP1000_STATUS PP1000SetClockRate(PP1000_HANDLE handle, int which, double hertz) {
  WITH_CARD(handle, set_clock(which, hertz));
}

PP1000_STATUS PP1000ConfigureFromFile(PP1000_HANDLE handle, const char* path) {
  WITH_CARD(handle, configure(path));
}
