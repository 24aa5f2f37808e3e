/* How the RC1000 appears on the bus. Its registers are in regs/plx9080.h and regs/board.h. */
#ifndef RC1000_CARD_H
#define RC1000_CARD_H

#ifdef __KERNEL__
#include <linux/types.h>
#else
#include <stdint.h>
#endif

#define RC1000_CARD_VENDOR_ID 0x10B5U
#define RC1000_CARD_DEVICE_ID 0x9080U

#define RC1000_CARD_BAR_PLX 0U
#define RC1000_CARD_BAR_SRAM 2U
#define RC1000_CARD_BAR_BOARD 3U

#define RC1000_CARD_BANKS 4U
#define RC1000_CARD_BANK_BYTES 0x200000U
#define RC1000_CARD_SRAM_BYTES 0x800000U /* all four */

/* The local bus, as DMALADR sees it. Bank n starts at n * RC1000_CARD_BANK_BYTES. */
#define RC1000_CARD_LOCAL_SRAM 0x000000U
#define RC1000_CARD_LOCAL_BOARD 0x800000U
#define RC1000_CARD_BOARD_BYTES 0x1000U

/* The part of BAR3 that shows a bus design's registers, from WINDOW_BASE on. */
#define RC1000_CARD_WINDOW 0x800U
#define RC1000_CARD_WINDOW_BYTES 0x800U

/* The clock chip's range. */
#define RC1000_CARD_MIN_CLOCK_HZ 400000U
#define RC1000_CARD_MAX_CLOCK_HZ 100000000U

/* One link of a DMA chain: little-endian and 16-byte aligned. The 9080 copies it into DMAPADR,
 * DMALADR, DMASIZ and DMADPR, so `next` carries the PLX9080_DMADPR flags for this block. */
typedef struct plx9080_descriptor {
  uint32_t pci_address;
  uint32_t local_address;
  uint32_t bytes;
  uint32_t next;
} plx9080_descriptor;

#endif
