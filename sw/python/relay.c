#include "relay.h"

#include <ffi.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>

struct relay {
  sem_t resume_simulator;
  sem_t resume_python;
  relay_request* request; /* null when the Python code has returned */
  atomic_int cancelled;
};

static void wait_on(sem_t* semaphore) {
  while (sem_wait(semaphore) != 0) continue; /* interrupted by a signal */
}

static void execute(relay_request* request) {
  static ffi_type* const known[] = {
      [RELAY_VOID] = &ffi_type_void,     [RELAY_POINTER] = &ffi_type_pointer,
      [RELAY_INT32] = &ffi_type_sint32,  [RELAY_UINT16] = &ffi_type_uint16,
      [RELAY_UINT32] = &ffi_type_uint32, [RELAY_UINT64] = &ffi_type_uint64};
  ffi_type* types[sizeof request->types / sizeof *request->types];
  for (unsigned i = 0; i < request->count; ++i) types[i] = known[request->types[i]];
  ffi_type* result = known[request->result_type];
  ffi_cif cif;
  const ffi_status status = request->fixed_count == request->count
                                ? ffi_prep_cif(&cif, FFI_DEFAULT_ABI, request->count, result, types)
                                : ffi_prep_cif_var(&cif, FFI_DEFAULT_ABI, request->fixed_count,
                                                   request->count, result, types);
  if (status != FFI_OK) abort(); /* only a malformed type causes this */
  ffi_call(&cif, request->function, &request->result, request->arguments);
}

relay* relay_create(void) {
  relay* self = calloc(1, sizeof *self);
  if (self == NULL) return NULL;
  sem_init(&self->resume_simulator, 0, 0);
  sem_init(&self->resume_python, 0, 0);
  return self;
}

void relay_destroy(relay* self) {
  free(self);
}

void relay_serve(void* context) {
  relay* self = context;
  for (;;) {
    sem_post(&self->resume_python);
    wait_on(&self->resume_simulator);
    if (self->request == NULL) return;
    execute(self->request);
  }
}

int relay_await_start(relay* self) {
  if (!self->cancelled) wait_on(&self->resume_python);
  return !self->cancelled;
}

int relay_submit(relay* self, relay_request* request) {
  self->request = request;
  sem_post(&self->resume_simulator);
  return relay_await_start(self);
}

void relay_return(relay* self) {
  self->request = NULL;
  sem_post(&self->resume_simulator);
}

void relay_cancel(relay* self) {
  self->cancelled = 1;
  sem_post(&self->resume_python);
}
