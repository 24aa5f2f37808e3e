#include "drivers/gpu/compute_driver.h"

#include <inttypes.h>
#include <rc1000/regs/pci.h>
#include <stdlib.h>

#include "drivers/gpu/queue.h"

#define RING_LOG2 5U
#define RING_ENTRIES (1U << RING_LOG2)
#define TRANSFER_PAGES 2048U /* in one command */

/* All that the device accesses, in one coherent allocation. */
typedef struct compute_memory {
  rc1000_gpu_command ring[RING_ENTRIES];
  rc1000_gpu_segment pages[TRANSFER_PAGES + 1]; /* a buffer may start inside a page */
  struct {
    rc1000_gpu_segment segment;
    uint8_t data[COMPUTE_SCRATCH_BYTES];
  } scratch[RING_ENTRIES];
} compute_memory;

struct compute_driver {
  rc1000_node* node;
  rc1000_device* device;
  rc1000_bar* registers;
  compute_memory* shared;
  uint64_t shared_address;
  staging_memory staging;
  uint32_t submitted;
  uint32_t retired;
  compute_completion* completions[RING_ENTRIES]; /* null for a command that has none */
};

static uint64_t bus_address_of(const compute_driver* self, const void* place) {
  return self->shared_address + (uint64_t)((const char*)place - (const char*)self->shared);
}

static void complete_until(compute_driver* self, uint32_t end, bool has_failed) {
  for (; self->retired != end; ++self->retired) {
    const rc1000_gpu_command* command = &self->shared->ring[self->retired % RING_ENTRIES];
    compute_completion* completion = self->completions[self->retired % RING_ENTRIES];
    if (completion)
      *completion = (compute_completion){true, has_failed, command->as.work.start_ps,
                                         command->as.work.end_ps};
  }
}

static rc1000_status restart(compute_driver* self) {
  complete_until(self, self->submitted, true);
  self->submitted = self->retired = 0;
  return reset_queue(self->node, self->registers, self->shared_address, RING_LOG2);
}

/* After an error, completes the commands that had succeeded, and fails the others. */
static rc1000_status recovered(compute_driver* self, rc1000_status status) {
  if (status == RC1000_OK || status == RC1000_E_BUSY) return status;
  uint32_t retired = 0;
  if (rc1000_read32(self->registers, RC1000_GPU_RETIRED, &retired) == RC1000_OK &&
      retired - self->retired <= self->submitted - self->retired) {
    complete_until(self, retired, false);
  }
  restart(self);
  return status;
}

static rc1000_status bring_up_compute(compute_driver* self) {
  rc1000_device* device = NULL;
  uint32_t command = 0;
  TRY(rc1000_find_device(self->node, RC1000_GPU_VENDOR_ID, RC1000_GPU_DEVICE_ID, 0, &device));
  TRY(rc1000_config_read(device, RC1000_PCI_COMMAND, 2, &command));
  if (command & RC1000_PCI_COMMAND_MASTER)
    return rc1000_fail(RC1000_E_BUSY, "another driver has the GPU open; close it first");
  TRY(enable_device(self->node, RC1000_GPU_VENDOR_ID, RC1000_GPU_DEVICE_ID, 0, &self->device));
  TRY(rc1000_map_bar(self->device, RC1000_GPU_BAR_REGISTERS, &self->registers));
  TRY(rc1000_setting(self->node, "gpu.first_touch_time", &self->staging.first_touch_time));
  void* shared = NULL;
  TRY(rc1000_dma_alloc(self->device, sizeof *self->shared, &shared, &self->shared_address));
  self->shared = shared;
  return restart(self);
}

rc1000_status compute_open(rc1000_node* node, compute_driver** driver) {
  compute_driver* self = calloc(1, sizeof *self);
  if (!self) return rc1000_fail(RC1000_E_MEMORY, "there is not enough memory for the GPU's driver");
  self->node = node;
  const rc1000_status status = bring_up_compute(self);
  if (status == RC1000_OK) {
    *driver = self;
  } else {
    compute_close(self);
  }
  return status;
}

void compute_close(compute_driver* self) {
  if (self->retired != self->submitted) restart(self);
  if (self->device) disable_device(self->device);
  if (self->shared) rc1000_dma_free(self->device, self->shared);
  if (self->registers) rc1000_unmap_bar(self->registers);
  free(self);
}

/* Another driver would have reset the queue, and may have overwritten device memory. */
static rc1000_status check_ownership(compute_driver* self) {
  uint32_t command = 0;
  uint32_t ring = 0;
  TRY(rc1000_config_read(self->device, RC1000_PCI_COMMAND, 2, &command));
  if (command & RC1000_PCI_COMMAND_MASTER)
    TRY(rc1000_read32(self->registers, RC1000_GPU_QUEUE_BASE, &ring));
  if (ring == self->shared_address) return RC1000_OK;
  complete_until(self, self->submitted, true);
  return rc1000_fail(RC1000_E_BUSY,
                     "another driver has opened the GPU, so OpenCL's buffers are lost");
}

