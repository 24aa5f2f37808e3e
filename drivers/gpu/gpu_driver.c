#include "drivers/gpu/gpu_driver.h"

#include <inttypes.h>
#include <rc1000/gpu_queue.h>
#include <rc1000/regs/gpu.h>
#include <stdlib.h>
#include <string.h>

#include "drivers/gpu/queue.h"

#define QUEUE_LOG2 4U
#define QUEUE_ENTRIES (1U << QUEUE_LOG2)
#define MOST_FRAGMENT_BYTES (1U << 30)
/* The first and last copies of a batch overlap no kernel, so a batch has several fragments. */
#define FRAGMENTS_IN_A_BATCH 8U
#define MOST_BATCH_BYTES (1U << 30)

/* All that the device reads, in one coherent allocation. */
typedef struct shared_memory {
  rc1000_gpu_command queue[QUEUE_ENTRIES];
  uint8_t zeros[RC1000_BLOCK_BYTES]; /* pads the last block */
  rc1000_gpu_segment list[];         /* a fragment's pages, and the padding */
} shared_memory;

struct gpu_driver {
  rc1000_node* node;
  rc1000_device* device;
  rc1000_bar* registers;
  shared_memory* shared;
  uint64_t shared_address;
  size_t chunk_bytes;
  bool overlaps;
  uint64_t retries;
  staging_memory staging;
  uint32_t submitted;
  uint32_t fault;              /* the GPU_FAULT register after the last command */
  bool succeeded;              /* the awaited command succeeded, even if a later one failed */
  rc1000_time earlier_kernels; /* kernel time accumulated before the last reset */
  rc1000_gpu_command launch;   /* a template that contains the cipher key */
};

/* One call of gpu_crypt(). */
typedef struct batch {
  segment_cursor cursor;
  size_t bytes;
  size_t fragments;
  size_t finished; /* fragments that are back in the buffer */
  const uint8_t* counter;
  transfer_times* times;
} batch;

static rc1000_status reset(gpu_driver* self) {
  self->submitted = 0;
  return reset_queue(self->node, self->registers, self->shared_address, QUEUE_LOG2);
}

/* Stops whatever the device is doing, without losing the count of its timer. */
static rc1000_status recover(gpu_driver* self) {
  gpu_read_timer(self, &self->earlier_kernels);
  return reset(self);
}

static rc1000_status check_fit(gpu_driver* self, uint64_t chunk, bool overlaps,
                               rc1000_status if_too_large) {
  uint32_t memory_kib = 0;
  TRY(rc1000_read32(self->registers, RC1000_GPU_MEMORY, &memory_kib));
  const uint64_t bytes = chunk - chunk % RC1000_BLOCK_BYTES;
  if ((overlaps ? 2 * bytes : bytes) <= (uint64_t)memory_kib * 1024) return RC1000_OK;
  return rc1000_fail(if_too_large,
                     "gpu.chunk, %" PRIu64 " bytes, does not fit %sin the GPU's %" PRIu32
                     " KiB%s; lower it, or raise gpu.memory",
                     chunk, overlaps ? "twice " : "", memory_kib,
                     overlaps ? ", as driver.strategy = overlapped needs" : "");
}

/* Replaces the shared memory. The caller must then call reset(), to set QUEUE_BASE. */
static rc1000_status allocate_shared(gpu_driver* self, uint64_t chunk, rc1000_status if_too_large) {
  TRY(check_fit(self, chunk, self->overlaps, if_too_large));
  const size_t bytes = chunk - chunk % RC1000_BLOCK_BYTES;
  /* There may be a part of a page at each end, two short segments more, and the padding. */
  const size_t entries = bytes / RC1000_PAGE_BYTES + 6;
  void* shared = NULL;
  TRY(rc1000_dma_alloc(self->device, sizeof(shared_memory) + entries * sizeof(rc1000_gpu_segment),
                       &shared, &self->shared_address));
  if (self->shared) rc1000_dma_free(self->device, self->shared);
  self->shared = shared;
  self->chunk_bytes = bytes;
  return RC1000_OK;
}

