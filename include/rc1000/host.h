/* The host API: a driver's interface to the simulated machine, modelled on Linux's PCI API.
 *
 * A program keeps its own main(). A call that takes simulated time runs the simulation until the
 * call completes; inside a simulated thread it suspends that thread instead. Simulated time does
 * not advance between calls.
 *
 * Calls return RC1000_OK or an error, which rc1000_error() then explains. An error leaves the
 * machine usable. Handles are tokens, not addresses: a null or stale one is an error like any
 * other. Calls from several operating-system threads are served one at a time.
 *
 * Each call that a driver makes is a macro over a function that ends in _at, and passes it the
 * caller's file and line, so that the checker can cite them. A wrapper may define RC1000_HERE to
 * pass its own caller's.
 *
 * The checker (docs/checker.md) prints each violation on standard error, and by default the call
 * that caused it returns RC1000_E_RULE. Some violations are detected after their call has
 * returned, as with a posted write, a DMA or a fault of the design. The error is then returned
 * by that thread's next access, delay, sync, unmap or wait for an interrupt or a completion, or
 * else by rc1000_close(). A wait ends early; the other calls still take effect. */
#ifndef RC1000_HOST_H
#define RC1000_HOST_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Increases when something is added. Nothing is ever removed (docs/compatibility.md). */
#define RC1000_API_VERSION 2U

#define RC1000_API __attribute__((visibility("default")))
#define RC1000_SITE const char *file, int line
#ifndef RC1000_HERE
#define RC1000_HERE __FILE__, __LINE__
#endif

/* ---- Errors ---- */

/* Later versions may add codes, so take any but RC1000_OK as an error. */
typedef enum rc1000_status {
  RC1000_OK = 0,
  RC1000_E_ARGUMENT = 1,    /* a bad handle, size, offset or pointer */
  RC1000_E_SETTING = 2,     /* a setting, settings file or design file cannot be used */
  RC1000_E_NOT_FOUND = 3,   /* no such node, device or BAR */
  RC1000_E_BUSY = 4,        /* already open, taken or held */
  RC1000_E_TIMEOUT = 5,     /* the time ran out first */
  RC1000_E_DEADLOCK = 6,    /* nothing in the machine can ever end this wait */
  RC1000_E_BUS = 7,         /* a master abort or target abort */
  RC1000_E_DEVICE = 8,      /* the device reported a fault */
  RC1000_E_UNSUPPORTED = 9, /* the device or design cannot do this */
  RC1000_E_MEMORY = 10,     /* simulated or real memory ran out */
  RC1000_E_INTERNAL = 11,   /* a fault in the simulator itself */
  RC1000_E_RULE = 12,       /* the program has broken one of the checker's rules */
  RC1000_E_CANCELLED = 13,  /* for libraries: the program has cancelled the work */
  RC1000_E_NETWORK = 14,    /* a node or a link has failed */
  RC1000_E_RECORDING = 15   /* the trace or the waveform could not be written */
} rc1000_status;

/* One line on the calling thread's latest error, valid until its next error. Never null. */
RC1000_API const char* rc1000_error(void);

/* For drivers: sets the text of rc1000_error() and returns `status`. */
RC1000_API rc1000_status rc1000_fail(rc1000_status status, const char* format, ...)
    __attribute__((format(printf, 2, 3)));

/* ---- The machine ---- */

typedef struct rc1000_machine rc1000_machine;
typedef struct rc1000_node rc1000_node; /* a host computer with its buses and cards */

/* Builds and boots a machine. Settings come from, in rising priority: the defaults, `settings`
 * ("key=value,key=value", or null), the TOML file named by RC1000_CONFIG, and RC1000_SET.
 * RC1000_TRACE and RC1000_WAVE name files to record the run in (docs/traces.md).
 * Diagnostics go to standard error. Only one machine can be open at a time. With an untested
 * version of SystemC, a process can open only one during its lifetime (docs/install.md). */
RC1000_API rc1000_status rc1000_open(const char* settings, rc1000_machine** machine);

/* The same, but records to these files. For a null name, the environment variable applies. */
RC1000_API rc1000_status rc1000_open_recorded(const char* settings, const char* trace,
                                              const char* wave, rc1000_machine** machine);