static rc1000_status update(compute_driver* self) {
  uint32_t pending = 0;
  uint32_t retired = 0;
  uint32_t fault = 0;
  TRY(rc1000_read32(self->registers, RC1000_GPU_IRQ_PENDING, &pending));
  if (pending != 0) TRY(rc1000_write32(self->registers, RC1000_GPU_IRQ_PENDING, pending));
  /* The read flushes the acknowledgement, so the interrupt line is low before the next wait. */
  TRY(rc1000_read32(self->registers, RC1000_GPU_RETIRED, &retired));
  complete_until(self, retired, false);
  if ((pending & RC1000_GPU_IRQ_FAULT) == 0) return RC1000_OK;
  TRY(rc1000_read32(self->registers, RC1000_GPU_FAULT, &fault));
  return rc1000_fail(RC1000_E_DEVICE, "the GPU halted with fault %" PRIu32 "%s", fault,
                     fault == RC1000_GPU_WATCHDOG_RESET
                         ? ": its watchdog has reset it, and its memory is lost"
                         : "");
}

/* There is no timeout, because the device ends an endless kernel itself. */
static rc1000_status sleep_and_update(compute_driver* self) {
  int interrupted = 0;
  TRY(rc1000_irq_sleep(self->device, LONGEST_SLEEP, &interrupted));
  return update(self);
}

static rc1000_status await(compute_driver* self, const compute_completion* completion) {
  while (!completion->is_done) TRY(sleep_and_update(self));
  return RC1000_OK;
}

static rc1000_status make_room(compute_driver* self, uint32_t commands) {
  while (self->submitted - self->retired + commands > RING_ENTRIES) TRY(sleep_and_update(self));
  return RC1000_OK;
}

static void append(compute_driver* self, rc1000_gpu_command command,
                   compute_completion* completion) {
  command.flags =
      RC1000_GPU_BARRIER | (completion ? RC1000_GPU_INTERRUPT | RC1000_GPU_TIMESTAMPS : 0);
  self->completions[self->submitted % RING_ENTRIES] = completion;
  self->shared->ring[self->submitted++ % RING_ENTRIES] = command;
}

static rc1000_status queue_with_data(compute_driver* self, rc1000_gpu_command command,
                                     const void* data, size_t bytes,
                                     compute_completion* completion) {
  TRY(make_room(self, 2));
  if (bytes > 0) {
    const unsigned entry = self->submitted % RING_ENTRIES;
    rc1000_gpu_segment* segment = &self->shared->scratch[entry].segment;
    *segment = (rc1000_gpu_segment){
        bus_address_of(self, memcpy(self->shared->scratch[entry].data, data, bytes)), bytes};
    append(self,
           (rc1000_gpu_command){.opcode = RC1000_GPU_COPY_IN,
                                .count = 1,
                                .as.segment_list = bus_address_of(self, segment)},
           NULL);
  }
  append(self, command, completion);
  return rc1000_write32(self->registers, RC1000_GPU_SUBMITTED, self->submitted);
}

rc1000_status compute_submit(compute_driver* self, rc1000_gpu_command command, const void* data,
                             size_t bytes, compute_completion* completion) {
  if (bytes > COMPUTE_SCRATCH_BYTES)
    return rc1000_fail(RC1000_E_ARGUMENT, "a command's data is too long");
  *completion = (compute_completion){0};
  const rc1000_status status = check_ownership(self);
  return recovered(
      self, status != RC1000_OK ? status : queue_with_data(self, command, data, bytes, completion));
}

static rc1000_status copy_mapping(compute_driver* self, bool to_host, uint64_t device_address,
                                  rc1000_mapping* mapping, compute_completion* completion) {
  const rc1000_dma_segment* segments = NULL;
  size_t count = 0;
  TRY(rc1000_dma_segments(mapping, &segments, &count));
  if (count > TRANSFER_PAGES + 1)
    return rc1000_fail(RC1000_E_INTERNAL, "a mapping has too many segments");
  for (size_t i = 0; i < count; ++i)
    self->shared->pages[i] = (rc1000_gpu_segment){segments[i].bus_address, segments[i].bytes};
  const rc1000_gpu_command copy = {.opcode = to_host ? RC1000_GPU_COPY_OUT : RC1000_GPU_COPY_IN,
                                   .count = (uint32_t)count,
                                   .device_address = device_address,
                                   .as.segment_list = bus_address_of(self, self->shared->pages)};
  TRY(compute_submit(self, copy, NULL, 0, completion));
  return compute_wait(self, completion);
}

rc1000_status compute_transfer(compute_driver* self, bool to_host, uint64_t device_address,
                               void* data, size_t bytes, compute_completion* completion) {
  *completion = (compute_completion){.is_done = true};
  for (size_t done = 0, length = 0; done < bytes; done += length) {
    length = smaller(bytes - done, (size_t)TRANSFER_PAGES * RC1000_PAGE_BYTES);
    if (to_host) TRY(recovered(self, touch_staging(self->node, &self->staging, length)));
    rc1000_mapping* mapping = NULL;
    TRY(recovered(
        self, rc1000_dma_map(self->device, (char*)data + done, length,
                             to_host ? RC1000_DMA_FROM_DEVICE : RC1000_DMA_TO_DEVICE, &mapping)));
    const rc1000_time start = completion->start;
    const rc1000_status status =
        copy_mapping(self, to_host, device_address + done, mapping, completion);
    const rc1000_status unmapped = rc1000_dma_unmap(mapping);
    TRY(status != RC1000_OK ? status : unmapped);
    if (done > 0) completion->start = start;
  }
  return RC1000_OK;
}

rc1000_status compute_poll(compute_driver* self) {
  const rc1000_status status = check_ownership(self);
  return recovered(self, status != RC1000_OK ? status : update(self));
}

rc1000_status compute_wait(compute_driver* self, const compute_completion* completion) {
  if (completion->is_done) return RC1000_OK;
  const rc1000_status status = check_ownership(self);
  return recovered(self, status != RC1000_OK ? status : await(self, completion));
}
