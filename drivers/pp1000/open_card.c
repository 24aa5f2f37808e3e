/* Listing, opening, configuring and closing cards. */
#include "drivers/pp1000/open_card.h"

#include <rc1000/regs/board.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "drivers/common/driver.h"
#include "drivers/pp1000/frame.h"

open_card* open_cards;

/* The simulated machine stays open until the program ends, as a real card stays in its slot. */
static rc1000_machine* machine;
static rc1000_node* node;
static uint64_t card_count;

uintptr_t new_token(void) {
  static uintptr_t last = 0;
  return ++last;
}

open_card* card_of(PP1000_HANDLE handle) {
  open_card* found = open_cards;
  while (found && found->token != (uintptr_t)handle) found = found->next;
  return found;
}

static bool is_open(unsigned long id) {
  const open_card* found = open_cards;
  while (found && found->id != id) found = found->next;
  return found != NULL;
}

static rc1000_status close_card(open_card* self) {
  while (self->transfers) {
    transfer* first = self->transfers;
    self->transfers = first->next;
    free(first);
  }
  card* board = &self->board;
  const rc1000_status status =
      board->board_bar ? card_release_banks(board, RC1000_BOARD_BANK_RELEASE_BANKS) : RC1000_OK;
  card_close(board);
  open_card** link = &open_cards;
  while (*link != self) link = &(*link)->next;
  *link = self->next;
  free(self);
  return status;
}

/* Releases what the program has left open, as an operating system would. */
static void close_machine(void) {
  if (!frame_try_enter("the program's exit"))
    return; /* another thread is in a call, or a signal has interrupted one */
  while (open_cards) close_card(open_cards);
  rc1000_close(machine);
  machine = NULL;
  frame_leave(RC1000_OK);
}

static rc1000_status open_machine(void) {
  if (machine) return RC1000_OK;
  TRY(rc1000_open(NULL, &machine));
  atexit(close_machine);
  TRY(rc1000_get_node(machine, 0, &node));
  return rc1000_setting(node, "pci.cards", &card_count);
}

static rc1000_status open_by_id(unsigned long id, PP1000_HANDLE* handle) {
  REQUIRE(handle);
  TRY(open_machine());
  if (id >= card_count) {
    return rc1000_fail(RC1000_E_NOT_FOUND, "no card has the id %lu; pci.cards is %u", id,
                       (unsigned)card_count);
  }
  if (is_open(id)) return rc1000_fail(RC1000_E_BUSY, "card %lu is already open", id);
  open_card* self = malloc(sizeof *self);
  if (!self) return rc1000_fail(RC1000_E_MEMORY, "there is not enough memory to open a card");
  *self = (open_card){
      .next = open_cards, .token = new_token(), .id = (unsigned)id, .timeout = RC1000_FOREVER};
  open_cards = self;

  rc1000_status status = card_open(&self->board, node, self->id);
  if (status == RC1000_OK) status = card_write_gpo(&self->board, false);
  if (status != RC1000_OK) {
    close_card(self);
    return status;
  }
  *handle = (PP1000_HANDLE)self->token; /* NOLINT(performance-no-int-to-ptr): not dereferenced */
  return RC1000_OK;
}

static rc1000_status open_first(PP1000_HANDLE* handle) {
  REQUIRE(handle);
  TRY(open_machine());
  for (unsigned id = 0; id < card_count; ++id) {
    if (!is_open(id)) return open_by_id(id, handle);
  }
  return rc1000_fail(RC1000_E_BUSY, "every card is already open; pci.cards is %u",
                     (unsigned)card_count);
}

static rc1000_status list_cards(unsigned long* total, PP1000_DEVICE_COUNT** cards) {
  REQUIRE(total);
  REQUIRE(cards);
  TRY(open_machine());
  for (unsigned id = 0; id < card_count; ++id) {
    rc1000_device* device = NULL;
    TRY(rc1000_find_device(node, RC1000_CARD_VENDOR_ID, RC1000_CARD_DEVICE_ID, id, &device));
  }
  *cards = calloc(card_count, sizeof **cards);
  if (!*cards)
    return rc1000_fail(RC1000_E_MEMORY, "there is not enough memory for the table of cards");
  for (unsigned id = 0; id < card_count; ++id) (*cards)[id] = (PP1000_DEVICE_COUNT){id, 1};
  *total = card_count;
  return RC1000_OK;
}