static rc1000_status bring_up(gpu_driver* self, unsigned index) {
  TRY(enable_device(self->node, RC1000_GPU_VENDOR_ID, RC1000_GPU_DEVICE_ID, index, &self->device));
  TRY(rc1000_map_bar(self->device, RC1000_GPU_BAR_REGISTERS, &self->registers));

  uint64_t chunk = 0;
  TRY(rc1000_setting(self->node, "driver.retries", &self->retries));
  TRY(rc1000_setting(self->node, "gpu.first_touch_time", &self->staging.first_touch_time));
  TRY(is_overlapped(self->node, &self->overlaps));
  TRY(rc1000_setting(self->node, "gpu.chunk", &chunk));
  TRY(allocate_shared(self, chunk, RC1000_E_SETTING));
  return reset(self);
}

rc1000_status gpu_open(rc1000_node* node, unsigned index, gpu_driver** driver) {
  gpu_driver* self = calloc(1, sizeof *self);
  if (!self) return rc1000_fail(RC1000_E_MEMORY, "there is not enough memory for the GPU's driver");
  self->node = node;
  const rc1000_status status = bring_up(self, index);
  if (status != RC1000_OK) {
    gpu_close(self);
    return status;
  }
  *driver = self;
  return RC1000_OK;
}

void gpu_close(gpu_driver* self) {
  if (!self) return;
  if (self->registers) rc1000_write32(self->registers, RC1000_GPU_IRQ_ENABLE, 0);
  if (self->device) disable_device(self->device);
  if (self->shared) rc1000_dma_free(self->device, self->shared);
  if (self->registers) rc1000_unmap_bar(self->registers);
  free(self);
}

size_t gpu_chunk_bytes(const gpu_driver* self) {
  return self->chunk_bytes;
}

rc1000_status gpu_set_chunk_bytes(gpu_driver* self, uint64_t bytes) {
  if (bytes < RC1000_BLOCK_BYTES || bytes > MOST_FRAGMENT_BYTES) {
    return rc1000_fail(RC1000_E_ARGUMENT, "a chunk has from 16 bytes to 1 GiB, not %" PRIu64,
                       bytes);
  }
  TRY(allocate_shared(self, bytes, RC1000_E_ARGUMENT));
  return recover(self);
}

size_t gpu_batch_bytes(const gpu_driver* self) {
  if (!self->overlaps) return self->chunk_bytes;
  const size_t fragments = smaller(FRAGMENTS_IN_A_BATCH, MOST_BATCH_BYTES / self->chunk_bytes);
  return (fragments > 2 ? fragments : 2) * self->chunk_bytes;
}

bool gpu_overlaps(const gpu_driver* self) {
  return self->overlaps;
}

rc1000_status gpu_set_overlaps(gpu_driver* self, bool overlaps) {
  TRY(check_fit(self, self->chunk_bytes, overlaps, RC1000_E_ARGUMENT));
  self->overlaps = overlaps;
  return RC1000_OK;
}

rc1000_status gpu_set_key(gpu_driver* self, const uint8_t* key, size_t bytes) {
  TRY(check_key_length(bytes));
  self->launch = (rc1000_gpu_command){.opcode = RC1000_GPU_AES_CTR, .key_bytes = (uint16_t)bytes};
  memcpy(self->launch.as.launch.key, key, bytes);
  return RC1000_OK;
}

/* Queues one command and returns at once. execute() also waits for the command. */
static rc1000_status submit(gpu_driver* self, rc1000_gpu_command command) {
  self->shared->queue[self->submitted++ % QUEUE_ENTRIES] = command;
  return rc1000_write32(self->registers, RC1000_GPU_SUBMITTED, self->submitted);
}

