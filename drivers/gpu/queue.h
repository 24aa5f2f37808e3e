/* What the GPU's two drivers have in common. */
#ifndef RC1000_DRIVERS_GPU_QUEUE_H
#define RC1000_DRIVERS_GPU_QUEUE_H

#include <rc1000/gpu_queue.h>
#include <rc1000/regs/gpu.h>

#include "drivers/common/driver.h"

#define RESET_POLLS 1000U

/* Drops all work, sets up an empty ring, and enables both interrupts. Device memory is kept. */
static inline rc1000_status reset_queue(rc1000_node* node, rc1000_bar* registers, uint64_t ring,
                                        unsigned log2_entries) {
  uint32_t busy = 1;
  TRY(rc1000_write32(registers, RC1000_GPU_RESET, RC1000_GPU_RESET_BUSY));
  for (unsigned polls = 0; busy; ++polls) {
    if (polls == RESET_POLLS) return rc1000_timed_out(node, "the GPU stays in reset");
    TRY(rc1000_delay(node, 10 * RC1000_US));
    TRY(rc1000_read32(registers, RC1000_GPU_RESET, &busy));
  }
  TRY(rc1000_write32(registers, RC1000_GPU_QUEUE_BASE, (uint32_t)ring));
  TRY(rc1000_write32(registers, RC1000_GPU_QUEUE_SIZE, log2_entries));
  return rc1000_write32(registers, RC1000_GPU_IRQ_ENABLE,
                        RC1000_GPU_IRQ_DONE | RC1000_GPU_IRQ_FAULT);
}

/* A vendor's driver copies back through staging memory, and the first use of each of its pages is a
 * page fault. This models the time of those faults, and allocates no memory. */
typedef struct staging_memory {
  uint64_t first_touch_time;
  size_t touched_pages;
} staging_memory;

static inline rc1000_status touch_staging(rc1000_node* node, staging_memory* staging,
                                          size_t bytes) {
  const size_t pages = (bytes + RC1000_PAGE_BYTES - 1) / RC1000_PAGE_BYTES;
  if (pages <= staging->touched_pages || staging->first_touch_time == 0) return RC1000_OK;
  const size_t fresh = pages - staging->touched_pages;
  staging->touched_pages = pages;
  return rc1000_delay(node, fresh * staging->first_touch_time);
}

#endif
