/* A queue of bytes, with the positions at which frames end. A zeroed queue is empty. */
#ifndef RC1000_DRIVERS_BOARD_FRAME_QUEUE_H
#define RC1000_DRIVERS_BOARD_FRAME_QUEUE_H

#include <rc1000/host.h>
#include <stdbool.h>

typedef struct frame_queue {
  uint8_t* data;
  size_t start;
  size_t bytes;
  size_t capacity;
  uint64_t removed; /* the bytes that have ever been removed */
  uint64_t* ends;   /* counted as `removed` is */
  size_t first_end;
  size_t end_count;
  size_t end_capacity;
} frame_queue;

/* Returns room for `bytes` further bytes, which queue_commit() then adds. */
rc1000_status queue_reserve(frame_queue* queue, size_t bytes, uint8_t** room);
rc1000_status queue_commit(frame_queue* queue, size_t bytes, bool ends_frame);

/* The first frame, or as much of it as is queued, up to `limit` bytes. */
size_t queue_front(const frame_queue* queue, size_t limit, bool* ends_frame);
/* Removes what queue_front() gave. Its bytes stay valid until the next queue_reserve(). */
uint8_t* queue_remove(frame_queue* queue, size_t bytes, bool ends_frame);

void queue_free(frame_queue* queue);

#endif