/* Queues one command, and sleeps until it completes. Interrupts may be spurious or lost. */
static rc1000_status execute(gpu_driver* self, const batch* work, rc1000_gpu_command command) {
  /* Longer than the slowest GPU that the settings allow would need. */
  const rc1000_time timeout =
      10 * RC1000_S + blocks_in(smaller(work->bytes, self->chunk_bytes)) * RC1000_MS;
  command.flags |= RC1000_GPU_INTERRUPT;
  self->fault = RC1000_GPU_NO_FAULT;
  self->succeeded = false;
  TRY(submit(self, command));
  for (rc1000_time slept = 0; slept < timeout;) {
    int interrupted = 0;
    TRY(rc1000_irq_sleep(self->device, LONGEST_SLEEP, &interrupted));
    if (!interrupted) slept += LONGEST_SLEEP;

    uint32_t pending = 0;
    TRY(rc1000_read32(self->registers, RC1000_GPU_IRQ_PENDING, &pending));
    if (pending == 0) continue;
    self->succeeded = (pending & RC1000_GPU_IRQ_DONE) != 0;
    /* The read flushes the acknowledgement, so the interrupt line is low before the next wait. */
    TRY(rc1000_write32(self->registers, RC1000_GPU_IRQ_PENDING, pending));
    TRY(rc1000_read32(self->registers, RC1000_GPU_FAULT, &self->fault));
    if (self->fault == RC1000_GPU_NO_FAULT) return RC1000_OK;
    return rc1000_fail(
        RC1000_E_DEVICE, "the GPU halted with fault %" PRIu32 "%s", self->fault,
        self->fault == RC1000_GPU_WATCHDOG_RESET ? ": its watchdog has reset it" : "");
  }
  return rc1000_timed_out(self->node, "the GPU timed out before it finished a command");
}

static size_t bytes_in(const gpu_driver* self, const batch* work, size_t fragment) {
  return smaller(self->chunk_bytes, work->bytes - fragment * self->chunk_bytes);
}

/* Returns the fragment's address in device memory. Fragments alternate between two buffers. */
static uint64_t place_of(const gpu_driver* self, size_t fragment) {
  return fragment % 2 * self->chunk_bytes;
}

/* Writes a fragment's pages to the scatter-gather list, and returns the copy command. */
static rc1000_gpu_command copy_of(gpu_driver* self, batch* work, size_t fragment, uint8_t opcode) {
  const size_t bytes = bytes_in(self, work, fragment);
  const size_t start = fragment * self->chunk_bytes;
  rc1000_gpu_command copy = {.opcode = opcode, .device_address = place_of(self, fragment)};
  copy.as.segment_list = self->shared_address + offsetof(shared_memory, list);
  for (size_t at = start; at < start + bytes; at += self->shared->list[copy.count++].bytes) {
    const rc1000_dma_segment piece = piece_at(&work->cursor, at, start + bytes - at);
    self->shared->list[copy.count] = (rc1000_gpu_segment){piece.bus_address, piece.bytes};
  }
  if (opcode == RC1000_GPU_COPY_IN) {
    self->shared->list[copy.count++] =
        (rc1000_gpu_segment){self->shared_address + offsetof(shared_memory, zeros),
                             blocks_in(bytes) * RC1000_BLOCK_BYTES - bytes};
  }
  return copy;
}

static rc1000_gpu_command launch_of(const gpu_driver* self, const batch* work, size_t fragment) {
  rc1000_gpu_command launch = self->launch;
  launch.count = (uint32_t)blocks_in(bytes_in(self, work, fragment));
  launch.device_address = place_of(self, fragment);
  memcpy(launch.as.launch.counter, work->counter, RC1000_BLOCK_BYTES);
  advance_counter(launch.as.launch.counter, fragment * (self->chunk_bytes / RC1000_BLOCK_BYTES));
  return launch;
}

static rc1000_status upload(gpu_driver* self, batch* work, size_t fragment) {
  const rc1000_time start = rc1000_now(self->node);
  TRY(execute(self, work, copy_of(self, work, fragment, RC1000_GPU_COPY_IN)));
  work->times->upload += rc1000_now(self->node) - start;
  return RC1000_OK;
}

