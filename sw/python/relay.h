/* Runs Python code as a simulated thread or an interrupt handler. Only the package uses this.
 *
 * SystemC switches between the stacks of its threads within one operating-system thread, which
 * would corrupt the interpreter's frames. So the Python code runs in an operating-system thread of
 * its own, and the simulated thread makes each C call on its behalf. Only one of the two runs at a
 * time, so a run is as repeatable as one in C. */
#ifndef RC1000_PYTHON_RELAY_H
#define RC1000_PYTHON_RELAY_H

#include <rc1000/host.h>

typedef struct relay relay;

typedef enum relay_type {
  RELAY_VOID = 0,
  RELAY_POINTER = 1,
  RELAY_INT32 = 2,
  RELAY_UINT16 = 3,
  RELAY_UINT32 = 4,
  RELAY_UINT64 = 5
} relay_type;

/* One call of a C function. Each of `arguments` points to a value of the matching type. */
typedef struct relay_request {
  void (*function)(void);
  relay_type result_type;
  unsigned fixed_count; /* less than `count` for a variadic function */
  unsigned count;
  relay_type types[16];
  void* arguments[16];
  uint64_t result;
} relay_request;

/* Returns null if memory has run out. */
RC1000_API relay* relay_create(void);
RC1000_API void relay_destroy(relay* self);

/* The body of the simulated thread, or the handler. `context` is the relay. */
RC1000_API void relay_serve(void* context);

/* Called by the Python thread. relay_await_start() waits until the simulator calls relay_serve().
 * relay_submit() has the simulated thread make one C call, and waits for it. Both return 0 once the
 * relay is cancelled. relay_return() makes relay_serve() return. */
RC1000_API int relay_await_start(relay* self);
RC1000_API int relay_submit(relay* self, relay_request* request);
RC1000_API void relay_return(relay* self);

/* For any thread, once the simulated thread will never run again. */
RC1000_API void relay_cancel(relay* self);

#endif
