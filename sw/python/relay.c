/* Lets Python code be a simulated thread or an interrupt handler.
 *
 * The kernel switches between its threads' stacks on one thread of the operating system, which the
 * interpreter's frames would not survive. So the Python code has a real thread, and the simulated
 * one only makes its calls for it. The two take turns, so a run is as repeatable as one in C.
 *
 * The package is installed apart from this library, and may be older, so these calls never change.
 */
#include <rc1000/host.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Every argument of the host API is an integer or a pointer, and on the 64-bit systems that the
 * simulator runs on, a function ignores those that it does not take. */
enum { MOST_ARGUMENTS = 10 };
typedef uint64_t word;
typedef word (*any_call)(word, word, word, word, word, word, word, word, word, word);

typedef struct relay {
  sem_t simulators_turn;
  sem_t pythons_turn;
  any_call call; /* null when the Python code has returned */
  const word* arguments;
  word result;
  atomic_int cancelled;
} relay;

static void await_turn(sem_t* turn) {
  while (sem_wait(turn) != 0) continue; /* a signal has come */
}

RC1000_API relay* relay_create(void) {
  relay* self = calloc(1, sizeof *self);
  if (self == NULL) return NULL;
  sem_init(&self->simulators_turn, 0, 0);
  sem_init(&self->pythons_turn, 0, 0);
  return self;
}

RC1000_API void relay_destroy(relay* self) {
  free(self);
}

/* ---- In the simulated thread: its body, or the handler. ---- */

RC1000_API void relay_serve(relay* self) {
  for (;;) {
    sem_post(&self->pythons_turn);
    await_turn(&self->simulators_turn);
    if (self->call == NULL) return;
    const word* a = self->arguments;
    self->result = self->call(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9]);
  }
}

/* ---- In Python's thread. The two that wait return 0 once the relay is cancelled. ---- */

RC1000_API int relay_await_start(relay* self) {
  if (!self->cancelled) await_turn(&self->pythons_turn);
  return !self->cancelled;
}

RC1000_API int relay_call(relay* self, any_call call, const word arguments[MOST_ARGUMENTS],
                          word* result) {
  self->call = call;
  self->arguments = arguments;
  sem_post(&self->simulators_turn);
  if (!relay_await_start(self)) return 0;
  *result = self->result;
  return 1;
}

RC1000_API void relay_return(relay* self) {
  self->call = NULL;
  sem_post(&self->simulators_turn);
}

/* ---- In any thread, when the simulated one will never run again. ---- */

RC1000_API void relay_cancel(relay* self) {
  self->cancelled = 1;
  sem_post(&self->pythons_turn);
}
