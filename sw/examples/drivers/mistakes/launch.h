/* Launches one work-group of 64 work-items, for the faulty kernels. They are written in PTX, so
 * that they need no compiler. %r0 is the work-item's id, and %r1 points to 256 bytes of local
 * memory. */
#ifndef LAUNCH_H
#define LAUNCH_H

#include <rc1000/gpu_queue.h>
#include <rc1000/regs/gpu.h>
#include <stddef.h>

#include "mistake.h"

/* Gives instructions the number of this line, as a compiler does. */
#define QUOTED(number) #number
#define AT_LINE(number) ".loc 1 " QUOTED(number) " 0 "
#define HERE AT_LINE(__LINE__)

#define launch(...) launch_from(__FILE__, __VA_ARGS__)
static inline void launch_from(const char* file, const char* instructions) {
  struct {
    rc1000_gpu_command ring[2];
    rc1000_gpu_segment segment;
    struct upload {
      rc1000_gpu_launch descriptor;
      char ptx[2000];
    } upload;
  }* shared = NULL;
  uint64_t address = 0;
  rc1000_device* gpu = NULL;
  rc1000_bar* registers = NULL;
  check(rc1000_find_device(node, RC1000_GPU_VENDOR_ID, RC1000_GPU_DEVICE_ID, 0, &gpu));
  check(rc1000_set_decode(gpu, 1));
  check(rc1000_set_master(gpu, 1));
  check(rc1000_map_bar(gpu, RC1000_GPU_BAR_REGISTERS, &registers));
  check(rc1000_dma_alloc(gpu, sizeof *shared, (void**)&shared, &address));

  const int length =
      snprintf(shared->upload.ptx, sizeof shared->upload.ptx,
               ".version 3.2 .file 1 \"%s\" .entry faulty() { .reg .b32 %%r<4>; .reg .pred %%p;"
               ".shared .b32 words[64]; mov.u32 %%r0, %%tid.x; mov.u32 %%r1, words; %s ret; }",
               file, instructions);
  shared->upload.descriptor =
      (rc1000_gpu_launch){.module = {offsetof(struct upload, ptx), (uint64_t)length},
                          .dimensions = 1,
                          .groups = {1, 1, 1},
                          .group_size = {64, 1, 1}};
  const uint64_t list = address + sizeof shared->ring;
  shared->segment = (rc1000_gpu_segment){list + sizeof shared->segment, sizeof shared->upload};
  shared->ring[0] =
      (rc1000_gpu_command){.opcode = RC1000_GPU_COPY_IN, .count = 1, .as.segment_list = list};
  shared->ring[1] = (rc1000_gpu_command){.opcode = RC1000_GPU_LAUNCH, .flags = RC1000_GPU_BARRIER};
  check(rc1000_write32(registers, RC1000_GPU_QUEUE_BASE, (uint32_t)address));
  check(rc1000_write32(registers, RC1000_GPU_QUEUE_SIZE, 1));
  check(rc1000_write32(registers, RC1000_GPU_SUBMITTED, 2));
  check(rc1000_delay(node, RC1000_MS));
  check(rc1000_dma_free(gpu, shared));
  check(rc1000_unmap_bar(registers));
}

#endif