/* Completes posted writes, checks for leaks and runs the designs' final blocks. Then it destroys
 * the machine and all its handles, even if it returns an error. It returns RC1000_E_RULE if a
 * rule was violated and the program has not fetched that error with rc1000_error(). Threads that
 * are still waiting never resume, and their stacks are not freed. Do not call it from a
 * simulated thread. */
RC1000_API rc1000_status rc1000_close_at(RC1000_SITE, rc1000_machine* machine);
#define rc1000_close(...) rc1000_close_at(RC1000_HERE, __VA_ARGS__)

/* For a library that shares the program's machine, as the OpenCL ICD does. rc1000_attach() gives
 * the open machine, or opens one with the environment's settings. While a library is attached,
 * rc1000_close() leaves the machine open, and rc1000_open() gives that machine unless it asks for
 * other settings. The last rc1000_detach() closes it, unless the program still has it open. */
RC1000_API rc1000_status rc1000_attach(rc1000_machine** machine);
RC1000_API rc1000_status rc1000_detach(rc1000_machine* machine);

/* Flushes the trace and the waveform, so that the data so far survives if the process is killed.
 * The library also flushes periodically. RC1000_E_RECORDING means that writing a file has
 * failed, now or earlier, and has been stopped. */
RC1000_API rc1000_status rc1000_flush_trace(rc1000_machine* machine);

/* There are cluster.nodes of them, numbered from 0. The program's main() runs on node 0, and
 * rc1000_thread_start() runs code on any. */
RC1000_API rc1000_status rc1000_get_node(rc1000_machine* machine, unsigned index,
                                         rc1000_node** node);

/* Reads a numeric setting, as a Linux driver reads a module parameter. Quantities are in hertz,
 * picoseconds, bytes, or bytes a second; a network's bandwidth is in bits a second. A
 * probability is in billionths, and a flag is 0 or 1. */
RC1000_API rc1000_status rc1000_setting(rc1000_node* node, const char* key, uint64_t* value);
/* Any setting, as it would be typed. The text lives as long as the machine. */
RC1000_API rc1000_status rc1000_setting_text(rc1000_node* node, const char* key, const char** text);

/* While this is on (1), the values that the calling thread writes and reads are secret, as a key
 * is. They are redacted in the trace and in messages, unless trace.secrets is set. A recording that
 * does hold them, as every waveform does, becomes readable by its owner only. It takes no simulated
 * time. */
RC1000_API rc1000_status rc1000_set_secret(rc1000_node* node, int on);

/* ---- For a debugger ---- */

/* An empty function for breakpoints, called with each diagnostic that is printed. The call in
 * progress is on the stack, and simulated time is the time of the diagnostic. */
RC1000_API void rc1000_on_finding(const char* rule, const char* message, const char* file,
                                  int line);

/* An empty function for the breakpoint of `rc1000 replay --break-at`. */
RC1000_API void rc1000_on_break(void);

/* Prints the threads, the registers, the descriptors, the mappings and the banks' owners on
 * standard error. It changes nothing and takes no simulated time. */
RC1000_API void rc1000_dump(void);

/* ---- Time ---- */

typedef uint64_t rc1000_time; /* picoseconds */
#define RC1000_NS UINT64_C(1000)
#define RC1000_US UINT64_C(1000000)
#define RC1000_MS UINT64_C(1000000000)
#define RC1000_S UINT64_C(1000000000000)
#define RC1000_FOREVER UINT64_MAX

/* The time since the machine was opened; 0 for a bad handle. This call takes host.call_time, so
 * a loop that polls the time ends. */
RC1000_API rc1000_time rc1000_now(rc1000_node* node);

RC1000_API rc1000_status rc1000_delay_at(RC1000_SITE, rc1000_node* node, rc1000_time duration);
#define rc1000_delay(...) rc1000_delay_at(RC1000_HERE, __VA_ARGS__)

/* Reports a timeout that the driver has detected, with the state of every thread and device, as
 * for the library's timeouts. Sets the text of rc1000_error(), and returns RC1000_E_TIMEOUT. */
RC1000_API rc1000_status rc1000_timed_out_at(RC1000_SITE, rc1000_node* node, const char* format,
                                             ...) __attribute__((format(printf, 4, 5)));
