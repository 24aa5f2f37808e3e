/* Definitions that all drivers use. */
#ifndef RC1000_DRIVERS_COMMON_DRIVER_H
#define RC1000_DRIVERS_COMMON_DRIVER_H

#include <rc1000/host.h>
#include <stdbool.h>
#include <string.h>

/* The timeout for an operation of a few device clocks. It allows for the slowest clock setting. */
#define POLL_TIMEOUT (20 * RC1000_MS)
/* A sleeping driver reads the registers this often, in case an interrupt has been lost. */
#define LONGEST_SLEEP (500 * RC1000_MS)

/* Returns from the calling function if the call fails. */
#define TRY(call)                                   \
  do {                                              \
    const rc1000_status try_status = (call);        \
    if (try_status != RC1000_OK) return try_status; \
  } while (0)

static inline size_t smaller(size_t a, size_t b) {
  return a < b ? a : b;
}

/* A position in a mapping's segments, which may be uneven. */
typedef struct segment_cursor {
  const rc1000_dma_segment* segment;
  size_t start; /* of that segment, in the buffer */
} segment_cursor;

/* Returns the part of one segment that starts at `offset` in the buffer, with at most `bytes`. */
static inline rc1000_dma_segment piece_at(segment_cursor* cursor, size_t offset, size_t bytes) {
  while (offset < cursor->start) cursor->start -= (--cursor->segment)->bytes;
  while (offset - cursor->start >= cursor->segment->bytes)
    cursor->start += cursor->segment++->bytes;
  const size_t skipped = offset - cursor->start;
  const rc1000_dma_segment piece = {cursor->segment->bus_address + skipped,
                                    smaller(bytes, cursor->segment->bytes - skipped)};
  return piece;
}

/* Whether a retry may succeed. */
static inline bool is_transient_fault(rc1000_status status) {
  return status == RC1000_E_BUS || status == RC1000_E_TIMEOUT;
}

/* Reads driver.strategy. "overlapped" means that transfers run while other data is encrypted. */
static inline rc1000_status is_overlapped(rc1000_node* node, bool* overlaps) {
  const char* strategy = "";
  TRY(rc1000_setting_text(node, "driver.strategy", &strategy));
  *overlaps = strcmp(strategy, "overlapped") == 0;
  return RC1000_OK;
}

/* Finds the index-th device with these ids, and enables its decoding and bus mastering. */
static inline rc1000_status enable_device(rc1000_node* node, uint16_t vendor_id, uint16_t device_id,
                                          unsigned index, rc1000_device** device) {
  TRY(rc1000_find_device(node, vendor_id, device_id, index, device));
  TRY(rc1000_set_decode(*device, 1));
  return rc1000_set_master(*device, 1);
}

/* Configuration writes are not posted, so this also flushes the driver's last register writes. */
static inline void disable_device(rc1000_device* device) {
  rc1000_set_master(device, 0);
  rc1000_set_decode(device, 0);
}

#endif
