#include "drivers/gpu/gpu_driver.h"

#include <inttypes.h>
#include <rc1000/gpu_queue.h>
#include <rc1000/regs/gpu.h>
#include <stdlib.h>
#include <string.h>

#define QUEUE_LOG2 4U
#define QUEUE_ENTRIES (1U << QUEUE_LOG2)
#define RESET_POLLS 1000U
#define MOST_CHUNK_BYTES (1U << 30)

/* All that the device reads, in one coherent allocation. */
typedef struct shared_memory {
  rc1000_gpu_command queue[QUEUE_ENTRIES];
  uint8_t zeros[AES_BLOCK_BYTES]; /* pads the last block */
  rc1000_gpu_segment list[];      /* a chunk's pages, and the padding */
} shared_memory;

struct gpu_driver {
  rc1000_node* node;
  rc1000_device* device;
  rc1000_bar* registers;
  shared_memory* shared;
  uint64_t shared_address;
  size_t chunk_bytes;
  uint64_t retries;
  uint32_t submitted;
  uint32_t fault;              /* that ended the last command */
  rc1000_time earlier_kernels; /* their time, before the last reset */
  rc1000_gpu_command launch;   /* holds the key */
};

static rc1000_status reset(gpu_driver* self) {
  uint32_t busy = 1;
  TRY(rc1000_write32(self->registers, RC1000_GPU_RESET, RC1000_GPU_RESET_BUSY));
  for (unsigned polls = 0; busy; ++polls) {
    if (polls == RESET_POLLS) return rc1000_timed_out(self->node, "the GPU stays in reset");
    TRY(rc1000_delay(self->node, 10 * RC1000_US));
    TRY(rc1000_read32(self->registers, RC1000_GPU_RESET, &busy));
  }
  self->submitted = 0;
  TRY(rc1000_write32(self->registers, RC1000_GPU_QUEUE_BASE, (uint32_t)self->shared_address));
  TRY(rc1000_write32(self->registers, RC1000_GPU_QUEUE_SIZE, QUEUE_LOG2));
  return rc1000_write32(self->registers, RC1000_GPU_IRQ_ENABLE,
                        RC1000_GPU_IRQ_DONE | RC1000_GPU_IRQ_FAULT);
}

/* Stops whatever the device is doing, without losing the count of its timer. */
static rc1000_status recover(gpu_driver* self) {
  gpu_read_timer(self, &self->earlier_kernels);
  return reset(self);
}

/* Replaces the shared memory. The device must then be reset, to learn where its queue is. */
static rc1000_status make_room(gpu_driver* self, uint64_t chunk, rc1000_status if_too_large) {
  uint32_t memory_kib = 0;
  TRY(rc1000_read32(self->registers, RC1000_GPU_MEMORY, &memory_kib));
  const size_t bytes = chunk - chunk % AES_BLOCK_BYTES;
  if (bytes > (uint64_t)memory_kib * 1024) {
    return rc1000_fail(if_too_large,
                       "gpu.chunk, %" PRIu64 " bytes, does not fit in the GPU's %" PRIu32
                       " KiB; lower it, or raise gpu.memory",
                       chunk, memory_kib);
  }

  const size_t entries = bytes / RC1000_PAGE_BYTES + 2;
  void* shared = NULL;
  TRY(rc1000_dma_alloc(self->device, sizeof(shared_memory) + entries * sizeof(rc1000_gpu_segment),
                       &shared, &self->shared_address));
  if (self->shared) rc1000_dma_free(self->device, self->shared);
  self->shared = shared;
  self->chunk_bytes = bytes;
  return RC1000_OK;
}

static rc1000_status bring_up(gpu_driver* self) {
  TRY(enable_device(self->node, RC1000_GPU_VENDOR_ID, RC1000_GPU_DEVICE_ID, &self->device));
  TRY(rc1000_map_bar(self->device, RC1000_GPU_BAR_REGISTERS, &self->registers));

  uint64_t chunk = 0;
  TRY(rc1000_setting(self->node, "driver.retries", &self->retries));
  TRY(rc1000_setting(self->node, "gpu.chunk", &chunk));
  TRY(make_room(self, chunk, RC1000_E_SETTING));
  return reset(self);
}

rc1000_status gpu_open(rc1000_node* node, gpu_driver** driver) {
  gpu_driver* self = calloc(1, sizeof *self);
  if (!self) return rc1000_fail(RC1000_E_MEMORY, "there is not enough memory");
  self->node = node;
  const rc1000_status status = bring_up(self);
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
  if (bytes < AES_BLOCK_BYTES || bytes > MOST_CHUNK_BYTES) {
    return rc1000_fail(RC1000_E_ARGUMENT, "a chunk has from 16 bytes to 1 GiB, not %" PRIu64,
                       bytes);
  }
  TRY(make_room(self, bytes, RC1000_E_ARGUMENT));
  return recover(self);
}

rc1000_status gpu_set_key(gpu_driver* self, const uint8_t* key, size_t bytes) {
  TRY(check_key_length(bytes));
  self->launch = (rc1000_gpu_command){.opcode = RC1000_GPU_AES_CTR, .key_bytes = (uint16_t)bytes};
  memcpy(self->launch.as.launch.key, key, bytes);
  return RC1000_OK;
}