#define rc1000_timed_out(...) rc1000_timed_out_at(RC1000_HERE, __VA_ARGS__)

/* ---- Devices and their configuration space (regs/pci.h) ---- */

typedef struct rc1000_device rc1000_device;
#define RC1000_ANY_ID 0xFFFFU

/* The index-th device, in bus order, that firmware found with these ids. */
RC1000_API rc1000_status rc1000_find_device_at(RC1000_SITE, rc1000_node* node, uint16_t vendor_id,
                                               uint16_t device_id, unsigned index,
                                               rc1000_device** device);
#define rc1000_find_device(...) rc1000_find_device_at(RC1000_HERE, __VA_ARGS__)

/* `bytes` is 1, 2 or 4, and divides `offset`. Configuration writes are not posted. */
RC1000_API rc1000_status rc1000_config_read_at(RC1000_SITE, rc1000_device* device, unsigned offset,
                                               unsigned bytes, uint32_t* value);
RC1000_API rc1000_status rc1000_config_write_at(RC1000_SITE, rc1000_device* device, unsigned offset,
                                                unsigned bytes, uint32_t value);
#define rc1000_config_read(...) rc1000_config_read_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_config_write(...) rc1000_config_write_at(RC1000_HERE, __VA_ARGS__)

/* Turn memory decoding and bus mastering on (1) or off (0). Firmware leaves both off. */
RC1000_API rc1000_status rc1000_set_decode_at(RC1000_SITE, rc1000_device* device, int on);
RC1000_API rc1000_status rc1000_set_master_at(RC1000_SITE, rc1000_device* device, int on);
#define rc1000_set_decode(...) rc1000_set_decode_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_set_master(...) rc1000_set_master_at(RC1000_HERE, __VA_ARGS__)

/* Configures the RC1000's FPGA with a shipped design or a design file; null means the setting
 * fpga.design. This takes simulated time but no bus traffic. The SRAM keeps its contents. */
RC1000_API rc1000_status rc1000_load_design_at(RC1000_SITE, rc1000_device* device,
                                               const char* design);
#define rc1000_load_design(...) rc1000_load_design_at(RC1000_HERE, __VA_ARGS__)

/* A pointer to the RC1000's 8 MiB of SRAM, as PP1000 programs have. Accesses through it take no
 * simulated time and bypass the bus. Use only banks that the host holds. The pointer is valid as
 * long as the machine is open. */
RC1000_API rc1000_status rc1000_sram_pointer_at(RC1000_SITE, rc1000_device* device, void** pointer);
#define rc1000_sram_pointer(...) rc1000_sram_pointer_at(RC1000_HERE, __VA_ARGS__)

/* ---- Registers ---- */

typedef struct rc1000_bar rc1000_bar;

/* `index` is 0 to 5. This does not turn decoding on. */
RC1000_API rc1000_status rc1000_map_bar_at(RC1000_SITE, rc1000_device* device, unsigned index,
                                           rc1000_bar** bar);
RC1000_API rc1000_status rc1000_unmap_bar_at(RC1000_SITE, rc1000_bar* bar);
#define rc1000_map_bar(...) rc1000_map_bar_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_unmap_bar(...) rc1000_unmap_bar_at(RC1000_HERE, __VA_ARGS__)

/* An access is aligned, and as wide as its register. A write is posted: it returns before it
 * reaches the device, and a later read on that bus waits for it. A read that fails gives all ones.
 * A narrow write takes the low bytes of `value`. */
RC1000_API rc1000_status rc1000_read_at(RC1000_SITE, unsigned bytes, rc1000_bar* bar,
                                        uint64_t offset, uint32_t* value);
RC1000_API rc1000_status rc1000_write_at(RC1000_SITE, unsigned bytes, rc1000_bar* bar,
                                         uint64_t offset, uint32_t value);