static rc1000_status describe_card(open_card* self, PP1000_CARD_INFO* info) {
  REQUIRE(info);
  void* sram = NULL;
  TRY(rc1000_sram_pointer(self->board.device, &sram));
  *info = (PP1000_CARD_INFO){.CardID = self->id, .FPGAType = PP1000_XCV2000E, .MemoryBase = sram};
  for (unsigned bank = 0; bank < PP1000_BANKS; ++bank)
    info->RAMBankSpace[bank] = RC1000_CARD_BANK_BYTES;
  return RC1000_OK;
}

static rc1000_status set_timeout(open_card* self, unsigned long milliseconds) {
  const bool endless = milliseconds == 0 || milliseconds >= UINT32_MAX;
  self->timeout = endless ? RC1000_FOREVER : milliseconds * RC1000_MS;
  return RC1000_OK;
}

static rc1000_status set_clock(open_card* self, int which, double hertz) {
  if (which != PP1000_MCLK && which != PP1000_VCLK) {
    return rc1000_fail(RC1000_E_ARGUMENT, "the clock is PP1000_MCLK or PP1000_VCLK, not %d", which);
  }
  if (!(hertz >= RC1000_CARD_MIN_CLOCK_HZ && hertz <= RC1000_CARD_MAX_CLOCK_HZ)) {
    return rc1000_fail(RC1000_E_ARGUMENT,
                       "%g Hz is outside the clock chip's range, 400kHz to 100MHz", hertz);
  }
  return rc1000_write32(
      self->board.board_bar, which == PP1000_MCLK ? RC1000_BOARD_MCLK : RC1000_BOARD_VCLK,
      (uint32_t)(hertz + 0.5)); /* NOLINT(bugprone-incorrect-roundings): positive */
}

static bool is_a_file(const char* path) {
  struct stat status;
  return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

/* Returns the name to load for `path`. Programs often contain a path from another computer, so the
 * file name alone is tried too. A name that matches no file may be that of a shipped design. */
static const char* design_for(const char* path, char* found, size_t size) {
  const char* last = path + strlen(path);
  while (last > path && last[-1] != '/' && last[-1] != '\\') --last;
  const char* name = is_a_file(path) ? path : last;
  if (!is_a_file(name)) return path;
  snprintf(found, size, "%s%s", strchr(name, '/') ? "" : "./", name);
  return found;
}

static rc1000_status configure(open_card* self, const char* path) {
  REQUIRE(path);
  char found[FILENAME_MAX + 2];
  card* board = &self->board;
  /* The reset discards any bytes that the previous design left in the ports. */
  TRY(rc1000_write32(board->board_bar, RC1000_BOARD_FPGA_RESET, RC1000_BOARD_FPGA_RESET_ASSERT));
  const rc1000_status loaded =
      rc1000_load_design(board->device, design_for(path, found, sizeof found));
  TRY(rc1000_write32(board->board_bar, RC1000_BOARD_FPGA_RESET, 0));
  if (loaded == RC1000_E_SETTING) {
    return rc1000_fail(loaded, "%s; `rc1000 design build` makes one in place of a bitstream",
                       rc1000_error());
  }
  TRY(loaded);
  /* The delay lets a design claim a bank at start-up before the program can. */
  return rc1000_delay(node, 100 * RC1000_US);
}

PP1000_STATUS PP1000OpenFirstCard(PP1000_HANDLE* handle) {
  frame_enter(__func__);
  return frame_leave(open_first(handle));
}

PP1000_STATUS PP1000OpenCard(unsigned long id, PP1000_HANDLE* handle) {
  frame_enter(__func__);
  return frame_leave(open_by_id(id, handle));
}

PP1000_STATUS PP1000_GetCards(unsigned long* total, PP1000_DEVICE_COUNT** cards) {
  frame_enter(__func__);
  return frame_leave(list_cards(total, cards));
}

PP1000_STATUS PP1000CloseCard(PP1000_HANDLE handle) {
  WITH_CARD(handle, close_card(self));
}

PP1000_STATUS PP1000_GetCardInfo(PP1000_HANDLE handle, PP1000_CARD_INFO* info) {
  WITH_CARD(handle, describe_card(self, info));
}

PP1000_STATUS PP1000SetTimeout(PP1000_HANDLE handle, unsigned long milliseconds) {
  WITH_CARD(handle, set_timeout(self, milliseconds));
}

PP1000_STATUS PP1000SetClockRate(PP1000_HANDLE handle, int which, double hertz) {
  WITH_CARD(handle, set_clock(self, which, hertz));
}

PP1000_STATUS PP1000ConfigureFromFile(PP1000_HANDLE handle, const char* path) {
  WITH_CARD(handle, configure(self, path));
}
