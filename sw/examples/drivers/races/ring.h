/* A driver that copies between host buffers and the SRAM through a ring of DMA descriptors. Any
 * number of threads may submit requests, also while the channel is running. Requests complete in
 * order. `ring_bug` plants one bug, which no ordinary run shows. */
#ifndef RING_H
#define RING_H

#include <rc1000/card.h>
#include <rc1000/host.h>
#include <stdbool.h>

typedef enum ring_bug {
  NO_BUG,
  DOORBELL_FIRST,   /* the channel is started before its descriptors are written */
  NO_BARRIER,       /* descriptors are linked into a running chain with no barrier */
  LOST_WAKEUP,      /* a waiter announces itself after it has dropped the lock */
  UNLOCKED_MASK,    /* INTCSR is read, modified and written without the lock */
  READ_BEFORE_SYNC, /* a buffer is read while it is still mapped */
  WHOLE_PAGES,      /* every segment is assumed to be a whole page */
  LATE_ACKNOWLEDGE, /* the handler acknowledges after it has restarted the channel */
  STALE_FLAG,       /* `is_running` is set after the lock has been dropped */
  UNLOCKED_HEAD,    /* the first free slot is read before the lock is taken */
  EARLY_SIGNAL,     /* a waiter is woken before its result is stored */
  GRANT_BY_DELAY,   /* a fixed delay replaces the wait for the bank */
  EARLY_TEARDOWN,   /* the lock is destroyed while the handler may still use it */
  RING_BUGS
} ring_bug;

typedef struct ring_request {
  rc1000_mapping* mapping;
  rc1000_completion* finished;
  unsigned end; /* the slot after its last descriptor */
  bool is_done;
  bool has_waiter;
  rc1000_status status;
  struct ring_request* next;
} ring_request;

enum { RING_SLOTS = 32 };

typedef struct ring {
  ring_bug bug;
  rc1000_node* node;
  rc1000_device* card;
  rc1000_bar* plx;
  rc1000_bar* board;
  plx9080_descriptor* slots;
  uint64_t slots_address;
  bool has_handler;

  rc1000_lock* lock; /* guards INTCSR and the members below */
  unsigned head;     /* the next slot to fill */
  unsigned tail;     /* the first slot that is not known to be done */
  bool is_running;
  bool has_failed;
  ring_request* pending; /* the oldest first */
} ring;

/* Call ring_close() even if ring_open() fails. */
rc1000_status ring_open(ring* self, rc1000_node* node, ring_bug bug);
void ring_close(ring* self);

/* After a successful ring_submit(), call ring_wait() and then ring_release(). The buffer belongs to
 * the card until ring_release(). After a fault, every request fails. */
rc1000_status ring_submit(ring* self, ring_request* request, void* buffer, uint32_t sram_address,
                          size_t bytes, bool to_host);
rc1000_status ring_wait(ring* self, ring_request* request);
void ring_release(ring_request* request);

/* Enables or disables the FPGA's interrupt, which shares INTCSR with the ring's. */
rc1000_status ring_set_fpga_interrupt(ring* self, bool on);

#endif
