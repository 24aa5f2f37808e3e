/* The GPU's driver for its built-in AES command. Data is processed in fragments of gpu.chunk bytes.
 * With driver.strategy = serial, the driver copies a fragment in, launches the kernel and copies
 * the fragment out, in sequence. With overlapped, it copies the previous fragment out and the next
 * one in while the kernel runs.
 *
 * The initial strategy and fragment size come from the settings. Only one thread at a time may use
 * a driver. After an error the device has been reset. */
#ifndef RC1000_DRIVERS_GPU_GPU_DRIVER_H
#define RC1000_DRIVERS_GPU_GPU_DRIVER_H

#include "drivers/common/counter_mode.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gpu_driver gpu_driver;

/* Opens the node's index-th GPU. */
rc1000_status gpu_open(rc1000_node* node, unsigned index, gpu_driver** driver);
void gpu_close(gpu_driver* self);

/* The maximum size for one gpu_crypt() call: one fragment, or several in overlapped mode. */
size_t gpu_batch_bytes(const gpu_driver* self);

/* The size of a fragment. */
size_t gpu_chunk_bytes(const gpu_driver* self);
/* Rounds down to whole blocks. A size that is rejected changes nothing. */
rc1000_status gpu_set_chunk_bytes(gpu_driver* self, uint64_t bytes);

/* Overlapping is rejected unless two fragments fit in device memory. */
bool gpu_overlaps(const gpu_driver* self);
rc1000_status gpu_set_overlaps(gpu_driver* self, bool overlaps);

/* The key is sent in each launch command. */
rc1000_status gpu_set_key(gpu_driver* self, const uint8_t* key, size_t bytes);

/* Encrypts or decrypts in place, in counter mode. Advances `counter` past the blocks used, a partly
 * used last one included, and adds to `times`. */
rc1000_status gpu_crypt(gpu_driver* self, uint8_t counter[RC1000_BLOCK_BYTES], void* data,
                        size_t bytes, transfer_times* times);

/* The time for which kernels have run since the driver was opened, by the device's timer. */
rc1000_status gpu_read_timer(gpu_driver* self, rc1000_time* time);

#ifdef __cplusplus
}
#endif

#endif
