/* The RC1000's driver for cipher datapaths. A datapath has up to four lanes, each a cipher core
 * with its own SRAM bank. With driver.strategy = serial, the driver uploads, encrypts and downloads
 * in sequence, as in the RC1000 paper. With overlapped, it transfers some banks while others are
 * being encrypted.
 *
 * The design and the initial fpga_config come from the settings. Only one thread at a time may use
 * a driver. After an error the board has been reset, and the cipher key must be set again. */
#ifndef RC1000_DRIVERS_RC1000_FPGA_DRIVER_H
#define RC1000_DRIVERS_RC1000_FPGA_DRIVER_H

#include <rc1000/card.h>

#include "drivers/common/counter_mode.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fpga_driver fpga_driver;

typedef struct fpga_info {
  unsigned cipher; /* RC1000_CIPHER_* */
  unsigned lanes;
  size_t chunk_bytes; /* the maximum size for one fpga_crypt(): a bank for each lane */
} fpga_info;

typedef struct fpga_config {
  uint64_t memory_hz;
  uint64_t core_hz;
  uint64_t fifo_depth;
  uint64_t access_cycles;
  bool overlaps;
} fpga_config;

/* The shell's cycle counters since the last reset, converted to time at the current memory clock:
 * the time for which at least one lane ran, and the time for which each lane ran. */
typedef struct fpga_timers {
  rc1000_time any_lane;
  rc1000_time lane[RC1000_CARD_BANKS];
} fpga_timers;

/* Opens the node's index-th card, and loads the design. Each card needs its own fpga_driver. */
rc1000_status fpga_open(rc1000_node* node, unsigned index, fpga_driver** driver);
void fpga_close(fpga_driver* self);

fpga_info fpga_get_info(const fpga_driver* self);

fpga_config fpga_get_config(const fpga_driver* self);
/* If a value is outside the board's range, the call fails and nothing changes. */
rc1000_status fpga_set_config(fpga_driver* self, fpga_config config);

/* If the design uses no cipher key, nothing is sent. */
rc1000_status fpga_set_key(fpga_driver* self, const uint8_t* key, size_t bytes);

/* Encrypts or decrypts in place, in counter mode. Advances `counter` past the blocks used, a partly
 * used last one included, and adds to `times`. */
rc1000_status fpga_crypt(fpga_driver* self, uint8_t counter[RC1000_BLOCK_BYTES], void* data,
                         size_t bytes, transfer_times* times);

rc1000_status fpga_read_timers(fpga_driver* self, fpga_timers* timers);

#ifdef __cplusplus
}
#endif

#endif
