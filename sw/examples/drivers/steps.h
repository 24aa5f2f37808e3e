/* The helpers that the example drivers share, grouped by the lesson that introduces them.
 *
 * Like the host API's calls, the helpers are macros that pass the caller's file and line to a
 * function, so that the checker cites the line that uses the helper. */
#ifndef STEPS_H
#define STEPS_H

#include <rc1000/card.h>
#include <rc1000/host.h>
#include <rc1000/regs/board.h>
#include <rc1000/regs/plx9080.h>
#include <rc1000/shell_protocol.h>
#include <stdio.h>
#include <stdlib.h>

static rc1000_machine* machine;
static rc1000_node* node;
static rc1000_device* card;
static rc1000_bar* plx;
static rc1000_bar* board;
static rc1000_bar* sram;

static inline void check(rc1000_status status) {
  if (status == RC1000_OK) return;
  fprintf(stderr, "failed: %s\n", rc1000_error());
  exit(1);
}

/* ---- Lesson 1 ---- */

static inline void open_card(const char* settings) {
  check(rc1000_open(settings, &machine));
  check(rc1000_get_node(machine, 0, &node));
  check(rc1000_find_device(node, RC1000_CARD_VENDOR_ID, RC1000_CARD_DEVICE_ID, 0, &card));
  check(rc1000_set_decode(card, 1));
  check(rc1000_set_master(card, 1));
  check(rc1000_map_bar(card, RC1000_CARD_BAR_PLX, &plx));
  check(rc1000_map_bar(card, RC1000_CARD_BAR_BOARD, &board));
  check(rc1000_map_bar(card, RC1000_CARD_BAR_SRAM, &sram));
}

static inline int close_card(void) {
  check(rc1000_unmap_bar(sram));
  check(rc1000_unmap_bar(board));
  check(rc1000_unmap_bar(plx));
  check(rc1000_close(machine));
  return 0;
}

/* ---- Lesson 2 ---- */

/* Reads a board register until the bits under `mask` are `wanted`, and returns it. */
#define await_board(...) await_board_at(RC1000_HERE, __VA_ARGS__)
static inline uint32_t await_board_at(RC1000_SITE, unsigned offset, uint32_t mask,
                                      uint32_t wanted) {
  uint32_t value = 0;
  do {
    check(rc1000_read_at(file, line, 4, board, offset, &value));
  } while ((value & mask) != wanted);
  return value;
}

#define take_banks(banks) take_banks_at(RC1000_HERE, banks)
static inline void take_banks_at(RC1000_SITE, uint32_t banks) {
  check(rc1000_write_at(file, line, 4, board, RC1000_BOARD_BANK_REQUEST, banks));
  await_board_at(file, line, RC1000_BOARD_BANK_STATUS, banks, banks);
}

#define release_banks(banks) check(rc1000_write32(board, RC1000_BOARD_BANK_RELEASE, banks))

/* ---- Lesson 3 ---- */

/* The key and the first counter of NIST SP 800-38A, F.5.1. */
static const uint8_t key[16] = {0x2b, 0x7e, 0x15, 0x16, 0x28, 0xae, 0xd2, 0xa6,
                                0xab, 0xf7, 0x15, 0x88, 0x09, 0xcf, 0x4f, 0x3c};
static const uint8_t counter[16] = {0xf0, 0xf1, 0xf2, 0xf3, 0xf4, 0xf5, 0xf6, 0xf7,
                                    0xf8, 0xf9, 0xfa, 0xfb, 0xfc, 0xfd, 0xfe, 0xff};

#define send_byte(byte) send_byte_at(RC1000_HERE, byte)
static inline void send_byte_at(RC1000_SITE, uint32_t byte) {
  await_board_at(file, line, RC1000_BOARD_FPGA_STATE, RC1000_BOARD_FPGA_STATE_CONTROL_FULL, 0);
  check(rc1000_write_at(file, line, 4, board, RC1000_BOARD_CONTROL, byte & 0xFF));
}

#define receive_byte()                                                                      \
  (await_board(RC1000_BOARD_STATUS, RC1000_BOARD_STATUS_VALID, RC1000_BOARD_STATUS_VALID) & \
   RC1000_BOARD_STATUS_DATA)

static inline void load_key(void) {
  send_byte(RC1000_SHELL_LOAD_KEY);
  for (unsigned i = 0; i < sizeof key; ++i) send_byte(key[i]);
}

static inline void arm_lane_0(uint32_t blocks) {
  send_byte(RC1000_SHELL_ARM + 0);
  for (unsigned i = 0; i < sizeof counter; ++i) send_byte(counter[i]);
  for (unsigned i = 0; i < RC1000_SHELL_COUNT_BYTES; ++i) send_byte(blocks >> (8 * i));
}

/* ---- Lesson 4. Each is for channel 0. ---- */

#define DMA_FAST (PLX9080_DMAMODE_WIDTH | PLX9080_DMAMODE_BURST)
#define DMA_INTERRUPTS (PLX9080_DMAMODE_DONE_INTERRUPT | PLX9080_DMAMODE_INTERRUPT_TO_PCI)

/* `direction` is 0, or PLX9080_DMADPR_TO_PCI. */
#define describe_block(...) describe_block_at(RC1000_HERE, __VA_ARGS__)
static inline void describe_block_at(RC1000_SITE, uint32_t mode, uint64_t bus_address,
                                     uint32_t local_address, uint32_t bytes, uint32_t direction) {
  check(rc1000_write_at(file, line, 4, plx, PLX9080_DMAMODE0, mode));
  check(rc1000_write_at(file, line, 4, plx, PLX9080_DMAPADR0, (uint32_t)bus_address));
  check(rc1000_write_at(file, line, 4, plx, PLX9080_DMALADR0, local_address));
  check(rc1000_write_at(file, line, 4, plx, PLX9080_DMASIZ0, bytes));
  check(rc1000_write_at(file, line, 4, plx, PLX9080_DMADPR0, direction));
}

#define start_dma() \
  check(rc1000_write8(plx, PLX9080_DMACSR0, PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START))

#define await_dma() await_dma_at(RC1000_HERE)
static inline void await_dma_at(RC1000_SITE) {
  uint32_t csr = 0;
  do {
    check(rc1000_read_at(file, line, 1, plx, PLX9080_DMACSR0, &csr));
  } while ((csr & PLX9080_DMACSR_DONE) == 0);
}

/* ---- Lesson 5 ---- */

#define enable_interrupts(sources) \
  check(rc1000_write32(plx, PLX9080_INTCSR, PLX9080_INTCSR_PCI_ENABLE | (sources)))

#define acknowledge_dma() \
  check(rc1000_write8(plx, PLX9080_DMACSR0, PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_CLEAR_INTERRUPT))

/* Any read waits for the posted writes before it. */
static inline void flush_writes(void) {
  uint32_t ignored = 0;
  check(rc1000_read32(plx, PLX9080_INTCSR, &ignored));
}

#endif
