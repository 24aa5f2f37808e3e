/* A whole driver in one file: it has the RC1000 encrypt one block, by programmed I/O and polling.
 * docs/programming.md says how to build it. */
#include <rc1000/card.h>
#include <rc1000/host.h>
#include <rc1000/regs/board.h>
#include <rc1000/shell_protocol.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The first block of NIST SP 800-38A, F.5.1. */
static const uint8_t key[16] = {0x2b, 0x7e, 0x15, 0x16, 0x28, 0xae, 0xd2, 0xa6,
                                0xab, 0xf7, 0x15, 0x88, 0x09, 0xcf, 0x4f, 0x3c};
static const uint8_t counter[16] = {0xf0, 0xf1, 0xf2, 0xf3, 0xf4, 0xf5, 0xf6, 0xf7,
                                    0xf8, 0xf9, 0xfa, 0xfb, 0xfc, 0xfd, 0xfe, 0xff};
static const uint8_t plaintext[16] = {0x6b, 0xc1, 0xbe, 0xe2, 0x2e, 0x40, 0x9f, 0x96,
                                      0xe9, 0x3d, 0x7e, 0x11, 0x73, 0x93, 0x17, 0x2a};

static rc1000_bar* board;

static void check(rc1000_status status) {
  if (status == RC1000_OK) return;
  fprintf(stderr, "first_driver: %s\n", rc1000_error());
  exit(1);
}

/* Reads a board register until the bits under `mask` are `wanted`. */
static uint32_t await(unsigned offset, uint32_t mask, uint32_t wanted) {
  uint32_t value = 0;
  do {
    check(rc1000_read32(board, offset, &value));
  } while ((value & mask) != wanted);
  return value;
}

static void send(const uint8_t* bytes, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    await(RC1000_BOARD_FPGA_STATE, RC1000_BOARD_FPGA_STATE_CONTROL_FULL, 0);
    check(rc1000_write32(board, RC1000_BOARD_CONTROL, bytes[i]));
  }
}

static void take_bank_0(void) {
  check(rc1000_write32(board, RC1000_BOARD_BANK_REQUEST, 1));
  await(RC1000_BOARD_BANK_STATUS, 1, 1);
}

int main(void) {
  /* Find the card and load the design. */
  rc1000_machine* machine = NULL;
  rc1000_node* node = NULL;
  rc1000_device* card = NULL;
  rc1000_bar* sram = NULL;
  check(rc1000_open(NULL, &machine));
  check(rc1000_get_node(machine, 0, &node));
  check(rc1000_find_device(node, RC1000_CARD_VENDOR_ID, RC1000_CARD_DEVICE_ID, 0, &card));
  check(rc1000_set_decode(card, 1));
  check(rc1000_map_bar(card, RC1000_CARD_BAR_BOARD, &board));
  check(rc1000_map_bar(card, RC1000_CARD_BAR_SRAM, &sram));
  check(rc1000_load_design(card, NULL)); /* the setting fpga.design, which is "aes" */
  const rc1000_time start = rc1000_now(node);

  /* Put the block in bank 0, and give the bank up. */
  uint32_t words[4];
  memcpy(words, plaintext, sizeof words);
  take_bank_0();
  for (size_t i = 0; i < 4; ++i) check(rc1000_write32(sram, 4 * i, words[i]));
  check(rc1000_write32(board, RC1000_BOARD_BANK_RELEASE, 1));

  /* Load the key, arm lane 0 for one block, start it, and wait for its status byte. */
  send((const uint8_t[]){RC1000_SHELL_LOAD_KEY}, 1);
  send(key, sizeof key);
  send((const uint8_t[]){RC1000_SHELL_ARM + 0}, 1);
  send(counter, sizeof counter);
  send((const uint8_t[]){1, 0, 0, RC1000_SHELL_START + 1}, 4);
  const uint32_t status =
      await(RC1000_BOARD_STATUS, RC1000_BOARD_STATUS_VALID, RC1000_BOARD_STATUS_VALID);
  if ((status & RC1000_BOARD_STATUS_DATA) != RC1000_SHELL_DONE + 1) {
    check(rc1000_fail(RC1000_E_DEVICE, "the FPGA answered 0x%02x", status & 0xFF));
  }

  /* Take the bank back and read the result. */
  take_bank_0();
  for (size_t i = 0; i < 4; ++i) check(rc1000_read32(sram, 4 * i, &words[i]));
  for (size_t i = 0; i < sizeof words; ++i) printf("%02x", ((const uint8_t*)words)[i]);
  printf(" in %.1f us\n", (double)(rc1000_now(node) - start) / RC1000_US);

  check(rc1000_unmap_bar(sram));
  check(rc1000_unmap_bar(board));
  check(rc1000_close(machine));
  return 0;
}