#define rc1000_read8(...) rc1000_read_at(RC1000_HERE, 1, __VA_ARGS__)
#define rc1000_read16(...) rc1000_read_at(RC1000_HERE, 2, __VA_ARGS__)
#define rc1000_read32(...) rc1000_read_at(RC1000_HERE, 4, __VA_ARGS__)
#define rc1000_write8(...) rc1000_write_at(RC1000_HERE, 1, __VA_ARGS__)
#define rc1000_write16(...) rc1000_write_at(RC1000_HERE, 2, __VA_ARGS__)
#define rc1000_write32(...) rc1000_write_at(RC1000_HERE, 4, __VA_ARGS__)

/* ---- DMA. Every bus address fits in 32 bits. ---- */

#define RC1000_PAGE_BYTES 4096U

/* Zeroed, page-aligned memory that is contiguous on the bus and needs no sync: for descriptors.
 * To free it, pass exactly the pointer that was returned. */
RC1000_API rc1000_status rc1000_dma_alloc_at(RC1000_SITE, rc1000_device* device, size_t bytes,
                                             void** memory, uint64_t* bus_address);
RC1000_API rc1000_status rc1000_dma_free_at(RC1000_SITE, rc1000_device* device, void* memory);
#define rc1000_dma_alloc(...) rc1000_dma_alloc_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_dma_free(...) rc1000_dma_free_at(RC1000_HERE, __VA_ARGS__)

/* Memory barriers for coherent memory, with the meaning of Linux's mb(), wmb() and rmb(). Without
 * one, two stores may reach a device in either order, and under `rc1000 stress` they do. A register
 * write also orders the stores before it, as writel() does; a read or a delay does not. */
RC1000_API rc1000_status rc1000_mb_at(RC1000_SITE, rc1000_node* node);
RC1000_API rc1000_status rc1000_wmb_at(RC1000_SITE, rc1000_node* node);
RC1000_API rc1000_status rc1000_rmb_at(RC1000_SITE, rc1000_node* node);
#define rc1000_mb(...) rc1000_mb_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_wmb(...) rc1000_wmb_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_rmb(...) rc1000_rmb_at(RC1000_HERE, __VA_ARGS__)

typedef enum rc1000_dma_direction {
  RC1000_DMA_TO_DEVICE = 1,
  RC1000_DMA_FROM_DEVICE = 2,
  RC1000_DMA_BIDIRECTIONAL = 3
} rc1000_dma_direction;

typedef struct rc1000_dma_segment {
  uint64_t bus_address;
  uint64_t bytes;
} rc1000_dma_segment;

typedef struct rc1000_mapping rc1000_mapping;

/* Creates a streaming DMA mapping of an ordinary buffer. Its pages are scattered in bus address
 * space. In an ordinary run the first byte starts a page, so timing does not depend on the buffer's
 * address. Under `rc1000 stress`, as on real hardware, it may not: the segments are then uneven, at
 * multiples of 16 bytes, and there may be one more of them. */
RC1000_API rc1000_status rc1000_dma_map_at(RC1000_SITE, rc1000_device* device, void* buffer,
                                           size_t bytes, rc1000_dma_direction direction,
                                           rc1000_mapping** mapping);
RC1000_API rc1000_status rc1000_dma_unmap_at(RC1000_SITE, rc1000_mapping* mapping);
#define rc1000_dma_map(...) rc1000_dma_map_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_dma_unmap(...) rc1000_dma_unmap_at(RC1000_HERE, __VA_ARGS__)

/* The buffer's segments in order, each at most a page. The array lives as long as the mapping. */
RC1000_API rc1000_status rc1000_dma_segments_at(RC1000_SITE, rc1000_mapping* mapping,
                                                const rc1000_dma_segment** segments, size_t* count);
#define rc1000_dma_segments(...) rc1000_dma_segments_at(RC1000_HERE, __VA_ARGS__)

/* Pass ownership of a mapped buffer to the CPU, and back to the device. The CPU may access only
 * the parts that it owns. */
RC1000_API rc1000_status rc1000_dma_sync_for_cpu_at(RC1000_SITE, rc1000_mapping* mapping);
RC1000_API rc1000_status rc1000_dma_sync_for_device_at(RC1000_SITE, rc1000_mapping* mapping);
#define rc1000_dma_sync_for_cpu(...) rc1000_dma_sync_for_cpu_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_dma_sync_for_device(...) rc1000_dma_sync_for_device_at(RC1000_HERE, __VA_ARGS__)

