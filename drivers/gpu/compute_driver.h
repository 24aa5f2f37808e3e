/* The GPU's driver for any kernel. Commands run one at a time, in order. Transfers block, and the
 * other commands do not.
 *
 * Only one thread at a time may use a driver. After an error the device has been reset, every
 * outstanding command has failed, and device memory is kept. */
#ifndef RC1000_DRIVERS_GPU_COMPUTE_DRIVER_H
#define RC1000_DRIVERS_GPU_COMPUTE_DRIVER_H

#include <rc1000/gpu_queue.h>
#include <rc1000/host.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The start of device memory, which receives the data of compute_submit(). */
#define COMPUTE_SCRATCH_BYTES 12288U

typedef struct compute_driver compute_driver;

/* The driver fills it in, so it must exist until it is done. */
typedef struct compute_completion {
  bool is_done;
  bool has_failed;
  rc1000_time start; /* by the device's clock */
  rc1000_time end;
} compute_completion;

rc1000_status compute_open(rc1000_node* node, compute_driver** driver);
void compute_close(compute_driver* self);

/* Copies between host memory and device memory, after every earlier command. */
rc1000_status compute_transfer(compute_driver* self, bool to_host, uint64_t device_address,
                               void* data, size_t bytes, compute_completion* completion);

/* Queues a copy of `data` to address 0 of device memory, and then the command. */
rc1000_status compute_submit(compute_driver* self, rc1000_gpu_command command, const void* data,
                             size_t bytes, compute_completion* completion);

/* Updates the completions of the commands that have finished. */
rc1000_status compute_poll(compute_driver* self);
rc1000_status compute_wait(compute_driver* self, const compute_completion* completion);

#ifdef __cplusplus
}
#endif

#endif
