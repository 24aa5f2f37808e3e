/* Submits a command that it has not yet written. */
#include <rc1000/gpu_queue.h>
#include <rc1000/regs/gpu.h>

#include "mistake.h"

static void drive(bool fixed) {
  rc1000_device* gpu = NULL;
  rc1000_bar* registers = NULL;
  check(rc1000_find_device(node, RC1000_GPU_VENDOR_ID, RC1000_GPU_DEVICE_ID, 0, &gpu));
  check(rc1000_set_decode(gpu, 1));
  check(rc1000_set_master(gpu, 1));
  check(rc1000_map_bar(gpu, RC1000_GPU_BAR_REGISTERS, &registers));
  void* queue = NULL;
  uint64_t queue_address = 0;
  check(rc1000_dma_alloc(gpu, RC1000_PAGE_BYTES, &queue, &queue_address));
  check(rc1000_write32(registers, RC1000_GPU_QUEUE_BASE, (uint32_t)queue_address));

  if (fixed) ((rc1000_gpu_command*)queue)->opcode = RC1000_GPU_COPY_IN;
  check(rc1000_write32(registers, RC1000_GPU_SUBMITTED, 1)); /* cited */
  check(rc1000_delay(node, 10 * RC1000_US));
  check(rc1000_dma_free(gpu, queue));
  check(rc1000_unmap_bar(registers));
}