/* The same for a range of the buffer. The device may continue to use the rest. */
RC1000_API rc1000_status rc1000_dma_sync_range_for_cpu_at(RC1000_SITE, rc1000_mapping* mapping,
                                                          size_t offset, size_t bytes);
RC1000_API rc1000_status rc1000_dma_sync_range_for_device_at(RC1000_SITE, rc1000_mapping* mapping,
                                                             size_t offset, size_t bytes);
#define rc1000_dma_sync_range_for_cpu(...) \
  rc1000_dma_sync_range_for_cpu_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_dma_sync_range_for_device(...) \
  rc1000_dma_sync_range_for_device_at(RC1000_HERE, __VA_ARGS__)

/* ---- Interrupts. A line is level-triggered: it stays up until its cause is cleared. ---- */

/* Waits until the device's line is up, which it may be already, and then for
 * host.interrupt_latency. */
RC1000_API rc1000_status rc1000_irq_wait_at(RC1000_SITE, rc1000_device* device,
                                            rc1000_time timeout);
#define rc1000_irq_wait(...) rc1000_irq_wait_at(RC1000_HERE, __VA_ARGS__)

/* The same, but a timeout is not an error: for a driver that also polls the device.
 * `interrupted` is set to 1 if the line was up, and otherwise to 0. A sleep of RC1000_FOREVER
 * ends when the whole machine is idle. */
RC1000_API rc1000_status rc1000_irq_sleep_at(RC1000_SITE, rc1000_device* device,
                                             rc1000_time duration, int* interrupted);
#define rc1000_irq_sleep(...) rc1000_irq_sleep_at(RC1000_HERE, __VA_ARGS__)

/* Calls `handler` in a dedicated simulated thread, repeatedly while the line is up. A device has
 * one handler. rc1000_irq_free() waits for a call in progress. */
typedef void (*rc1000_irq_handler)(void* context);
RC1000_API rc1000_status rc1000_irq_request_at(RC1000_SITE, rc1000_device* device,
                                               rc1000_irq_handler handler, void* context);
RC1000_API rc1000_status rc1000_irq_free_at(RC1000_SITE, rc1000_device* device);
#define rc1000_irq_request(...) rc1000_irq_request_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_irq_free(...) rc1000_irq_free_at(RC1000_HERE, __VA_ARGS__)

/* ---- Simulated threads. Each has a dedicated CPU and an 8 MiB stack. Threads that wake at the
 * same instant resume in the order in which they were started. ---- */

typedef struct rc1000_thread rc1000_thread;
typedef void (*rc1000_thread_body)(void* context);

/* Runs body(context) on that node. The handle lasts until it is joined. */
RC1000_API rc1000_status rc1000_thread_start_at(RC1000_SITE, rc1000_node* node,
                                                rc1000_thread_body body, void* context,
                                                rc1000_thread** thread);
/* Waits for the body to return, and invalidates the handle. */
RC1000_API rc1000_status rc1000_thread_join_at(RC1000_SITE, rc1000_thread* thread);
#define rc1000_thread_start(...) rc1000_thread_start_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_thread_join(...) rc1000_thread_join_at(RC1000_HERE, __VA_ARGS__)

/* A lock is taken in order of arrival, is not recursive, and is released by its holder. It cannot
 * be destroyed while it is held. */
typedef struct rc1000_lock rc1000_lock;
RC1000_API rc1000_status rc1000_lock_create_at(RC1000_SITE, rc1000_node* node, rc1000_lock** lock);
RC1000_API rc1000_status rc1000_lock_destroy_at(RC1000_SITE, rc1000_lock* lock);
RC1000_API rc1000_status rc1000_lock_acquire_at(RC1000_SITE, rc1000_lock* lock);
RC1000_API rc1000_status rc1000_lock_release_at(RC1000_SITE, rc1000_lock* lock);
#define rc1000_lock_create(...) rc1000_lock_create_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_lock_destroy(...) rc1000_lock_destroy_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_lock_acquire(...) rc1000_lock_acquire_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_lock_release(...) rc1000_lock_release_at(RC1000_HERE, __VA_ARGS__)

/* A completion counts signals, and each wait consumes one. A handler can use it to wake a
 * thread. It cannot be destroyed while a thread waits for it. */