static rc1000_status download(gpu_driver* self, batch* work, size_t fragment) {
  const rc1000_time start = rc1000_now(self->node);
  TRY(touch_staging(self->node, &self->staging, bytes_in(self, work, fragment)));
  const rc1000_status status =
      execute(self, work, copy_of(self, work, fragment, RC1000_GPU_COPY_OUT));
  if (self->succeeded) work->finished = fragment + 1;
  TRY(status);
  work->times->download += rc1000_now(self->node) - start;
  return RC1000_OK;
}

/* While a fragment is encrypted, the previous fragment is copied out, and the next one is copied
 * into the buffer that this frees. */
static rc1000_status crypt_remaining(gpu_driver* self, batch* work) {
  /* An empty copy with a barrier, which completes when the kernel has finished. */
  const rc1000_gpu_command fence = {.opcode = RC1000_GPU_COPY_IN, .flags = RC1000_GPU_BARRIER};
  const size_t first = work->finished;
  const size_t last = work->fragments - 1;
  TRY(upload(self, work, first));
  if (first == last) {
    TRY(execute(self, work, launch_of(self, work, last)));
    return download(self, work, last);
  }
  for (size_t fragment = first; fragment <= last; ++fragment) {
    TRY(submit(self, launch_of(self, work, fragment)));
    if (fragment > first) TRY(download(self, work, fragment - 1));
    if (fragment < last) TRY(upload(self, work, fragment + 1));
    TRY(execute(self, work, fence));
  }
  return download(self, work, last);
}

/* The watchdog ends only kernels, so the fragments that are not finished are unmodified.
 * DMA is stopped before the buffer is unmapped. */
static rc1000_status crypt_with_retries(gpu_driver* self, batch* work) {
  for (uint64_t failures = 0;;) {
    const size_t finished_before = work->finished;
    const rc1000_status status = crypt_remaining(self, work);
    if (status == RC1000_OK) return status;
    if (work->finished > finished_before) failures = 0;
    if (recover(self) != RC1000_OK || self->fault != RC1000_GPU_WATCHDOG_RESET ||
        failures++ == self->retries) {
      return status;
    }
  }
}

rc1000_status gpu_crypt(gpu_driver* self, uint8_t counter[RC1000_BLOCK_BYTES], void* data,
                        size_t bytes, transfer_times* times) {
  if (bytes == 0) return RC1000_OK;
  if (self->launch.key_bytes == 0) return rc1000_fail(RC1000_E_ARGUMENT, "no key has been set");
  if (bytes > gpu_batch_bytes(self)) {
    return rc1000_fail(RC1000_E_ARGUMENT, "%zu bytes are more than gpu.chunk allows at once",
                       bytes);
  }
  rc1000_mapping* mapping = NULL;
  TRY(rc1000_dma_map(self->device, data, bytes, RC1000_DMA_BIDIRECTIONAL, &mapping));
  batch work = {.bytes = bytes,
                .fragments = (bytes - 1) / self->chunk_bytes + 1,
                .counter = counter,
                .times = times};
  size_t pages = 0;
  rc1000_status status = rc1000_dma_segments(mapping, &work.cursor.segment, &pages);
  if (status == RC1000_OK) status = crypt_with_retries(self, &work);
  if (status == RC1000_OK) advance_counter(counter, blocks_in(bytes));
  const rc1000_status unmapped = rc1000_dma_unmap(mapping);
  return status != RC1000_OK ? status : unmapped;
}

rc1000_status gpu_read_timer(gpu_driver* self, rc1000_time* time) {
  /* No kernel is running, so the timer cannot change between the reads of its two halves. */
  uint32_t low = 0;
  uint32_t high = 0;
  TRY(rc1000_read32(self->registers, RC1000_GPU_TIMER_LOW, &low));
  TRY(rc1000_read32(self->registers, RC1000_GPU_TIMER_HIGH, &high));
  *time = self->earlier_kernels + ((rc1000_time)high << 32 | low);
  return RC1000_OK;
}
