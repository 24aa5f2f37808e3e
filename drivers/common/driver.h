/* What the drivers share. */
#ifndef RC1000_DRIVERS_COMMON_DRIVER_H
#define RC1000_DRIVERS_COMMON_DRIVER_H

#include <rc1000/host.h>
#include <stdbool.h>
#include <string.h>

#define AES_BLOCK_BYTES 16U

/* For what takes a device a few clocks, even at their slowest. */
#define POLL_TIMEOUT (20 * RC1000_MS)
/* A driver looks at the registers this often, in case an interrupt has been lost. */
#define LONGEST_SLEEP (500 * RC1000_MS)

/* Returns from the calling function if the call fails. */
#define TRY(call)                                   \
  do {                                              \
    const rc1000_status try_status = (call);        \
    if (try_status != RC1000_OK) return try_status; \
  } while (0)

/* The time that a driver has spent on each transfer, by the host's clock. */
typedef struct transfer_times {
  rc1000_time upload;
  rc1000_time download;
  rc1000_time scatter; /* these two only on a cluster */
  rc1000_time gather;
} transfer_times;

static inline size_t smaller(size_t a, size_t b) {
  return a < b ? a : b;
}

/* Whether trying again may help. */
static inline bool is_passing_fault(rc1000_status status) {
  return status == RC1000_E_BUS || status == RC1000_E_TIMEOUT;
}

static inline size_t blocks_in(size_t bytes) {
  return (bytes + AES_BLOCK_BYTES - 1) / AES_BLOCK_BYTES;
}

/* The counter is one big-endian number, and wraps at 2^128. */
static inline void advance_counter(uint8_t counter[AES_BLOCK_BYTES], uint64_t blocks) {
  for (unsigned i = AES_BLOCK_BYTES; i-- > 0 && blocks != 0; blocks >>= 8) {
    blocks += counter[i];
    counter[i] = (uint8_t)blocks;
  }
}

static inline rc1000_status check_key_length(size_t bytes) {
  if (bytes == 16 || bytes == 24 || bytes == 32) return RC1000_OK;
  return rc1000_fail(RC1000_E_ARGUMENT, "a key has 16, 24 or 32 bytes, not %zu", bytes);
}

static inline rc1000_status is_overlapped(rc1000_node* node, bool* overlaps) {
  const char* strategy = "";
  TRY(rc1000_setting_text(node, "driver.strategy", &strategy));
  *overlaps = strcmp(strategy, "overlapped") == 0;
  return RC1000_OK;
}

/* Finds the first device with these ids, and turns on its decoding and bus mastering. */
static inline rc1000_status enable_device(rc1000_node* node, uint16_t vendor_id, uint16_t device_id,
                                          rc1000_device** device) {
  TRY(rc1000_find_device(node, vendor_id, device_id, 0, device));
  TRY(rc1000_set_decode(*device, 1));
  return rc1000_set_master(*device, 1);
}

/* Configuration writes are not posted, so this also flushes the driver's last register writes. */
static inline void disable_device(rc1000_device* device) {
  rc1000_set_master(device, 0);
  rc1000_set_decode(device, 0);
}

#endif
