/* Lesson 3: load a design, and have it encrypt one block through the control and status ports. */
#include "steps.h"

int main(void) {
  /* The first block of NIST SP 800-38A, F.5.1. */
  union {
    uint8_t bytes[16];
    uint32_t words[4];
  } block = {{0x6b, 0xc1, 0xbe, 0xe2, 0x2e, 0x40, 0x9f, 0x96, 0xe9, 0x3d, 0x7e, 0x11, 0x73, 0x93,
              0x17, 0x2a}};

  open_card(NULL);
  check(rc1000_load_design(card, NULL)); /* the setting fpga.design, which is "aes" */
  const rc1000_time start = rc1000_now(node);

  /* Write the block to bank 0. Release the bank, because lane 0 cannot start without it. */
  take_banks(1);
  for (size_t i = 0; i < 4; ++i) check(rc1000_write32(sram, 4 * i, block.words[i]));
  release_banks(1);

  /* Load the key, arm lane 0 for one block, start it, and wait for its status byte. */
  load_key();
  arm_lane_0(1);
  send_byte(RC1000_SHELL_START + 1);
  const uint32_t answer = receive_byte();
  if (answer != RC1000_SHELL_DONE + 1)
    check(rc1000_fail(RC1000_E_DEVICE, "the FPGA answered 0x%02x", answer));

  /* Take the bank back and read the result. */
  take_banks(1);
  for (size_t i = 0; i < 4; ++i) check(rc1000_read32(sram, 4 * i, &block.words[i]));
  release_banks(1);

  for (size_t i = 0; i < 16; ++i) printf("%02x", block.bytes[i]);
  printf(" in %.1f us\n", (double)(rc1000_now(node) - start) / RC1000_US);
  return close_card();
}
