/* Lesson 1: find the card, turn it on, and read a register. */
#include <rc1000/card.h>
#include <rc1000/host.h>
#include <rc1000/regs/board.h>
#include <rc1000/regs/pci.h>
#include <stdio.h>
#include <stdlib.h>

static void check(rc1000_status status) {
  if (status == RC1000_OK) return;
  fprintf(stderr, "failed: %s\n", rc1000_error());
  exit(1);
}

int main(void) {
  rc1000_machine* machine = NULL;
  rc1000_node* node = NULL;
  rc1000_device* card = NULL;
  check(rc1000_open(NULL, &machine));
  check(rc1000_get_node(machine, 0, &node));
  check(rc1000_find_device(node, RC1000_CARD_VENDOR_ID, RC1000_CARD_DEVICE_ID, 0, &card));

  /* Configuration space is always accessible. Firmware has assigned each BAR an address. */
  uint32_t address = 0;
  check(rc1000_config_read(card, RC1000_PCI_BAR3, 4, &address));
  printf("BAR3 is at 0x%08x\n", address);

  /* The BARs respond only after memory decoding is enabled. */
  rc1000_bar* board = NULL;
  uint32_t id = 0;
  check(rc1000_set_decode(card, 1));
  check(rc1000_map_bar(card, RC1000_CARD_BAR_BOARD, &board));
  const rc1000_time start = rc1000_now(node);
  check(rc1000_read32(board, RC1000_BOARD_ID, &id));
  printf("ID reads \"%.4s\", in %.1f us\n", (const char*)&id,
         (double)(rc1000_now(node) - start) / RC1000_US);

  check(rc1000_unmap_bar(board));
  check(rc1000_close(machine));
  return 0;
}