/* Queues one command, and sleeps until it is over. No interrupt is trusted, nor its absence. */
static rc1000_status execute(gpu_driver* self, rc1000_gpu_command command, rc1000_time timeout) {
  command.flags = RC1000_GPU_INTERRUPT;
  self->fault = RC1000_GPU_NO_FAULT;
  self->shared->queue[self->submitted++ % QUEUE_ENTRIES] = command;
  TRY(rc1000_write32(self->registers, RC1000_GPU_SUBMITTED, self->submitted));
  for (rc1000_time slept = 0; slept < timeout;) {
    int interrupted = 0;
    TRY(rc1000_irq_sleep(self->device, LONGEST_SLEEP, &interrupted));
    if (!interrupted) slept += LONGEST_SLEEP;

    uint32_t pending = 0;
    TRY(rc1000_read32(self->registers, RC1000_GPU_IRQ_PENDING, &pending));
    if (pending == 0) continue;
    /* The read flushes the acknowledgement, so the line is down before anyone waits on it again. */
    TRY(rc1000_write32(self->registers, RC1000_GPU_IRQ_PENDING, pending));
    TRY(rc1000_read32(self->registers, RC1000_GPU_FAULT, &self->fault));
    if (self->fault == RC1000_GPU_NO_FAULT) return RC1000_OK;
    return rc1000_fail(
        RC1000_E_DEVICE, "the GPU halted with fault %" PRIu32 "%s", self->fault,
        self->fault == RC1000_GPU_WATCHDOG_RESET ? ": its watchdog has reset it" : "");
  }
  return rc1000_timed_out(self->node, "the GPU timed out before it finished a command");
}

static rc1000_status crypt_mapped(gpu_driver* self, uint8_t counter[AES_BLOCK_BYTES],
                                  rc1000_mapping* mapping, size_t bytes, transfer_times* times) {
  const rc1000_dma_segment* segments = NULL;
  size_t count = 0;
  TRY(rc1000_dma_segments(mapping, &segments, &count));
  rc1000_gpu_segment* list = self->shared->list;
  for (size_t i = 0; i < count; ++i) {
    list[i] = (rc1000_gpu_segment){segments[i].bus_address, segments[i].bytes};
  }
  const size_t blocks = blocks_in(bytes);
  list[count] = (rc1000_gpu_segment){self->shared_address + offsetof(shared_memory, zeros),
                                     blocks * AES_BLOCK_BYTES - bytes};
  /* Longer than the slowest GPU that the settings allow would need. */
  const rc1000_time timeout = 10 * RC1000_S + blocks * RC1000_MS;

  rc1000_gpu_command copy = {.opcode = RC1000_GPU_COPY_IN, .count = (uint32_t)count + 1};
  copy.as.segment_list = self->shared_address + offsetof(shared_memory, list);
  rc1000_time start = rc1000_now(self->node);
  TRY(execute(self, copy, timeout));
  times->upload += rc1000_now(self->node) - start;

  self->launch.count = (uint32_t)blocks;
  memcpy(self->launch.as.launch.counter, counter, AES_BLOCK_BYTES);
  TRY(execute(self, self->launch, timeout));

  copy.opcode = RC1000_GPU_COPY_OUT;
  copy.count = (uint32_t)count;
  start = rc1000_now(self->node);
  TRY(execute(self, copy, timeout));
  times->download += rc1000_now(self->node) - start;
  advance_counter(counter, blocks);
  return RC1000_OK;
}

rc1000_status gpu_crypt(gpu_driver* self, uint8_t counter[AES_BLOCK_BYTES], void* data,
                        size_t bytes, transfer_times* times) {
  if (bytes == 0) return RC1000_OK;
  if (self->launch.key_bytes == 0) return rc1000_fail(RC1000_E_ARGUMENT, "no key has been set");
  if (bytes > self->chunk_bytes) {
    return rc1000_fail(RC1000_E_ARGUMENT, "%zu bytes are more than gpu.chunk", bytes);
  }
  rc1000_mapping* mapping = NULL;
  TRY(rc1000_dma_map(self->device, data, bytes, RC1000_DMA_BIDIRECTIONAL, &mapping));
  rc1000_status status = RC1000_OK;
  uint64_t failures = 0;
  /* The watchdog ends only kernels, so the buffer is still whole. DMA is stopped before it goes. */
  do {
    status = crypt_mapped(self, counter, mapping, bytes, times);
  } while (status != RC1000_OK && recover(self) == RC1000_OK &&
           self->fault == RC1000_GPU_WATCHDOG_RESET && failures++ < self->retries);
  const rc1000_status unmapped = rc1000_dma_unmap(mapping);
  return status != RC1000_OK ? status : unmapped;
}

rc1000_status gpu_read_timer(gpu_driver* self, rc1000_time* time) {
  /* No kernel is running, so the halves cannot tear. */
  uint32_t low = 0;
  uint32_t high = 0;
  TRY(rc1000_read32(self->registers, RC1000_GPU_TIMER_LOW, &low));
  TRY(rc1000_read32(self->registers, RC1000_GPU_TIMER_HIGH, &high));
  *time = self->earlier_kernels + ((rc1000_time)high << 32 | low);
  return RC1000_OK;
}
