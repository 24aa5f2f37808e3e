#include "drivers/board/frame_queue.h"

#include <stdlib.h>

#include "drivers/common/driver.h"

/* Makes room for `more` elements after the `count` that begin at index `*start`. */
static void* with_room(void* array, size_t size, size_t* start, size_t count, size_t more,
                       size_t* capacity) {
  if (array && more <= *capacity - *start - count) return array;
  if (more > SIZE_MAX / 4 / size - count) return NULL;
  const size_t wanted = more + 2 * count + 1;
  uint8_t* moved = malloc(wanted * size);
  if (!moved) return NULL;
  if (array) memcpy(moved, (uint8_t*)array + *start * size, count * size);
  free(array);
  *start = 0;
  *capacity = wanted;
  return moved;
}

static rc1000_status out_of_memory(void) {
  return rc1000_fail(RC1000_E_MEMORY, "there is not enough memory to queue the frame");
}

rc1000_status queue_reserve(frame_queue* queue, size_t bytes, uint8_t** room) {
  uint8_t* data = with_room(queue->data, 1, &queue->start, queue->bytes, bytes, &queue->capacity);
  if (!data) return out_of_memory();
  queue->data = data;
  *room = data + queue->start + queue->bytes;
  return RC1000_OK;
}

rc1000_status queue_commit(frame_queue* queue, size_t bytes, bool ends_frame) {
  if (ends_frame) {
    uint64_t* ends = with_room(queue->ends, sizeof *ends, &queue->first_end, queue->end_count, 1,
                               &queue->end_capacity);
    if (!ends) return out_of_memory();
    queue->ends = ends;
    ends[queue->first_end + queue->end_count++] = queue->removed + queue->bytes + bytes;
  }
  queue->bytes += bytes;
  return RC1000_OK;
}

size_t queue_front(const frame_queue* queue, size_t limit, bool* ends_frame) {
  const size_t bytes =
      queue->end_count > 0 ? queue->ends[queue->first_end] - queue->removed : queue->bytes;
  *ends_frame = queue->end_count > 0 && bytes <= limit;
  return smaller(bytes, limit);
}

uint8_t* queue_remove(frame_queue* queue, size_t bytes, bool ends_frame) {
  uint8_t* front = queue->data ? queue->data + queue->start : NULL;
  queue->start += bytes;
  queue->bytes -= bytes;
  queue->removed += bytes;
  if (ends_frame) {
    ++queue->first_end;
    --queue->end_count;
  }
  return front;
}

void queue_free(frame_queue* queue) {
  free(queue->data);
  free(queue->ends);
  *queue = (frame_queue){0};
}
