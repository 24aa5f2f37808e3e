/* Entry and exit code of each PP1000 call: locking, the caller's source line, and error reporting.
 *
 * The build includes this header before every file of the library (-include), so that the host API
 * calls in card.c and dma.c also report the caller's source line. */
#ifndef RC1000_DRIVERS_PP1000_FRAME_H
#define RC1000_DRIVERS_PP1000_FRAME_H

#define PP1000_NO_MACROS
#define PP1000_DECLARE_CARD_QUERIES
#pragma GCC visibility push(default)
#include "drivers/pp1000/pp1000.h"
#pragma GCC visibility pop

const char* frame_file(void);
int frame_line(void);
#define RC1000_HERE frame_file(), frame_line()
#define CARD_SITE(card) frame_file(), frame_line()
#include <rc1000/host.h>
#include <stdbool.h>

/* Starts a call: waits for the library's lock, and records the function's name. */
void frame_enter(const char* function);
/* Like frame_enter(), but returns false without waiting if another call is in progress. */
bool frame_try_enter(const char* function);

/* Ends the call, and returns its status. If that is an error, rc1000_error() explains it. */
PP1000_STATUS frame_leave(rc1000_status status);
/* Like frame_leave(), for a status that is already a PP1000_STATUS. */
PP1000_STATUS frame_leave_with(PP1000_STATUS status);

#endif
