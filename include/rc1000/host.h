/* The host API: all that a driver can do to the simulated machine, shaped like Linux's PCI API.
 *
 * A program keeps its own main(). A call that takes simulated time runs the simulation until it is
 * over; inside a simulated thread it suspends that thread instead. Between calls time stands still.
 *
 * Calls return RC1000_OK or an error, which rc1000_error() then explains. An error leaves the
 * machine usable. Handles are tokens, not addresses: a null or stale one is an error like any
 * other. Calls from several operating-system threads are served one at a time.
 *
 * Each call that a driver makes is a macro over a function that ends in _at, and passes it the
 * caller's file and line, so that the checker can cite them. A wrapper may define RC1000_HERE to
 * pass its own caller's.
 *
 * The checker (docs/checker.md) prints each mistake on standard error, and by default fails a call
 * for it with RC1000_E_RULE. What comes to light only after its call has returned, as with a posted
 * write or a DMA, fails that thread's next access, delay, sync, unmap or wait for an interrupt or a
 * completion, or else the close. The wait is cut short; the others do their work all the same. So
 * does a fault of the design. */
#ifndef RC1000_HOST_H
#define RC1000_HOST_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Rises when something is added. Nothing is ever taken away (docs/compatibility.md). */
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
  RC1000_E_CANCELLED = 13,  /* for libraries: the program has called the work off */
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

/* The same, recording in these files. Where one is null, its variable counts. */
RC1000_API rc1000_status rc1000_open_recorded(const char* settings, const char* trace,
                                              const char* wave, rc1000_machine** machine);

/* Lets posted writes land, looks for leaks, runs the designs' final blocks, then destroys the
 * machine and every handle that came from it, even if it fails. It returns RC1000_E_RULE if a rule
 * was violated and the program has not fetched that error with rc1000_error(). Threads that are
 * still waiting never go on, and their stacks are not freed. Not from a simulated thread. */
RC1000_API rc1000_status rc1000_close_at(RC1000_SITE, rc1000_machine* machine);
#define rc1000_close(...) rc1000_close_at(RC1000_HERE, __VA_ARGS__)

/* Writes all that has happened so far to the trace and the waveform, so that no kill can lose it.
 * The library also does this by itself, as often as is cheap. RC1000_E_RECORDING means that a file
 * has been given up, now or earlier. */
RC1000_API rc1000_status rc1000_flush_trace(rc1000_machine* machine);

/* There are cluster.nodes of them, numbered from 0. The program's main() runs on node 0, and
 * rc1000_thread_start() runs code on any. */
RC1000_API rc1000_status rc1000_get_node(rc1000_machine* machine, unsigned index,
                                         rc1000_node** node);

/* A numeric setting, which is to a driver what a module parameter is in Linux. Quantities are in
 * hertz, picoseconds, bytes, or bytes a second; a network's bandwidth is in bits a second. A chance
 * is in billionths, and a flag is 0 or 1. */
RC1000_API rc1000_status rc1000_setting(rc1000_node* node, const char* key, uint64_t* value);
/* Any setting, as it would be typed. The text lives as long as the machine. */
RC1000_API rc1000_status rc1000_setting_text(rc1000_node* node, const char* key, const char** text);

/* While this is on (1), the values that the calling thread writes and reads are secret, as a key
 * is. They are redacted in the trace and in messages, unless trace.secrets is set. A recording that
 * does hold them, as every waveform does, becomes readable by its owner only. It takes no simulated
 * time. */
RC1000_API rc1000_status rc1000_set_secret(rc1000_node* node, int on);

/* ---- For a debugger ---- */

/* Does nothing, and is called with each diagnostic that is printed: a place for a breakpoint. The
 * call in progress is on the stack, and simulated time is that of the finding. */
RC1000_API void rc1000_on_finding(const char* rule, const char* message, const char* file,
                                  int line);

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

/* The time since the machine was opened; 0 for a bad handle. Reading it takes a call's time
 * too, so a loop that waits on it ends. */
RC1000_API rc1000_time rc1000_now(rc1000_node* node);

RC1000_API rc1000_status rc1000_delay_at(RC1000_SITE, rc1000_node* node, rc1000_time duration);
#define rc1000_delay(...) rc1000_delay_at(RC1000_HERE, __VA_ARGS__)

/* For a driver whose own deadline has passed: reports it as the library does its own timeouts, with
 * the state of every party. Sets the text of rc1000_error(), and returns RC1000_E_TIMEOUT. */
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

/* A pointer to the RC1000's 8 MiB of SRAM, as PP1000 programs have. What goes through it takes no
 * time and crosses no bus. Use only banks that the host holds. It lives as long as the machine. */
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
 * It is freed by the very pointer that was given. */
RC1000_API rc1000_status rc1000_dma_alloc_at(RC1000_SITE, rc1000_device* device, size_t bytes,
                                             void** memory, uint64_t* bus_address);
RC1000_API rc1000_status rc1000_dma_free_at(RC1000_SITE, rc1000_device* device, void* memory);
#define rc1000_dma_alloc(...) rc1000_dma_alloc_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_dma_free(...) rc1000_dma_free_at(RC1000_HERE, __VA_ARGS__)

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

/* Lends an ordinary buffer to the device until it is unmapped. Its pages are scattered over the
 * bus. The first byte always starts a page, so that timing cannot depend on where malloc put it. */