typedef struct rc1000_completion rc1000_completion;
RC1000_API rc1000_status rc1000_completion_create_at(RC1000_SITE, rc1000_node* node,
                                                     rc1000_completion** completion);
RC1000_API rc1000_status rc1000_completion_destroy_at(RC1000_SITE, rc1000_completion* completion);
RC1000_API rc1000_status rc1000_completion_signal_at(RC1000_SITE, rc1000_completion* completion);
RC1000_API rc1000_status rc1000_completion_wait_at(RC1000_SITE, rc1000_completion* completion,
                                                   rc1000_time timeout);
#define rc1000_completion_create(...) rc1000_completion_create_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_completion_destroy(...) rc1000_completion_destroy_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_completion_signal(...) rc1000_completion_signal_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_completion_wait(...) rc1000_completion_wait_at(RC1000_HERE, __VA_ARGS__)

/* ---- Messages between nodes, which cross the simulated network. ----
 *
 * Sends are synchronous, as with MPI_Ssend(): nothing is buffered, and both calls return when
 * the last byte has arrived. So two nodes that each send to the other first will deadlock.
 * Messages with the same sender and tag are received in order. The timeout covers only the wait
 * for the matching call, not the transfer.
 *
 * RC1000_E_NETWORK means that one of the two nodes or its link has failed, and rc1000_error() says
 * which. The receiver's buffer may then hold a part of the message. */

#define RC1000_ANY_NODE 0xFFFFFFFFU

typedef struct rc1000_message {
  unsigned from;
  size_t bytes;
} rc1000_message;

/* From `node` to another. A message may be empty. */
RC1000_API rc1000_status rc1000_send_at(RC1000_SITE, rc1000_node* node, unsigned to, uint32_t tag,
                                        const void* data, size_t bytes, rc1000_time timeout);
/* `from` may be RC1000_ANY_NODE, and `message` null. A message that is longer than `room` is an
 * error, and stays queued; `message` then gives its sender and length. */
RC1000_API rc1000_status rc1000_receive_at(RC1000_SITE, rc1000_node* node, unsigned from,
                                           uint32_t tag, void* buffer, size_t room,
                                           rc1000_time timeout, rc1000_message* message);
#define rc1000_send(...) rc1000_send_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_receive(...) rc1000_receive_at(RC1000_HERE, __VA_ARGS__)

/* ---- For a driver's tests. None of these takes simulated time. ---- */

/* The exit status by which a program tells `rc1000 stress --faults` that it has detected a fault
 * and reported an error, which is not a failure of its driver. */
#define RC1000_EXIT_FAULT_REPORTED 77

/* No text is null, and each lives as long as the machine. */
typedef struct rc1000_diagnostic {
  int is_error; /* 0 for a warning */
  const char* rule;
  const char* message;
  const char* fix;
  const char* register_name;
  const char* device;
  const char* file;
  int line;
  rc1000_time time;
} rc1000_diagnostic;

/* The diagnostics that have been printed, the oldest first. */
RC1000_API rc1000_status rc1000_diagnostic_count(rc1000_machine* machine, size_t* count);
RC1000_API rc1000_status rc1000_get_diagnostic(rc1000_machine* machine, size_t index,
                                               rc1000_diagnostic* diagnostic);

/* Injects one fault, such as "master_abort" (docs/faults.md), into the device or its node's link,
 * after `skip` opportunities for it have passed. */
RC1000_API rc1000_status rc1000_arm_fault(rc1000_device* device, const char* fault, unsigned skip);

/* These read with no bus traffic and no side effect, whoever owns the bank, and even if decoding is
 * off. They do not flush posted writes. `bar` is 0 to 5, or RC1000_CONFIG_SPACE. A design's window,
 * and a device of your own without transport_dbg(), give RC1000_E_UNSUPPORTED. */
#define RC1000_CONFIG_SPACE 0xFFU
RC1000_API rc1000_status rc1000_peek(rc1000_device* device, unsigned bar, uint64_t offset,
                                     unsigned bytes, uint32_t* value);
RC1000_API rc1000_status rc1000_peek_sram(rc1000_device* device, uint64_t address, void* buffer,
                                          size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
