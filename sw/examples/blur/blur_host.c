/* The host program for blur.v: generates an image, blurs it on the FPGA, and prints both images.
 * docs/design-tutorial.md explains it. */
#include <rc1000/card.h>
#include <rc1000/host.h>
#include <rc1000/regs/board.h>
#include <rc1000/regs/plx9080.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 38, HEIGHT = 12 };

/* The SRAM is accessed one word at a time, and a word's first byte is the least significant. */
typedef union image {
  uint8_t pixels[WIDTH * HEIGHT];
  uint32_t words[WIDTH * HEIGHT / 4];
} image;

static rc1000_node* node;
static rc1000_bar* board;

static void check(rc1000_status status) {
  if (status == RC1000_OK) return;
  fprintf(stderr, "blur_host: %s\n", rc1000_error());
  exit(1);
}

/* Reads a board register until the bits under `mask` are `wanted`, for a millisecond at most. */
static void await(unsigned offset, uint32_t mask, uint32_t wanted, const char* awaited) {
  const rc1000_time deadline = rc1000_now(node) + RC1000_MS;
  for (uint32_t value = 0; rc1000_now(node) < deadline;) {
    check(rc1000_read32(board, offset, &value));
    if ((value & mask) == wanted) return;
  }
  check(rc1000_fail(RC1000_E_TIMEOUT, "timed out before %s", awaited));
}

static void take_banks(uint32_t banks) {
  check(rc1000_write32(board, RC1000_BOARD_BANK_REQUEST, banks));
  await(RC1000_BOARD_BANK_STATUS, banks, banks, "the design released its banks");
}

static void send(unsigned byte) {
  await(RC1000_BOARD_FPGA_STATE, RC1000_BOARD_FPGA_STATE_CONTROL_FULL, 0, "the design read a byte");
  check(rc1000_write32(board, RC1000_BOARD_CONTROL, byte & 0xFF));
}

static void print_row(const uint8_t* pixels, int width) {
  for (int x = 0; x < width; ++x) putchar(".,:;-=+*#@"[pixels[x] * 10 / 256]);
}

int main(int argc, char** argv) {
  image ring = {0};
  for (int i = 0; i < WIDTH * HEIGHT; ++i) {
    const int x = 2 * (i % WIDTH) - (WIDTH - 1);
    const int y = 3 * (2 * (i / WIDTH) - (HEIGHT - 1));
    ring.pixels[i] = abs(x * x + y * y - 550) < 330 ? 255 : 0;
  }

  /* Find the card, and load the design. */
  rc1000_machine* machine = NULL;
  rc1000_device* card = NULL;
  rc1000_bar* plx = NULL;
  rc1000_bar* sram = NULL;
  check(rc1000_open(NULL, &machine));
  check(rc1000_get_node(machine, 0, &node));
  check(rc1000_find_device(node, RC1000_CARD_VENDOR_ID, RC1000_CARD_DEVICE_ID, 0, &card));
  check(rc1000_set_decode(card, 1));
  check(rc1000_map_bar(card, RC1000_CARD_BAR_PLX, &plx));
  check(rc1000_map_bar(card, RC1000_CARD_BAR_BOARD, &board));
  check(rc1000_map_bar(card, RC1000_CARD_BAR_SRAM, &sram));
  check(rc1000_load_design(card, argc > 1 ? argv[1] : "blur.so"));

  /* Write the image to bank 0, and release the bank. */
  take_banks(1);
  for (size_t i = 0; i < sizeof ring / 4; ++i) check(rc1000_write32(sram, 4 * i, ring.words[i]));
  check(rc1000_write32(board, RC1000_BOARD_BANK_RELEASE, 1));

  /* Send the image's size, and sleep until the status byte raises an interrupt. */
  check(rc1000_write32(plx, PLX9080_INTCSR,
                       PLX9080_INTCSR_PCI_ENABLE | PLX9080_INTCSR_LOCAL_INPUT_ENABLE));
  check(rc1000_write32(board, RC1000_BOARD_IRQ_ENABLE, RC1000_BOARD_IRQ_STATUS_FULL));
  send(WIDTH);
  send(WIDTH >> 8);
  send(HEIGHT);
  send(HEIGHT >> 8);
  const rc1000_time start = rc1000_now(node);
  check(rc1000_irq_wait(card, 10 * RC1000_MS));
  const rc1000_time took = rc1000_now(node) - start;
  await(RC1000_BOARD_STATUS, RC1000_BOARD_STATUS_DATA, 1, "the design reported completion");

  /* Read the result from bank 1. */
  image blurred = {0};
  take_banks(2);
  for (size_t i = 0; i < (WIDTH - 2) * (HEIGHT - 2) / 4; ++i) {
    check(rc1000_read32(sram, RC1000_CARD_BANK_BYTES + 4 * i, &blurred.words[i]));
  }
  check(rc1000_write32(board, RC1000_BOARD_BANK_RELEASE, 2));

  for (int y = 0; y < HEIGHT - 2; ++y) {
    print_row(&ring.pixels[(y + 1) * WIDTH + 1], WIDTH - 2);
    printf("    ");
    print_row(&blurred.pixels[y * (WIDTH - 2)], WIDTH - 2);
    putchar('\n');
  }
  printf("%d pixels in %.1f us\n", WIDTH * HEIGHT, (double)took / RC1000_US);

  check(rc1000_unmap_bar(sram));
  check(rc1000_unmap_bar(board));
  check(rc1000_unmap_bar(plx));
  check(rc1000_close(machine));
  return 0;
}
