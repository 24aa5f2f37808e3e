/* FastAES: AES in counter mode on any of the machine's FPGAs, GPUs and CPUs, or on several at once.
 * docs/fastaes.md is the guide.
 *
 * Calls return RC1000_OK or an error, which rc1000_error() then explains. An error leaves the
 * library usable. Only one thread at a time may call it, except for fastaes_cancel().
 * All times are simulated. */
#ifndef FASTAES_H
#define FASTAES_H

#include <rc1000/host.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fastaes_library fastaes_library;

/* Opens the simulated machine, with settings as rc1000_open() takes them. Closing null is harmless.
 */
RC1000_API rc1000_status fastaes_open(const char* settings, fastaes_library** library);
RC1000_API rc1000_status fastaes_close(fastaes_library* library);

/* Uses a machine that is open already, and has no library yet. Close the library first; that leaves
 * the machine open. */
RC1000_API rc1000_status fastaes_attach(rc1000_machine* machine, fastaes_library** library);

/* ---- Devices. They are numbered from 0, and each is brought up when it is first used. With
 * cluster.nodes above 1, each stands for that device of every node. With pci.cards above 1, the
 * FPGA stands for all the cards, which divide each job evenly. ---- */

#define FASTAES_MAX_DEVICES 8U

typedef enum fastaes_kind { FASTAES_FPGA = 0, FASTAES_GPU = 1, FASTAES_CPU = 2 } fastaes_kind;

typedef struct fastaes_device {
  fastaes_kind kind;
  const char* name;  /* "fpga", "gpu" or "cpu" */
  const char* model; /* the setting fpga.design, gpu.profile or cpu.profile */
  uint64_t reserved[4];
} fastaes_device;

/* The array and its strings live as long as the library. */
RC1000_API rc1000_status fastaes_list(fastaes_library* library, const fastaes_device** devices,
                                      unsigned* count);

/* A parameter's initial value comes from the setting that is named beside it. */
typedef enum fastaes_parameter {
  FASTAES_CORE_CLOCK_HZ = 0,   /* fpga.core_clock; the GPU's and the CPU's clock can be read */
  FASTAES_MEMORY_CLOCK_HZ = 1, /* fpga.memory_clock */
  FASTAES_FIFO_DEPTH = 2,      /* fpga.fifo_depth */
  FASTAES_ACCESS_CYCLES = 3,   /* sram.access_cycles */
  FASTAES_OVERLAPPED = 4,      /* the FPGA's or the GPU's driver.strategy, as 0 or 1 */
  FASTAES_CHUNK_BYTES = 5      /* gpu.chunk; the FPGA's and the CPU's can be read */
} fastaes_parameter;

/* RC1000_E_UNSUPPORTED if the device lacks the parameter, and RC1000_E_ARGUMENT for a bad value. */
RC1000_API rc1000_status fastaes_get(fastaes_library* library, unsigned device,
                                     fastaes_parameter parameter, uint64_t* value);
RC1000_API rc1000_status fastaes_set(fastaes_library* library, unsigned device,
                                     fastaes_parameter parameter, uint64_t value);

/* ---- Jobs. Counter mode is its own inverse, so the same job decrypts. ---- */

typedef struct fastaes_job {
  unsigned devices; /* bit n for device n. Several share the job by their speeds */
  const uint8_t* key;
  size_t key_bytes; /* 16, 24 or 32 */
  uint8_t iv[16];   /* the first counter block, counted up as one big-endian number */
  /* Null, or called after each chunk of output. A result other than 0 cancels the job. */
  int (*progress)(void* context, uint64_t bytes_done);
  void* context;        /* passed to every callback. A callback may call only fastaes_cancel() */
  uint64_t reserved[4]; /* zero, for later versions */
} fastaes_job;

/* With several cards, processing, upload and download are each those of the slowest card. */
typedef struct fastaes_share {
  uint64_t bytes;
  rc1000_time total; /* busy: from each first driver call to the last byte back in host memory */
  rc1000_time processing; /* by the device's own timer */
  rc1000_time upload;
  rc1000_time download;
  rc1000_time scatter; /* scatter and gather apply only to a cluster */
  rc1000_time gather;
  uint64_t reserved[4];
} fastaes_share;

typedef struct fastaes_result {
  /* Output bytes. After an error only this field is set, and that much output is correct. */
  uint64_t bytes;
  rc1000_time total;                         /* of the whole job */
  fastaes_share shares[FASTAES_MAX_DEVICES]; /* by the device's number */
  uint64_t reserved[4];
} fastaes_result;

/* `out` is `in`, or does not overlap it. `result` may be null. All output is checked against
 * OpenSSL before it is passed on, and a difference is RC1000_E_DEVICE. */
RC1000_API rc1000_status fastaes_crypt(fastaes_library* library, const fastaes_job* job,
                                       const void* in, void* out, size_t bytes,
                                       fastaes_result* result);

/* Writes up to `room` bytes of input to `buffer`, and returns their number: 0 at the end of the
 * input, or below 0 to cancel. */
typedef ptrdiff_t (*fastaes_reader)(void* context, void* buffer, size_t room);
/* Receives the next part of the output. A result other than 0 cancels the job. */
typedef int (*fastaes_writer)(void* context, const void* data, size_t bytes);

/* Like fastaes_crypt(), for input of any length. Memory use does not grow with the length. */
RC1000_API rc1000_status fastaes_stream(fastaes_library* library, const fastaes_job* job,
                                        fastaes_reader read, fastaes_writer write,
                                        fastaes_result* result);

/* Ends the job in progress, if any, with RC1000_E_CANCELLED after the current chunk. It
 * may be called from any thread, a callback or a signal handler. */
RC1000_API void fastaes_cancel(fastaes_library* library);

#ifdef __cplusplus
}
#endif

#endif
