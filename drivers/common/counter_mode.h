/* Definitions for the drivers and their callers: keys, blocks, counters and transfer times. */
#ifndef RC1000_DRIVERS_COMMON_COUNTER_MODE_H
#define RC1000_DRIVERS_COMMON_COUNTER_MODE_H

#include <rc1000/ciphers.h>
#include <rc1000/host.h>
#include <stdbool.h>

/* The time that a driver has spent on each transfer, by the host's clock. */
typedef struct transfer_times {
  rc1000_time upload;
  rc1000_time download;
  rc1000_time scatter; /* scatter and gather apply only to a cluster */
  rc1000_time gather;
} transfer_times;

static inline size_t blocks_in(size_t bytes) {
  return (bytes + RC1000_BLOCK_BYTES - 1) / RC1000_BLOCK_BYTES;
}

/* The counter is one big-endian number, and wraps at 2^128. */
static inline void advance_counter(uint8_t counter[RC1000_BLOCK_BYTES], uint64_t blocks) {
  for (unsigned i = RC1000_BLOCK_BYTES; i-- > 0 && blocks != 0; blocks >>= 8) {
    blocks += counter[i];
    counter[i] = (uint8_t)blocks;
  }
}

static inline rc1000_status check_key_length(size_t bytes) {
  if (bytes == 16 || bytes == 24 || bytes == 32) return RC1000_OK;
  return rc1000_fail(RC1000_E_ARGUMENT, "a key has 16, 24 or 32 bytes, not %zu", bytes);
}

#endif
