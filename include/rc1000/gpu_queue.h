/* The GPU's ids and the commands in its queue. Its registers are in regs/gpu.h.
 * All of it is this project's own, and little-endian. */
#ifndef RC1000_GPU_QUEUE_H
#define RC1000_GPU_QUEUE_H

#include <stdint.h>

#define RC1000_GPU_VENDOR_ID 0x1234U /* the id that virtual devices customarily use */
#define RC1000_GPU_DEVICE_ID 0xAE50U
#define RC1000_GPU_BAR_REGISTERS 0U

enum {
  RC1000_GPU_COPY_IN = 1,  /* host to device, by the copy engine */
  RC1000_GPU_COPY_OUT = 2, /* device to host, by the copy engine */
  RC1000_GPU_AES_CTR = 3,  /* launches the AES kernel, in place in device memory */
  RC1000_GPU_LAUNCH = 4,   /* launches the rc1000_gpu_launch at device_address */
  RC1000_GPU_MOVE = 5,     /* copies as.work.source to device_address */
  RC1000_GPU_FILL = 6      /* repeats the `count` bytes at as.work.source, from device_address */
};

/* Flags; the other bits must be zero. Without a barrier, a command starts as soon as its engine is
 * free. */
#define RC1000_GPU_BARRIER 0x01U    /* start only when every earlier command has retired */
#define RC1000_GPU_INTERRUPT 0x02U  /* set IRQ_PENDING.DONE when this command has succeeded */
#define RC1000_GPU_TIMESTAMPS 0x04U /* write as.work.start_ps and end_ps back into the ring */

/* Values of the FAULT register. */
enum {
  RC1000_GPU_NO_FAULT = 0,
  RC1000_GPU_BAD_COMMAND = 1,
  RC1000_GPU_OUT_OF_RANGE = 2,  /* the command reaches past the end of device memory */
  RC1000_GPU_BUS_FAULT = 3,     /* a read or write of host memory was rejected */
  RC1000_GPU_KERNEL_FAULT = 4,  /* the kernel could not be run, or broke a rule */
  RC1000_GPU_WATCHDOG_RESET = 5 /* a kernel hung and was ended; device memory is lost */
};

/* One entry of a copy's scatter-gather list. */
typedef struct rc1000_gpu_segment {
  uint64_t bus_address;
  uint64_t bytes;
} rc1000_gpu_segment;

typedef struct rc1000_gpu_command {
  uint8_t opcode;
  uint8_t flags;
  uint16_t key_bytes; /* of a launch: 16, 24 or 32 */
  uint32_t count;     /* segments of a copy, or blocks of a launch */
  uint64_t device_address;
  union {
    uint64_t segment_list; /* the bus address of `count` rc1000_gpu_segment */
    struct {
      uint8_t counter[16];
      uint8_t key[32];
    } launch;
    struct {
      uint64_t source; /* in device memory */
      uint64_t bytes;  /* to write */
      uint64_t reserved[2];
      uint64_t start_ps; /* for a kernel, after the launch latency */
      uint64_t end_ps;
    } work;
  } as;
} rc1000_gpu_command; /* 64 bytes */

typedef struct rc1000_gpu_range {
  uint64_t device_address;
  uint64_t bytes;
} rc1000_gpu_range;

/* A launch's descriptor, in device memory. A range for each argument follows it: a buffer, or the
 * place of the argument's value, or only the size of local memory. An empty range is a null
 * pointer.
 *
 * `printed` and `profile` may be empty. Each receives a 32-bit length, and then as much text as
 * fits. */
typedef struct rc1000_gpu_launch {
  rc1000_gpu_range module;  /* PTX */
  rc1000_gpu_range printed; /* the output of printf() */
  rc1000_gpu_range profile; /* the performance counters, as JSON (docs/trace-format.md) */
  uint32_t kernel;          /* its position among the module's kernels */
  uint32_t arguments;
  uint32_t dimensions;
  uint32_t groups[3];
  uint32_t group_size[3];
  uint32_t global_offset[3];
} rc1000_gpu_launch; /* 96 bytes */

#endif