RC1000_API rc1000_status rc1000_dma_map_at(RC1000_SITE, rc1000_device* device, void* buffer,
                                           size_t bytes, rc1000_dma_direction direction,
                                           rc1000_mapping** mapping);
RC1000_API rc1000_status rc1000_dma_unmap_at(RC1000_SITE, rc1000_mapping* mapping);
#define rc1000_dma_map(...) rc1000_dma_map_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_dma_unmap(...) rc1000_dma_unmap_at(RC1000_HERE, __VA_ARGS__)

/* The buffer's pieces in order, a page at most each. The array lives as long as the mapping. */
RC1000_API rc1000_status rc1000_dma_segments_at(RC1000_SITE, rc1000_mapping* mapping,
                                                const rc1000_dma_segment** segments, size_t* count);
#define rc1000_dma_segments(...) rc1000_dma_segments_at(RC1000_HERE, __VA_ARGS__)

/* Hand a mapped buffer to the CPU, and back to the device. The CPU may touch only what it has. */
RC1000_API rc1000_status rc1000_dma_sync_for_cpu_at(RC1000_SITE, rc1000_mapping* mapping);
RC1000_API rc1000_status rc1000_dma_sync_for_device_at(RC1000_SITE, rc1000_mapping* mapping);
#define rc1000_dma_sync_for_cpu(...) rc1000_dma_sync_for_cpu_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_dma_sync_for_device(...) rc1000_dma_sync_for_device_at(RC1000_HERE, __VA_ARGS__)

/* The same for a part of it, while the device goes on with the rest. */
RC1000_API rc1000_status rc1000_dma_sync_range_for_cpu_at(RC1000_SITE, rc1000_mapping* mapping,
                                                          size_t offset, size_t bytes);
RC1000_API rc1000_status rc1000_dma_sync_range_for_device_at(RC1000_SITE, rc1000_mapping* mapping,
                                                             size_t offset, size_t bytes);
#define rc1000_dma_sync_range_for_cpu(...) \
  rc1000_dma_sync_range_for_cpu_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_dma_sync_range_for_device(...) \
  rc1000_dma_sync_range_for_device_at(RC1000_HERE, __VA_ARGS__)

/* ---- Interrupts. A line is a level: it stays up until the device is told to drop it. ---- */

/* Waits until the device's line is up, which it may be already, and then for
 * host.interrupt_latency. */
RC1000_API rc1000_status rc1000_irq_wait_at(RC1000_SITE, rc1000_device* device,
                                            rc1000_time timeout);
#define rc1000_irq_wait(...) rc1000_irq_wait_at(RC1000_HERE, __VA_ARGS__)

/* The same, but running out of time is no error: for a driver that looks for itself now and then.
 * `interrupted` is set to 1 if the line was up, and otherwise to 0. A sleep for ever runs out when
 * the whole machine has come to rest. */
RC1000_API rc1000_status rc1000_irq_sleep_at(RC1000_SITE, rc1000_device* device,
                                             rc1000_time duration, int* interrupted);
#define rc1000_irq_sleep(...) rc1000_irq_sleep_at(RC1000_HERE, __VA_ARGS__)

/* Calls `handler` in a simulated thread of its own, again and again while the line is up. A device
 * has one handler. Freeing it waits for a call in progress. */
typedef void (*rc1000_irq_handler)(void* context);
RC1000_API rc1000_status rc1000_irq_request_at(RC1000_SITE, rc1000_device* device,
                                               rc1000_irq_handler handler, void* context);
RC1000_API rc1000_status rc1000_irq_free_at(RC1000_SITE, rc1000_device* device);
#define rc1000_irq_request(...) rc1000_irq_request_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_irq_free(...) rc1000_irq_free_at(RC1000_HERE, __VA_ARGS__)

/* ---- Simulated threads. Each has a CPU to itself and an 8 MiB stack. Those that wake at one
 * instant go on in the order in which they were started. ---- */

typedef struct rc1000_thread rc1000_thread;
typedef void (*rc1000_thread_body)(void* context);

/* Runs body(context) on that node. The handle lasts until it is joined. */
RC1000_API rc1000_status rc1000_thread_start_at(RC1000_SITE, rc1000_node* node,
                                                rc1000_thread_body body, void* context,
                                                rc1000_thread** thread);
/* Waits for the body to return, and ends the handle. */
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

/* A completion counts signals, and each wait takes one: how a handler wakes a thread. It cannot be
 * destroyed while a thread waits for it. */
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
 * A send and a receive meet, as those of MPI_Ssend() do: nothing is buffered, and both return when
 * the last byte has arrived. So two nodes that each send to the other first will wait for ever.
 * Messages with the same sender and tag are taken in order. The timeout is only for the meeting.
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
 * error, and goes on waiting; `message` then gives its sender and length. */
RC1000_API rc1000_status rc1000_receive_at(RC1000_SITE, rc1000_node* node, unsigned from,
                                           uint32_t tag, void* buffer, size_t room,
                                           rc1000_time timeout, rc1000_message* message);
#define rc1000_send(...) rc1000_send_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_receive(...) rc1000_receive_at(RC1000_HERE, __VA_ARGS__)

#ifdef __cplusplus
}
#endif

#endif
