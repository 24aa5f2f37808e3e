/* The messages between the simulator and its own code in a Linux guest. Programs do not use this
 * header, and it may change in any release. */
#ifndef RC1000_GUEST_PROTOCOL_H
#define RC1000_GUEST_PROTOCOL_H

#include <linux/types.h>

/* ---- The checker module
 *
 * The module shares one page with the simulator. It announces an event by writing the page's frame
 * number to this configuration register of the first device. The write takes no simulated time. */
#define RC1000_GUEST_DOORBELL_SLOT 4
#define RC1000_GUEST_DOORBELL_OFFSET 0xFC
#define RC1000_GUEST_PAGE_SHIFT 12
#define RC1000_GUEST_MAGIC 0x3167303030316372ULL /* "rc1000g1" */
#define RC1000_GUEST_TEXT_BYTES 1024

enum rc1000_guest_event {
  RC1000_GUEST_START,
  RC1000_GUEST_DESCRIBE_SITE, /* `text` names `site`, as in "probe+0x1c/0x90 [module]" */
  RC1000_GUEST_BEFORE_CALL,   /* the simulator sets `delay_ns` */
  RC1000_GUEST_AFTER_CALL,
  RC1000_GUEST_ALLOCATE, /* coherent memory, from `pool` unless that is 0 */
  RC1000_GUEST_FREE,
  RC1000_GUEST_MAP,
  RC1000_GUEST_UNMAP,
  RC1000_GUEST_UNMAP_WITHOUT_SYNC,
  RC1000_GUEST_SYNC_FOR_CPU,
  RC1000_GUEST_SYNC_FOR_DEVICE,
  RC1000_GUEST_CREATE_POOL, /* `bytes` is the size of a block */
  RC1000_GUEST_DESTROY_POOL,
  RC1000_GUEST_UNBOUND,        /* the device's driver has released its managed resources */
  RC1000_GUEST_MODULE_UNLOADED /* `text` is its name */
};

struct rc1000_guest_page {
  __u64 magic;

  /* The module's call that is in progress. */
  __u64 site; /* its return address, or 0 if there is none */
  __u32 task;
  __u32 is_in_handler;

  /* The event. */
  __u32 event;
  __u32 slot;
  __u64 bus_address;
  __u64 physical_address;
  __u64 bytes;
  __u64 pool;
  __u64 scatterlist; /* identifies the list that the range is an entry of, or is 0 */
  __u32 direction;   /* enum dma_data_direction */
  __u32 can_sleep;
  char text[RC1000_GUEST_TEXT_BYTES];

  /* Written by the simulator. */
  __u32 is_accepted; /* after START; after DESCRIBE_SITE, the site has a line in the module */
  __u32 wants_calls; /* for stress.schedule */
  __u64 delay_ns;
};

/* ---- User-Mode Linux
 *
 * The kernel sends requests on one stream socket, and waits for each reply. */
#define RC1000_UML_VERSION 1
#define RC1000_UML_INTERRUPT_LINES 4
#define RC1000_UML_MAX_DATA_BYTES 65536

enum rc1000_uml_operation {
  RC1000_UML_START,   /* `value` is the version; the descriptor of the RAM is attached */
  RC1000_UML_ADVANCE, /* to the time `value`, or until an interrupt line changes */
  RC1000_UML_CONFIG_READ,
  RC1000_UML_CONFIG_WRITE,
  RC1000_UML_READ,
  RC1000_UML_WRITE,
  RC1000_UML_INTERRUPT, /* the handlers of line `unit` are about to be called */
  RC1000_UML_OUTPUT,    /* to port `unit`; `bytes` bytes follow, and there is no reply */
  RC1000_UML_INPUT,     /* up to `bytes`; the reply's `value` says how many follow it */
  RC1000_UML_PANIC      /* a reply asks for the stacks of all tasks */
};

enum rc1000_uml_port {
  RC1000_UML_PORT_LOG, /* the kernel's messages */
  RC1000_UML_PORT_ERRORS,
  RC1000_UML_PORT_TERMINAL,
  RC1000_UML_PORT_CONTROL,
  RC1000_UML_PORT_DISK,
  RC1000_UML_PORTS
};

struct rc1000_uml_request {
  __u16 operation;
  __u16 unit; /* a slot, a line or a port */
  __u32 bytes;
  __u64 time_ns;
  __u64 address;
  __u64 value;
};

struct rc1000_uml_reply {
  __u64 time_ns;
  __u64 free_until_ns; /* nothing happens in the devices up to this time */
  __u64 value;
  __u32 interrupt_levels; /* a bit for each line */
  __u32 interrupt_latency_ns;
};

#endif
