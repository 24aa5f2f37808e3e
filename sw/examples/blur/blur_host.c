/* The host program for blur.v: generates an image, blurs it on the FPGA, and prints both images.
 * docs/design-tutorial.md explains it. */
#include <rc1000/board.h>
#include <rc1000/card.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 38, HEIGHT = 12, DONE = 1 };

static void check(rc1000_status status) {
  if (status == RC1000_OK) return;
  fprintf(stderr, "blur_host: %s\n", rc1000_error());
  exit(1);
}

static void print_row(const uint8_t* pixels, int width) {
  for (int x = 0; x < width; ++x) putchar(".,:;-=+*#@"[pixels[x] * 10 / 256]);
}

int main(int argc, char** argv) {
  uint8_t ring[WIDTH * HEIGHT];
  for (int i = 0; i < WIDTH * HEIGHT; ++i) {
    const int x = 2 * (i % WIDTH) - (WIDTH - 1);
    const int y = 3 * (2 * (i / WIDTH) - (HEIGHT - 1));
    ring[i] = abs(x * x + y * y - 550) < 330 ? 255 : 0;
  }

  rc1000_machine* machine = NULL;
  rc1000_node* node = NULL;
  rc1000_board* board = NULL;
  check(rc1000_open(NULL, &machine));
  check(rc1000_get_node(machine, 0, &node));
  check(rc1000_board_open(node, 0, &board));
  check(rc1000_board_load(board, argc > 1 ? argv[1] : "blur.so"));
  check(rc1000_board_upload(board, 0, ring, sizeof ring));

  /* Send the image's size, and sleep until the status byte raises an interrupt. */
  const uint8_t size[] = {WIDTH % 256, WIDTH / 256, HEIGHT % 256, HEIGHT / 256};
  uint8_t status = 0;
  check(rc1000_board_write_control(board, size, sizeof size));
  const rc1000_time start = rc1000_now(node);
  check(rc1000_board_read_status(board, 10 * RC1000_MS, &status));
  const rc1000_time took = rc1000_now(node) - start;
  if (status != DONE) check(rc1000_fail(RC1000_E_DEVICE, "the design's status is %d", status));

  uint8_t blurred[(WIDTH - 2) * (HEIGHT - 2)];
  check(rc1000_board_download(board, RC1000_CARD_BANK_BYTES, blurred, sizeof blurred));

  for (int y = 0; y < HEIGHT - 2; ++y) {
    print_row(&ring[(y + 1) * WIDTH + 1], WIDTH - 2);
    printf("    ");
    print_row(&blurred[y * (WIDTH - 2)], WIDTH - 2);
    putchar('\n');
  }
  printf("%d pixels in %.1f us\n", WIDTH * HEIGHT, (double)took / RC1000_US);

  check(rc1000_board_close(board));
  check(rc1000_close(machine));
  return 0;
}
